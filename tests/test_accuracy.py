"""Floors on public news, for the tasks that are quick."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import csnb
from csnb.training.metrics import calibration_error


@pytest.fixture(scope="module")
def titles(shared_data):
    return [csnb.read_labelled(shared_data / f"titles-{part}.jsonl.xz") for part in ("train", "test")]


def scores(model, texts, labels):
    predicted = np.array([label or "" for label in model.predict(texts)])
    error = calibration_error(model.predict_proba(texts).max(axis=1), predicted == labels)
    return f1_score(labels, predicted, labels=model.labels, average="macro"), error


def test_all_labels(titles):
    f1, error = scores(csnb.train(*titles[0]), *titles[1])
    assert f1 >= 0.885
    assert error <= 0.03


def test_ten_labels_a_class(titles):
    texts, labels = map(np.array, titles[0])
    rows = np.concatenate([np.flatnonzero(labels == label)[:10] for label in np.unique(labels)])
    f1, error = scores(csnb.train(texts[rows], labels[rows]), *titles[1])
    assert f1 >= 0.74
    assert error <= 0.08


def test_the_starter_model(titles):
    assert scores(csnb.load().narrowed(set(titles[1][1])), *titles[1])[0] >= 0.75
