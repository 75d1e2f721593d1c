"""Made-up topics with many words: the labels show csnb few of them, and the teacher knows them all."""

import json
from zlib import crc32

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import csnb
from csnb.cli.main import main
from csnb.errors import CsnbError
from csnb.training.calibration import HeldOut
from csnb.training.sample import Sample
from csnb.training.teacher import encoders, folders
from csnb.training.teacher import teacher as teachers
from csnb.training.teacher.lessons import _is_worse
from csnb.training.teacher.teacher import Teacher

TOPICS, WORDS = 6, 150
LETTERS = np.array(list("abcdefghijklmnopqrstuvwxyz"))
VOCABULARY = [
    ["".join(word) for word in topic]
    for topic in np.random.default_rng(0).choice(LETTERS, (TOPICS, WORDS, 7))
]
TOPIC_OF = {word: topic for topic, words in enumerate(VOCABULARY) for word in words}


def made_up(count, seed, topics=3, each=1):
    """Texts and their labels. With `each` above 1, a text has that many topics."""
    random = np.random.default_rng(seed)
    sets = [
        [row % topics] if each == 1 else sorted(random.permutation(topics)[:each].tolist())
        for row in range(count)
    ]
    texts = [
        " ".join(word for topic in topics for word in random.choice(VOCABULARY[topic], 3)) for topics in sets
    ]
    return texts, [topics[0] for topics in sets] if each == 1 else sets


def clueless(texts):
    return np.array([np.random.default_rng(crc32(text.encode())).normal(size=32) for text in texts])


def wise(texts):
    counts = [np.bincount([TOPIC_OF[word] for word in text.split()], minlength=32) for text in texts]
    return counts + 0.3 * clueless(texts)


def accuracy(model, texts, labels):
    guesses = [sorted(guess) if isinstance(guess, list) else guess for guess in model.predict(texts)]
    return np.mean([guess == label for guess, label in zip(guesses, labels, strict=True)])


FEW, POOL, TEST = made_up(30, 1), made_up(600, 2)[0], made_up(300, 3)


def test_the_teachers_margins_are_ridge_regression_and_it_abstains_on_what_it_has_not_read():
    random = np.random.default_rng(0)
    vectors, weights, y = random.normal(size=(30, 5)), random.uniform(0.1, 2, 20), np.arange(20) % 2
    teacher = Teacher("test", np.arange(30), vectors)
    sample = Sample.of(np.arange(20), y, 3, weights) + Sample.of(np.array([40]), np.array([2]), 3)
    margins = teacher.margins(sample, np.arange(20, 31), np.full((11, 3), 9.0))
    expected = np.full((11, 3), 9.0)
    expected[:10, :2] = Ridge(1).fit(vectors[:20], 2 * np.eye(2)[y] - 1, weights).predict(vectors[20:])
    np.testing.assert_allclose(margins, expected, atol=1e-5)


def test_a_good_teacher_is_followed_and_the_saved_model_does_without_it(tmp_path):
    alone = csnb.train(*FEW, unlabelled=POOL)
    csnb.train(*FEW, unlabelled=iter(POOL), teacher=wise).save(tmp_path / "model.csnb")
    model = csnb.load(tmp_path / "model.csnb")
    assert accuracy(model, *TEST) > max(0.9, accuracy(alone, *TEST) + 0.1)
    assert (model.info["teacher"], model.info["teacher_checked"]) == ("wise", True)
    assert model.info["teacher_weight"] >= 0.5
    assert "teacher" not in alone.info


def test_a_useless_teacher_is_left_out():
    few = made_up(150, 1)
    model, alone = (csnb.train(*few, unlabelled=POOL, teacher=teacher) for teacher in (clueless, None))
    assert (model.info["teacher_weight"], model.info["teacher_checked"]) == (0, True)
    np.testing.assert_array_equal(model.predict_proba(TEST[0]), alone.predict_proba(TEST[0]))


def test_seed_words():
    seeds = {topic: VOCABULARY[topic][:15] for topic in range(3)}
    taught, misled, alone = (
        csnb.train_from_seed_words(seeds, unlabelled=POOL, teacher=teacher)
        for teacher in (wise, clueless, None)
    )
    assert accuracy(taught, *TEST) > accuracy(alone, *TEST) + 0.05
    assert taught.info["teacher_weight"] > misled.info["teacher_weight"] == 0
    assert not taught.info["teacher_checked"]


def test_a_class_with_seed_words_alone_is_kept_beside_labelled_ones():
    seeds = {2: VOCABULARY[2][:75]}
    model = csnb.train(*made_up(30, 1, topics=2), seed_words=seeds, unlabelled=POOL, teacher=wise)
    assert model.info["teacher_weight"] > 0
    assert accuracy(model, TEST[0][2::3], TEST[1][2::3]) > 0.7


