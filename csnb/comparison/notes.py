"""What a reader must know to judge the figures."""

from collections.abc import Iterator, Sequence

from csnb.comparison.records import Experiment
from csnb.comparison.splits import PAPER_TEST, PAPER_TRAIN
from csnb.comparison.store import Json
from csnb.training.settings import Settings

_PLAIN_SETTINGS = ("selector", "keywords", "threshold", "segmenter", "seed", "workers")
_GIVEN_SETTINGS = ("vectors", "synonyms", "stop_words", "user_words")


def described(settings: Settings) -> Json:
    """Without paths and word lists, since a report gets passed on."""
    given = {name: "default" if getattr(settings, name) is None else "given" for name in _GIVEN_SETTINGS}
    return {name: getattr(settings, name) for name in _PLAIN_SETTINGS} | given


def _of_several_labels(results: Experiment, asked: Sequence[str]) -> Iterator[str]:
    if left_out := [name for name in dict.fromkeys(asked) if name not in results.systems]:
        yield f"Not run, because they give only one label per text: {', '.join(left_out)}."
    yield (
        "Texts have several labels. Each system chose its thresholds on held-out training texts, which "
        "counts as training time. Accuracy is the share of texts whose labels are all right."
    )
    if unseen := results.train_texts.count(0):
        yield f"Labels with no training text, which no system can give: {unseen:,}."


def of_experiment(
    results: Experiment, asked: Sequence[str], test_is_given: bool, tuning_texts: int
) -> Iterator[str]:
    protocol, train, test = results.protocol, results.train_texts, results.test_texts
    if results.is_multi_label:
        yield from _of_several_labels(results, asked)
    if protocol == "paper" and min(train) < PAPER_TRAIN:
        sizes = "; ".join(
            f"{name}: {a:,} and {b:,}" for name, a, b in zip(results.labels, train, test, strict=True)
        )
        yield (
            f"There are too few texts for the paper's {PAPER_TRAIN:,} training and {PAPER_TEST:,} test texts "
            f"per class, so the splits keep its proportion ({sizes})."
        )
    if results.repeats_dropped:
        yield (
            f"Repeats dropped from the corpus: {results.repeats_dropped:,}. A repeat is the same as "
            "another text except for spacing, punctuation and markup."
        )
    if tuned := [name for name, figures in results.systems.items() if figures.tuning_seconds.wall]:
        who = "fastText was" if tuned == ["fasttext"] else "The peers were"
        if protocol == "kfold":
            yield f"{who} tuned for each fold, on that fold's training texts."
        else:
            kept = "" if test_is_given else ", which stay on the training side of every split"
            yield f"{who} tuned on {tuning_texts:,} texts{kept}."
    if results.settings["vectors"] == "given":
        yield "Vectors trained on this corpus have seen test texts, though without their labels."
    if protocol == "sweep":
        yield "The sweep shows test scores. A setting chosen by them needs scoring on other texts."
