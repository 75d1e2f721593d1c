"""The scikit-learn baselines: each is a choice of terms, then a classifier on their counts."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus, Counts
from csnb.comparison.systems.against_rest import BAYES_TRIALS, SVM_TRIALS, AgainstRest
from csnb.comparison.systems.estimators import LengthNormalisedNB, NearestMahalanobis
from csnb.comparison.systems.system import SEGMENTING, SELECTING, Answers, Fitted, System, Tuned
from csnb.comparison.systems.thresholds import Scorer, best_trial, thresholded
from csnb.errors import CsnbError
from csnb.semantics.keywords import select_keywords
from csnb.silencing import ignoring_warnings
from csnb.training.settings import PAPER_KEYWORDS, Settings

NEIGHBOURS = 20
MOST_MAHALANOBIS_FEATURES = 1000  # it keeps a square matrix a class
SITE_WORDS = (
    "首页 主页 导航 登录 注册 版权 版权所有 copyright 联系我们 关于我们 网站地图 友情链接 点击 更多 返回 "
    "顶部 上一页 下一页 打印 关闭 窗口 字号 字体 收藏 转载 责任编辑 编辑 来源 网友 留言 http www com cn"
)

_Terms = Callable[[Counts, IntArray, Settings], IntArray]
_Classifier = Callable[[IntArray, int], Any]


def seen_terms(counts: csr_array) -> IntArray:
    return np.flatnonzero(np.bincount(counts.indices))


def _all_terms(counts: Counts, y: IntArray, settings: Settings) -> IntArray:
    return seen_terms(counts.matrix)


def _keywords(counts: Counts, y: IntArray, settings: Settings) -> IntArray:
    return select_keywords(counts.matrix, y, settings.keywords or PAPER_KEYWORDS, settings.selector)


def _few_keywords(counts: Counts, y: IntArray, settings: Settings) -> IntArray:
    return _keywords(counts, y, settings)[:MOST_MAHALANOBIS_FEATURES]


def _page_keywords(counts: Counts, y: IntArray, settings: Settings) -> IntArray:
    """Without site words, TF-IDF keeps twice the keywords wanted, and the selector keeps half of those."""
    furniture, wanted = set(SITE_WORDS.split()), settings.keywords or PAPER_KEYWORDS
    content = np.flatnonzero([word not in furniture for word in counts.vocabulary])
    heavy = content[select_keywords(counts.matrix[:, content], y, 2 * wanted, "tfidf")]
    return heavy[select_keywords(counts.matrix[:, heavy], y, wanted, settings.selector)]


def _similarities(cosine_distances: FloatArray) -> FloatArray:
    return np.maximum(1 - cosine_distances, 1e-9)  # a text like no other still needs a vote


def _on_tf_idf(classifier: Any) -> Any:
    return make_pipeline(TfidfTransformer(sublinear_tf=True), classifier)


def _svm(y: IntArray, seed: int) -> Any:
    return _on_tf_idf(LinearSVC(random_state=seed))


def _neighbours(y: IntArray, seed: int) -> Any:
    return _on_tf_idf(KNeighborsClassifier(min(NEIGHBOURS, len(y)), metric="cosine", weights=_similarities))


def _network(y: IntArray, seed: int) -> Any:
    can_hold_out = np.bincount(y).min() >= 100
    return _on_tf_idf(MLPClassifier(learning_rate_init=0.003, early_stopping=can_hold_out, random_state=seed))


def _chosen_columns(terms: _Terms, train: Counts, y: IntArray, settings: Settings) -> IntArray:
    columns = np.sort(terms(train, y, settings))
    if not len(columns):
        raise CsnbError("No term is left in a training split. Add texts, or choose another selector.")
    return columns


def _against_rest(
    corpus: Corpus,
    counts: Counts,
    terms: _Terms,
    make: _Classifier,
    settings: Settings,
    tuned: Tuned,
    rows: IntArray,
) -> Scorer:
    """To choose keywords, a text counts once for each of its labels. The labels share one TF-IDF."""
    marks = corpus.marks(rows)
    places, y = np.column_stack([marks, ~marks.any(axis=1)]).nonzero()
    columns = _chosen_columns(terms, counts[rows[places]], np.unique(y, return_inverse=True)[1], settings)
    made = make(y, settings.seed)
    weigh, classifier = made if isinstance(made, Pipeline) else (FunctionTransformer(), made)
    features = weigh.fit_transform(counts[rows].matrix[:, columns])
    each = AgainstRest(classifier.set_params(**tuned), features, marks)
    return Scorer(
        lambda test: each.scores(weigh.transform(counts[test].matrix[:, columns])),
        lambda: len(pickle.dumps((weigh, each, " ".join(counts.vocabulary[columns])))),
    )


def _system(
    description: str,
    terms: _Terms,
    make: _Classifier,
    form: Literal["words", "characters"] = "words",
    trials: Sequence[Tuned] = (),
) -> System:
    """A system with `trials` also takes several labels per text, and tries those settings for them."""

    def against_rest(corpus: Corpus, settings: Settings) -> Callable[[Tuned, IntArray], Scorer]:
        return partial(_against_rest, corpus, getattr(corpus, form)(), terms, make, settings)

    def tune(corpus: Corpus, rows: IntArray, settings: Settings) -> Tuned:
        return best_trial(corpus, rows, against_rest(corpus, settings), trials)

    def fit(corpus: Corpus, rows: IntArray, settings: Settings, **tuned: Any) -> Fitted:
        counts: Counts = getattr(corpus, form)()
        if corpus.is_multi_label:
            return thresholded(corpus, rows, partial(against_rest(corpus, settings), tuned))
        train, y = counts[rows], corpus.y[rows]
        columns = _chosen_columns(terms, train, y, settings)
        with ignoring_warnings(ConvergenceWarning):
            classifier = make(y, settings.seed).fit(train.matrix[:, columns], y)

        def predict(test: IntArray) -> Answers:
            features = counts.matrix[test][:, columns]
            if not hasattr(classifier, "predict_proba"):
                return classifier.predict(features), None
            probabilities = classifier.predict_proba(features)
            return classifier.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1)

        return Fitted(predict, lambda: len(pickle.dumps((classifier, " ".join(counts.vocabulary[columns])))))

    uses = SEGMENTING if terms is _all_terms else SELECTING
    return System(description, fit, form, form, uses, tune=tune, gives_several=bool(trials))


CLASSIC = {
    "nb": _system(
        "Multinomial naive Bayes on all words.", _all_terms, lambda *_: MultinomialNB(), trials=BAYES_TRIALS
    ),
    "nb-keywords": _system(
        "Multinomial naive Bayes on csnb-paper's keywords.",
        _keywords,
        lambda *_: MultinomialNB(),
        trials=BAYES_TRIALS,
    ),
    "svm-chars": replace(
        _system(
            "A linear SVM on TF-IDF of character 1–2-grams.",
            _all_terms,
            _svm,
            "characters",
            trials=SVM_TRIALS,
        ),
        uses=(),
    ),
    "svm": _system("A linear SVM on TF-IDF of all words.", _all_terms, _svm, trials=SVM_TRIALS),
    "nb-bernoulli": _system(
        "Bernoulli naive Bayes on the keywords, with a smoothing of 0.01.",
        _keywords,
        lambda *_: BernoulliNB(alpha=0.01),
        trials=BAYES_TRIALS,
    ),
    "knn": _system(
        f"The {NEIGHBOURS} nearest texts by cosine on the keywords' TF-IDF vote, weighted by similarity.",
        _keywords,
        _neighbours,
    ),
    "tree": _system(
        "A decision tree on the keywords' counts.",
        _keywords,
        lambda _, seed: DecisionTreeClassifier(random_state=seed),
    ),
    "mlp": _system("A network with 100 hidden units on the keywords' TF-IDF.", _keywords, _network),
    "mdknn": _system(
        f"The least Mahalanobis distance, on TF-IDF of up to {MOST_MAHALANOBIS_FEATURES:,} keywords.",
        _few_keywords,
        lambda *_: _on_tf_idf(NearestMahalanobis()),
    ),
    "webcat": _system(
        "Length-normalised naive Bayes for web pages, on keywords chosen by TF-IDF and then the selector.",
        _page_keywords,
        lambda *_: LengthNormalisedNB(),
    ),
}
