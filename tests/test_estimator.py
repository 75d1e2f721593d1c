import inspect
import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from csnb import CSNBClassifier, CsnbError
from csnb.training.settings import Settings


@pytest.fixture(scope="module")
def fitted(news):
    return CSNBClassifier().fit(*news)


def test_answers_as_the_model_does(fitted, model, news):
    texts, _ = news
    assert is_classifier(fitted)
    assert fitted.classes_.tolist() == sorted(model.labels)
    assert fitted.predict(texts).tolist() == model.predict(texts)
    for column, label in enumerate(fitted.classes_):
        expected = model.predict_proba(texts)[:, model.labels.index(label)]
        np.testing.assert_allclose(fitted.predict_proba(texts)[:, column], expected)


def test_defaults_are_those_of_train():
    parameters = inspect.signature(CSNBClassifier).parameters
    shared = [field for field in fields(Settings) if field.name in parameters]
    assert parameters.keys() == {"unlabelled", "seed_words", *(field.name for field in fields(Settings))}
    assert all(parameters[field.name].default == field.default for field in shared)


def test_integer_labels_in_pandas_columns(news):
    numbers = {"体育": 10, "股票": 2, "教育": -1}
    frame = pd.DataFrame({"text": news[0], "label": [numbers[label] for label in news[1]]})
    frame = frame.sample(frac=1, random_state=0)  # so that the index is not the position
    estimator = CSNBClassifier().fit(frame["text"], frame["label"])
    assert estimator.classes_.tolist() == [-1, 2, 10]
    assert estimator.predict(np.array(["球队夺得联赛冠军", "沪指大涨 券商股涨停"])).tolist() == [10, 2]


def test_labels_come_back_as_they_were_given(news):
    texts, labels = news
    padded = [f" {label}" if label == "股票" else label for label in labels]  # sorts first only when padded
    assert CSNBClassifier().fit(texts, padded).score(texts, padded) > 0.95
    with pytest.raises(CsnbError, match="spaces"):
        CSNBClassifier().fit(texts, [f"{labels[0]} ", *labels[1:]])


def test_no_evidence_gets_the_commonest_class(news):
    texts, labels = (part[40:150] for part in news)  # 20 sports, 60 stocks and 30 education
    estimator = CSNBClassifier().fit(texts, labels)
    assert estimator.predict([""]).tolist() == ["股票"]
    assert estimator.predict([]).shape == (0,)


def test_pipeline_in_a_grid_search(news):
    frame = pd.DataFrame({"text": news[0]})
    pipeline = make_pipeline(FunctionTransformer(lambda table: table["text"]), CSNBClassifier())
    grid = {"csnbclassifier__method": ["plus", "paper"]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss", error_score="raise").fit(
        frame, news[1]
    )
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert search.predict(pd.DataFrame({"text": ["高考志愿填报开始"]})).tolist() == ["教育"]


def test_cross_validation_in_worker_processes(news):
    assert cross_val_score(CSNBClassifier(), *news, cv=2, n_jobs=2, error_score="raise").min() > 0.7


def test_clone_and_pickle(fitted, news):
    assert pickle.loads(pickle.dumps(fitted)).predict(news[0]).tolist() == fitted.predict(news[0]).tolist()
    assert clone(CSNBClassifier(seed=3, stop_words=["的"])).get_params()["stop_words"] == ["的"]
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["新闻"])


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("一篇新闻", "single string"),
        (pd.Series(["新闻", np.nan]), "Text 1 is nan"),
        (np.array([["新闻"]]), "column"),
    ],
)
def test_bad_texts_get_a_clear_error(fitted, texts, message):
    with pytest.raises(CsnbError, match=message):
        fitted.predict(texts)
    with pytest.raises(CsnbError, match=message):
        CSNBClassifier().fit(texts, ["甲", "乙"])
