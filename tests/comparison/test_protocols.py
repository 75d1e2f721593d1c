import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import csnb
from csnb.comparison import Comparison, installation, running
from csnb.comparison.systems import SYSTEMS
from csnb.text.segmenting import Segmenter
from csnb.vectors.word_vectors import WordVectors


@pytest.fixture
def fits(monkeypatch):
    """The name and the training rows of every fit."""
    calls = []

    def watched(name, fit):
        def watching(corpus, rows, settings, **tuned):
            calls.append((name, rows.tolist()))
            return fit(corpus, rows, settings, **tuned)

        return watching

    for name, system in list(SYSTEMS.items()):
        monkeypatch.setitem(SYSTEMS, name, replace(system, fit=watched(name, system.fit)))
    return calls


def test_a_given_test_set_scores_as_scikit_learn_does(news):
    texts, labels = news
    plain = make_pipeline(CountVectorizer(analyzer=Segmenter().words), MultinomialNB()).fit(
        texts[::9], labels[::9]
    )
    expected = precision_recall_fscore_support(labels[1::3], plain.predict(texts[1::3]), average="macro")
    found = csnb.compare(
        texts[::9], labels[::9], test=(texts[1::3], labels[1::3]), systems=["csnb", "nb"]
    ).systems
    assert [found["nb"][f"macro_{key}"]["mean"] for key in ("precision", "recall", "f1")] == pytest.approx(
        expected[:3]
    )
    gap = found["nb"]["difference"]
    assert gap["low"] < gap["mean"] < gap["high"]
    assert gap["mean"] == pytest.approx(expected[2] - found["csnb"]["macro_f1"]["mean"])


def test_all_systems_see_the_same_splits(news, fits):
    found = csnb.compare(*news, systems=["nb", "tree"], runs=3, classes=sorted(set(news[1]))[:2])
    assert [rows for name, rows in fits if name == "nb"] == [rows for name, rows in fits if name == "tree"]
    f1 = found.systems["tree"]["macro_f1"]
    assert (f1["mean"], f1["std"]) == pytest.approx((np.mean(f1["runs"]), np.std(f1["runs"], ddof=1)))
    assert np.sum(found.systems["nb"]["confusion"], axis=1).tolist() == [3 * 18, 3 * 18]


def test_text_is_segmented_once(news, monkeypatch):
    segmented, words = [], Segmenter.words
    monkeypatch.setattr(Segmenter, "words", lambda self, text: segmented.append(text) or words(self, text))
    csnb.compare(*news, systems=["csnb-paper", "nb", "knn"], protocol="paper", runs=2)
    assert sorted(text for text in segmented if text in news[0]) == sorted(news[0])


def test_random_labels_score_no_better_than_chance_though_every_text_repeats(news):
    labels = np.random.default_rng(0).integers(2, size=180).tolist()
    found = csnb.compare(
        news[0] + [f"<p>{text}</p>" for text in news[0]], labels * 2, systems=["svm", "nb-keywords"]
    )
    assert found.results["repeats_dropped"] == 180
    assert all(figures["macro_f1"]["mean"] < 0.62 for figures in found.systems.values())


def test_the_papers_protocol_finds_the_hard_pair(news, tmp_path):
    texts, labels = news
    halved = [f"{label}/{index % 2}" if label == labels[0] else label for index, label in enumerate(labels)]
    found = csnb.compare(texts, halved, protocol="paper", systems=["nb"], runs=2, output=tmp_path)
    assert len(found.results["screening"]) == 6
    hardest = json.loads((tmp_path / "hardest" / "results.json").read_text("utf-8"))
    assert hardest["labels"] == [f"{labels[0]}/0", f"{labels[0]}/1"]
    easiest = found.pairs["easiest"].systems["nb"]["macro_f1"]["mean"]
    assert hardest["systems"]["nb"]["macro_f1"]["mean"] < easiest
    assert "keep its proportion" in (tmp_path / "easiest" / "report.html").read_text("utf-8")


def test_folds_test_every_text(news):
    found = csnb.compare(*news, protocol="kfold", folds=4, systems=["nb"])
    assert (found.results["runs"], np.sum(found.systems["nb"]["confusion"])) == (4, 180)


def test_the_curve_rises_to_the_whole_training_split(news):
    found = csnb.compare(*news, protocol="curve", sizes=[2, 10, 500], systems=["nb"])
    assert [point["texts_a_class"] for point in found.results["curve"]] == [2, 10, 42]
    means = [point["systems"]["nb"]["macro_f1"]["mean"] for point in found.results["curve"]]
    assert means[0] < means[1] < means[2] == found.systems["nb"]["macro_f1"]["mean"]


def test_a_curve_on_a_given_test_set_counts_the_draw_of_training_texts_into_its_intervals(news):
    texts, labels = news
    test = texts[1::2], labels[1::2]
    found = csnb.compare(texts[::2], labels[::2], test=test, protocol="curve", sizes=[3], systems=["nb"])
    drawn, whole = (point.systems["nb"].interval for point in found.results.curve)
    assert "training draws" in drawn.method and whole.method == "bootstrap over test texts"
    assert drawn.low < drawn.mean < drawn.high and whole.low < whole.mean < whole.high