def test_several_labels():
    few, pool, test = (made_up(count, count, topics=5, each=2) for count in (40, 800, 300))
    taught, alone = (csnb.train(*few, unlabelled=pool[0], teacher=teacher) for teacher in (wise, None))
    assert accuracy(taught, *test) > accuracy(alone, *test) + 0.2


@pytest.mark.parametrize("from_seeds", [False, True])
def test_an_open_set(from_seeds):
    stream, (texts, labels) = made_up(1200, 2, TOPICS)[0], made_up(600, 3, TOPICS)
    labels = [label if label < 3 else None for label in labels]
    given, seeds = (
        (([], []), {n: VOCABULARY[n][:30] for n in range(3)}) if from_seeds else (made_up(60, 1), None)
    )
    taught, misled, alone = (
        csnb.train(*given, seed_words=seeds, unlabelled=stream, open_set=True, teacher=teacher)
        for teacher in (wise, clueless, None)
    )
    assert 1 - accuracy(taught, texts, labels) < 0.8 * (1 - accuracy(alone, texts, labels))
    assert taught.info["teacher_weight"] > misled.info["teacher_weight"] == 0
    assert taught.info["teacher_checked"] != from_seeds


@pytest.mark.parametrize("choices", [{"held_out": False}, {}])
def test_one_label_a_class_leaves_nothing_to_check_with(choices):
    model = csnb.train(*made_up(3, 1), unlabelled=POOL, teacher=wise, **choices)
    assert not model.info["teacher_checked"]


def test_the_teacher_reads_a_bounded_and_steady_part(monkeypatch):
    monkeypatch.setattr(teachers, "_MOST_LABELLED", 30)
    monkeypatch.setattr("csnb.training.pool._MOST_FOR_A_TEACHER", 200)
    (texts, labels), runs = made_up(93, 1), []
    for count in (90, 93):
        runs.append(seen := set())
        csnb.train(
            texts[:count],
            labels[:count],
            unlabelled=POOL,
            teacher=lambda batch, seen=seen: seen.update(batch) or wise(batch),
        )
    assert len(runs[0]) == len(runs[1]) == 230
    assert runs[1] - runs[0] <= set(texts[90:])


def test_very_wide_vectors_are_narrowed():
    model = csnb.train(*FEW, unlabelled=POOL, teacher=lambda texts: np.tile(wise(texts), 200))
    assert accuracy(model, *TEST) > 0.9


@pytest.mark.parametrize("open_set", [False, True])
@pytest.mark.parametrize(
    ("pool", "message"), [(None, "--unlabelled"), ([], "at least 100"), (FEW[0] * 10, "at least 100")]
)
def test_a_teacher_needs_a_pool(pool, message, open_set):
    with pytest.raises(CsnbError, match=message):
        csnb.train(*FEW, unlabelled=pool, teacher=wise, open_set=open_set)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (wise, "my-bert helped to label the texts, with weight 0."),
        (clueless, "my-bert was left out: held-out"),
    ],
)
def test_the_summary_and_info_say_what_was_decided(function, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folders, "find_spec", lambda name: True)
    monkeypatch.setattr(encoders.ModelEncoder, "_load", lambda *_: function)
    (tmp_path / "my-bert").mkdir()
    rows = (json.dumps({"text": text, "label": label}) for text, label in zip(*made_up(150, 1), strict=True))
    files = {"few.jsonl": rows, "raw.txt": POOL, "my-bert/config.json": [], "my-bert/model.safetensors": []}
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    main(["train", "few.jsonl", "--unlabelled", "raw.txt", "--teacher", "my-bert", "-o", "m.csnb"])
    assert said in capsys.readouterr().err
    main(["info", "m.csnb"])
    assert "teacher weight" in capsys.readouterr().out


def test_an_open_set_whose_seed_words_are_in_no_text_gives_the_teacher_nothing_to_learn():
    with pytest.raises(CsnbError, match="no text to learn from"):
        csnb.train_from_seed_words({"体育": ["足球"]}, unlabelled=POOL, open_set=True, teacher=wise)


@pytest.mark.parametrize(("lost", "won", "expected"), [(0, 0, False), (5, 4, False), (7, 2, True)])
def test_a_pupil_is_worse_only_by_a_standard_error_of_mistakes(lost, won, expected):
    rows, truth = np.arange(20), np.zeros(20, int)
    wrong = (rows < lost, rows >= 20 - won)
    pupil, rival = (HeldOut(rows, truth, np.eye(2)[mistakes.astype(int)]) for mistakes in wrong)
    assert _is_worse(pupil, rival, Sample.of(rows, truth, 2)) == expected
