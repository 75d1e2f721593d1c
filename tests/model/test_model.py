import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import rjieba
from opencc import OpenCC
from scipy.special import softmax

import csnb
from csnb import CsnbError
from csnb.model.results import Prediction
from csnb.text.inputs import MAX_TEXT_LENGTH

HEADLINE = "NBA湖人队主场加时击败对手 球员砍下30分"


def test_probabilities_are_the_softmax_of_sharpened_margins(model, news):
    margins = model.decision_function(news[0])
    assert margins.shape == (180, 3)
    margins, decision = margins.astype(float), model.decision
    spreads = margins.max(axis=1, keepdims=True) - margins.mean(axis=1, keepdims=True)
    expected = softmax(decision.sharpness * margins / spreads**decision.spread_power, axis=1)
    np.testing.assert_allclose(model.predict_proba(news[0]), expected, atol=1e-9)
    assert model.predict(news[0]) == [model.labels[column] for column in margins.argmax(axis=1)]
    np.testing.assert_allclose(model.decision_function(["？"]), [model.scorer.bias])


@pytest.mark.parametrize(
    "text", ["", " \n", "，。！", "的了", "😀🙂", "qzxjkvw", "ᚠᚢᚦ", "<p><br></p>", "\0\ud800"]
)
def test_no_evidence_gives_no_label_and_the_priors(model, text):
    assert model.predict([HEADLINE, text, HEADLINE]) == ["体育", None, "体育"]
    np.testing.assert_allclose(model.predict_proba([text])[0], [1 / 3] * 3)
    assert model.classify([text])[0].label is model.explain(text).label is None


@pytest.mark.parametrize(
    "variant",
    [
        HEADLINE.lower(),
        HEADLINE.translate({point: point + 0xFEE0 for point in range(33, 127)}).replace(" ", "\u3000"),
        OpenCC("s2tw").convert(HEADLINE),
        "\ufeff" + "\u200b".join(HEADLINE) + "\0\udc80",
        f"\r\n  {HEADLINE.replace(' ', chr(13) + chr(10))}\n",
        "<script>股票基金</script><p>" + HEADLINE.replace(" ", "&nbsp;").replace("湖", "<b>湖</b>"),
    ],
)
def test_a_text_as_users_have_it_scores_as_the_clean_one(model, variant):
    np.testing.assert_array_equal(model.predict_proba([variant]), model.predict_proba([HEADLINE]))


def test_segmented_text_scores_as_raw_text(model):
    raw = HEADLINE.replace(" ", "，")
    np.testing.assert_array_equal(
        model.predict_proba([" ".join(rjieba.cut(raw))]), model.predict_proba([raw])
    )


def test_results_do_not_depend_on_workers_threads_or_pickling(model, news):
    texts = news[0] * 40
    expected = model.predict_proba(texts, workers=1)
    np.testing.assert_array_equal(model.predict_proba(texts, workers=3), expected)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(pickle.loads(pickle.dumps(model)).predict_proba, [texts] * 4):
            np.testing.assert_array_equal(result, expected)


def test_any_column_of_texts_will_do(model):
    for texts in (
        np.array([HEADLINE]),
        pd.Series([HEADLINE], index=[7]),
        iter([HEADLINE]),
        [np.str_(HEADLINE)],
    ):
        assert model.predict(texts) == ["体育"]
    assert model.predict([]) == []
    assert model.predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (HEADLINE, "single string"),
        ([HEADLINE, float("nan")], "Text 1 is nan"),
        (pd.DataFrame({"text": [HEADLINE]}), "one column"),
        (None, "list of texts"),
        (["长" * (MAX_TEXT_LENGTH + 1)], "limit"),
    ],
)
def test_bad_texts_get_a_clear_error(model, texts, message):
    with pytest.raises(CsnbError, match=message):
        model.predict(texts)


def test_top_k_and_min_probability(model):
    [probabilities] = model.predict_proba([HEADLINE])
    [result] = model.classify([HEADLINE], top_k=9)
    assert [chance for _, chance in result.top] == sorted(probabilities, reverse=True)
    assert result.top[0] == ("体育", result.probability)
    above = (result.probability + 1) / 2
    assert model.predict([HEADLINE], min_probability=above) == [None]
    assert model.classify([HEADLINE], min_probability=above)[0].label is None
    assert model.predict([HEADLINE], min_probability=result.probability) == ["体育"]
    with pytest.raises(CsnbError, match="from 0 to 1"):
        model.predict([HEADLINE], min_probability=80)


def test_narrowing_keeps_the_whole_models_probabilities(model):
    full = dict(zip(model.labels, model.predict_proba([HEADLINE])[0], strict=True))
    narrowed = pickle.loads(pickle.dumps(model.narrowed(["股票", "教育"])))
    best = max(narrowed.labels, key=full.get)
    assert narrowed.predict_proba([HEADLINE]).tolist() == [[full["股票"], full["教育"]]]
    assert narrowed.classify([HEADLINE]) == [Prediction(best, full[best])]
    assert narrowed.explain(HEADLINE).probability == full[best] < 0.2
    assert narrowed.predict([HEADLINE], min_probability=0.3) == [None]
    assert csnb.classify("高考志愿填报开始", labels=["体育", "军事"], min_probability=0.5).label is None
    with pytest.raises(CsnbError, match="no label 天气"):
        model.narrowed(["体育", "天气"])


def test_predicting_imports_nothing_heavy(model_path):
    code = f"import csnb, sys; csnb.load({str(model_path)!r}).predict(['<b>球队</b>']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "numpy" in modules
    assert {"gensim", "sklearn", "scipy", "jieba", "rjieba"}.isdisjoint(modules)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("央行宣布下调存款准备金率", "财经"),
        ("国足客场绝杀挺进下一轮", "体育"),
        ("双色球头奖开出八注", "彩票"),
    ],
)
def test_the_starter_model_needs_no_set_up(text, label):
    assert csnb.classify(text).label == label


def test_the_starter_model_covers_its_topics_and_narrows():
    topics = "体育 娱乐 家居 彩票 房产 教育 时尚 时政 游戏 社会 科技 股票 财经 军事 汽车 旅游 健康 文化"
    assert sorted(csnb.load().labels) == sorted(topics.split())
    assert csnb.classify("沪指放量大涨", labels=["体育", "财经"]).label == "财经"