def test_any_change_to_the_package_refits_every_system(news, fits, tmp_path, monkeypatch):
    package = tmp_path / "csnb"
    monkeypatch.setattr(installation, "DATA", package / "data")
    monkeypatch.setattr(running, "installation", installation.installation.__wrapped__)
    monkeypatch.setattr(Comparison, "save", lambda *_: None)

    def refitted(name, content):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(content)
        fits.clear()
        csnb.compare(*news, systems=["nb"], runs=1, output=tmp_path / "report")
        return bool(fits)

    for name in ("scan/kernel.py", "scan/kernel.so", "readers/batch.py", "data/folding.bin", "files.py"):
        assert [refitted(name, content) for content in "aab"] == [True, False, True]
    assert not refitted("scan/__pycache__/kernel.pyc", "a")


def test_the_sweep_refits_only_systems_that_select(news, fits):
    sweep = {"selectors": ["ig", "df"], "feature_counts": [5, 500]}
    found = csnb.compare(*news, protocol="sweep", runs=1, systems=["nb", "nb-keywords"], **sweep)
    assert [name for name, _ in fits] == ["nb"] + ["nb-keywords"] * 5
    f1 = {
        (p["selector"], p["features"]): p["systems"]["nb-keywords"]["macro_f1"]["mean"]
        for p in found.results["sweep"]
    }
    assert f1["ig", 5] < f1["ig", 500]


def test_an_interrupted_run_resumes(news, fits, tmp_path, monkeypatch):
    def interrupted(*arguments):
        if len(fits) == 4:
            raise KeyboardInterrupt
        return working.fit(*arguments)

    options, working = {"systems": ["nb", "tree"], "runs": 3}, SYSTEMS["tree"]
    monkeypatch.setitem(SYSTEMS, "tree", replace(working, fit=interrupted))
    with pytest.raises(KeyboardInterrupt):
        csnb.compare(*news, output=tmp_path, **options)
    monkeypatch.setitem(SYSTEMS, "tree", working)
    resumed = csnb.compare(*news, output=tmp_path, **options)
    assert len(fits) == 6
    assert resumed.systems["tree"]["macro_f1"] == csnb.compare(*news, **options).systems["tree"]["macro_f1"]


def test_other_data_or_settings_never_reuse_a_run(news, fits, tmp_path, monkeypatch):
    monkeypatch.setattr(Comparison, "save", lambda *_: None)  # drawing is slow

    def refitted(texts=news[0], labels=news[1], **options):
        fits.clear()
        csnb.compare(texts, labels, systems=["nb", "knn", "svm-vectors"], runs=1, output=tmp_path, **options)
        return [name for name, _ in fits]

    def vectors(seed):
        return WordVectors(
            ["比赛", "学生"], np.arange(2), np.random.default_rng(seed).random((2, 4), np.float32)
        )

    everything = refitted()
    assert (len(everything), refitted()) == (3, [])
    assert refitted(keywords=50) == refitted(selector="ig") == ["knn"]
    assert refitted(vectors=vectors(0)) == refitted(vectors=vectors(1)) == ["svm-vectors"]
    assert refitted(seed=1) == refitted(stop_words=["比赛"]) == everything
    assert (
        refitted(texts=["改" + news[0][0][1:], *news[0][1:]]) == refitted(labels=news[1][::-1]) == everything
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"systems": ["bert"]}, "Unknown system 'bert'"),
        ({"systems": "nb"}, "must be a list"),
        ({"classes": ["天气", "体育"]}, "No text has the label 天气"),
        ({"classes": ["体育"]}, "two classes"),
        ({"runs": 0}, "runs must be"),
        ({"protocol": "kfold", "folds": 61}, "too few for 61 folds"),
        ({"protocol": "paper", "test": (["好"], ["体育"])}, "its own test sets"),
        ({"test": (["晴"], ["天气"])}, "Too few distinct texts .*天气"),
        ({"test": "test.csv"}, "a pair of texts and labels"),
        ({"epochs": 3}, "Unknown option 'epochs'"),
    ],
)
def test_bad_options(news, options, message):
    with pytest.raises(csnb.CsnbError, match=message):
        csnb.compare(*news, **options)


@pytest.mark.parametrize("library", ["fasttext", "matplotlib"])
def test_a_missing_extra_is_named_before_any_work(news, fits, monkeypatch, tmp_path, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(csnb.CsnbError, match=r"pip install .*\[compare\]"):
        csnb.compare(*news, output=tmp_path)
    assert not fits


def test_a_rewritten_synonym_file_is_another_setting(news, fits, tmp_path):
    for line in ("比赛 赛事", "比赛 赛事", "学生 股票"):
        (tmp_path / "synonyms.txt").write_text(line, "utf-8")
        csnb.compare(
            *news, systems=["csnb-paper"], runs=1, synonyms=tmp_path / "synonyms.txt", output=tmp_path
        )
    assert len(fits) == 2


def test_renamed_classes_refit_the_system_that_learns_from_names(news, fits, tmp_path):
    for labels in (news[1], [f"{label}类" for label in news[1]]):
        csnb.compare(news[0], labels, systems=["csnb", "nb"], runs=1, output=tmp_path)
    assert [name for name, _ in fits] == ["csnb", "nb", "csnb"]
