import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

import csnb
from csnb import CsnbError
from csnb.readers import read_seed_words, read_texts
from csnb.training.open_set.background import boundary, share_on_topic

NEWS = Path(__file__).parents[2] / "corpora" / "news"
TOPICS, OTHERS = ("sports", "education"), ("stocks", "games", "home", "cars", "health", "politics", "travel")
SEEDS = {"体育": ["比赛", "球队", "冠军", "教练"], "教育": ["学校", "考试", "学生", "高考"]}


def headlines(names, part):
    rows = []
    for name in names:
        short = [
            row
            for row in map(json.loads, (NEWS / f"{name}.jsonl").open(encoding="utf-8"))
            if len(row["text"]) < 60
        ]
        rows += Random(0).sample(short, len(short))[part]
    return [row["text"] for row in rows], [row["label"] for row in rows]


LABELLED, ON, OFF = (
    headlines(TOPICS, slice(20)),
    headlines(TOPICS, slice(20, 70)),
    headlines(OTHERS, slice(40))[0],
)
STREAM_ON, STREAM_OFF = headlines(TOPICS, slice(70, 270))[0], headlines(OTHERS, slice(40, 140))[0]


def recall_and_false_alarms(model):
    found = [model.predict(texts) for texts in (ON[0], OFF)]
    if model.is_multi_label:
        found = [[labels[0] if labels else None for labels in part] for part in found]
    known = [label in model.labels for label in ON[1]]
    return np.equal(found[0], ON[1])[known].mean(), 1 - found[1].count(None) / len(OFF)


@pytest.mark.parametrize("stream", [None, STREAM_ON[::2] + STREAM_OFF], ids=["alone", "stream"])
@pytest.mark.parametrize("source", ["labels", "seeds", "both", "lists", "one topic", "few lists"])
def test_off_topic_texts_get_no_label(source, stream):
    texts, labels = LABELLED
    given = {
        "labels": (texts, labels, None),
        "seeds": ([], [], SEEDS),
        "both": (texts[:20], labels[:20], SEEDS),
        "lists": (texts, [[label] for label in labels], None),
        "one topic": (texts[:20], labels[:20], None),
        "few lists": (texts[:1], [labels[:1]], SEEDS),
    }[source]
    model = csnb.train(*given[:2], seed_words=given[2], open_set=True, unlabelled=stream)
    recall, false_alarms = recall_and_false_alarms(model)
    assert recall > (0.65 if stream else 0.5)
    assert false_alarms < 0.15
    assert (
        model.predict_proba(OFF).sum(axis=1).mean()
        < 0.3
        < 0.5
        < model.predict_proba(ON[0][:50]).max(axis=1).mean()
    )
    assert model.info["unlabelled_used"] == len(set(stream or ()))


@pytest.mark.parametrize(("on", "off"), [(8, 650), (350, 150)])
def test_the_share_of_the_stream_that_is_on_topic_is_found(on, off):
    stream = Random(0).sample(STREAM_ON, on) + Random(0).sample(STREAM_OFF, off)
    model = csnb.train(*LABELLED, open_set=True, unlabelled=stream)
    assert model.info["share_on_topic"] == pytest.approx(on / (on + off), rel=0.3, abs=0.02)


@pytest.mark.parametrize("seeds", [None, SEEDS], ids=["labels", "seeds"])
def test_a_topic_that_fills_the_stream_is_not_taken_for_background(seeds):
    stream = headlines(["sports"], slice(70, None))[0] + STREAM_ON[-15:] + STREAM_OFF[::8]
    model = csnb.train(*(([], []) if seeds else LABELLED), seed_words=seeds, open_set=True, unlabelled=stream)
    assert model.predict(ON[0][:50]).count("体育") > 0.7 * 50


def test_seed_words_in_other_senses_do_not_make_a_rare_topic_common():
    stream = [f"{text} 冠军" for text in STREAM_OFF[::25]] + STREAM_OFF[1::2] + STREAM_ON[::40]
    model = csnb.train_from_seed_words(SEEDS, open_set=True, unlabelled=stream)
    assert 0 < model.info["share_on_topic"] < 0.2
    assert recall_and_false_alarms(model)[1] < 0.1


@pytest.mark.parametrize("topics", [["体育"], ["疫情防控", "脱贫攻坚", "体育", "经济", "国际"]])
def test_rare_and_common_topics_of_a_real_month_are_found(shared_data, topics):
    articles = list(read_texts(shared_data / "peoples-daily-2020-03.tar.xz"))
    seeds = read_seed_words(shared_data.parent / "cases" / "peoples_daily_seeds.txt")
    model = csnb.train_from_seed_words(
        {name: seeds[name] for name in topics}, open_set=True, unlabelled=articles
    )
    plain = [text for text in articles if sum(word in text for word in seeds[topics[0]]) >= 4]
    assert model.predict(plain).count(topics[0]) > 0.8 * len(plain) > 10


def test_a_users_own_off_topic_examples_teach_it():
    bets = headlines(["lottery"], slice(120))[0]  # many are about football
    plain = csnb.train(STREAM_ON[:20], ["体育"] * 20, open_set=True)
    taught = csnb.train(STREAM_ON[:20] + bets[:20], ["体育"] * 20 + [None] * 20, open_set=True)
    false_alarms = [model.predict(bets[20:]).count("体育") for model in (plain, taught)]
    assert false_alarms[1] < false_alarms[0] / 2
    assert taught.labels == ["体育"]


def test_labelling_the_hardest_texts_does_not_overrate_the_share_on_topic():
    on, off = (
        headlines(["stocks"], slice(150))[0],
        headlines(["finance", "property", *OTHERS[1:]], slice(100))[0],
    )
    stream, seeds = on + off, {"股票": ["股市", "涨停", "沪指", "个股"]}

    def trained(rows):
        given = [stream[row] for row in rows], ["股票" if row < len(on) else None for row in rows]
        return csnb.train(*given, seed_words=seeds, open_set=True, unlabelled=stream)

    rows = []
    for _ in range(3):
        rows += csnb.suggest(trained(rows), stream, 30)
    model = trained(rows)
    found, false_alarms = (model.predict(texts).count("股票") for texts in (on, off))
    assert found > 0.6 * len(on)
    assert false_alarms < 0.3 * found


def test_the_model_is_the_same_on_any_number_of_threads():
    models = [
        csnb.train(*LABELLED, open_set=True, unlabelled=STREAM_OFF, workers=workers) for workers in (1, 3)
    ]
    assert models[0].fingerprint == models[1].fingerprint


def test_share_and_boundary_on_known_distributions():
    random = np.random.default_rng(0)
    stream = np.r_[random.normal(3, 1, 2000), random.normal(-3, 1, 8000)]
    assert share_on_topic(random.normal(3, 1, 2000), stream) == pytest.approx(0.2, abs=0.01)
    assert boundary(np.full(5, 2.0), 0.25) == pytest.approx(2 + np.log(3), abs=0.002)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["体育", None], {}, "open_set=True"),
        (["体育", "体育"], {}, "--open-set"),
        ([None, None], {"open_set": True}, "Every text is off topic"),
        (["体育", "教育"], {"open_set": True, "method": "paper"}, "use plus"),
        ([["体育"], ["教育"]], {"method": "paper"}, "use plus"),
    ],
)
def test_what_cannot_be_trained_is_named(labels, options, message):
    with pytest.raises(CsnbError, match=message):
        csnb.train(["球队夺冠", "高考报名"], labels, **options)
