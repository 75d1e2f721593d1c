"""csnb evaluate"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass

import numpy as np

from csnb.cli.printing import add_json_option, print_json
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.tables import format_table, printable
from csnb.model.loading import load
from csnb.model.model import Model
from csnb.readers import EMPTY_TEXT, Dataset, read_dataset
from csnb.training.metrics import calibration_error, confusion_matrix, macro_f1, precision_recall_f1

MISTAKES_SHOWN = 10
EXCERPT_LENGTH = 30


@dataclass(frozen=True)
class ClassScores:
    label: str
    precision: float
    recall: float
    f1: float
    texts: int


@dataclass(frozen=True)
class Mistake:
    probability: float
    label: str
    predicted: str
    source: str
    excerpt: str


@dataclass(frozen=True)
class Evaluation:
    texts: int
    accuracy: float
    macro_f1: float
    calibration_error: float
    no_label: int
    unknown_labels: list[str]
    classes: list[ClassScores]
    confusion: list[list[int]]  # true class x predicted class, as in `classes`; the last column is "no label"
    mistakes: list[Mistake]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    parser.add_argument("data", metavar="DATA", help="labelled texts, in any form that csnb train reads")
    add_json_option(parser)
    add_reading_options(parser)


def _with_empty_texts(dataset: Dataset) -> Dataset:
    """Training skips a labelled text that is empty. Here it gets no label, and so counts as wrong."""
    # By name, since a CSV file's 3 may be a model's "3".
    whole = Dataset(list(dataset.texts), list(map(str, dataset.labels)), list(dataset.sources))
    whole.columns, whole.notes = dataset.columns, dataset.notes
    for entry in dataset.skipped:
        if entry.reason == EMPTY_TEXT and entry.label:
            whole.texts.append("")
            whole.labels.append(entry.label)
            whole.sources.append(entry.source)
        else:
            whole.skipped.append(entry)
    return whole


def _evaluate(model: Model, dataset: Dataset) -> Evaluation:
    given, known = dataset.labels, list(map(str, model.labels))
    unknown = sorted(set(given) - set(known))
    names = known + unknown
    numbers = {name: number for number, name in enumerate(names)}
    truth = np.array([numbers[name] for name in given])

    probabilities, has_evidence = model.scored(dataset.texts)
    predicted = np.where(has_evidence, probabilities.argmax(axis=1), -1)
    confidence = np.where(has_evidence, probabilities.max(axis=1), 0.0)
    confusion = confusion_matrix(truth, predicted, len(names))
    columns = (column.tolist() for column in (*precision_recall_f1(confusion), confusion.sum(axis=1)))
    wrong = np.flatnonzero(has_evidence & (predicted != truth))

    def mistake(row: int) -> Mistake:
        source, excerpt = (
            printable(dataset.sources[row]),
            printable(dataset.texts[row].strip()[:EXCERPT_LENGTH]),
        )
        return Mistake(float(confidence[row]), given[row], names[predicted[row]], source, excerpt)

    return Evaluation(
        texts=len(truth),
        accuracy=float((predicted == truth).mean()),
        macro_f1=macro_f1(confusion),
        calibration_error=calibration_error(confidence, predicted == truth),
        no_label=int((~has_evidence).sum()),
        unknown_labels=unknown,
        classes=list(map(ClassScores, names, *columns)),
        confusion=confusion.tolist(),
        mistakes=list(map(mistake, wrong[np.argsort(-confidence[wrong], kind="stable")][:MISTAKES_SHOWN])),
    )


def _summary(found: Evaluation) -> str:
    rows = [
        ("texts", f"{found.texts:,}"),
        ("accuracy", f"{found.accuracy:.4f}"),
        ("macro-F1", f"{found.macro_f1:.4f}"),
        ("calibration error", f"{found.calibration_error:.4f}"),
        ("no label (counted wrong)", f"{found.no_label:,}"),
    ]
    return format_table(rows, "<>")


def _class_table(found: Evaluation) -> str:
    rows = [
        (row.label, f"{row.precision:.4f}", f"{row.recall:.4f}", f"{row.f1:.4f}", f"{row.texts:,}")
        for row in found.classes
    ]
    return format_table([("class", "precision", "recall", "F1", "texts"), *rows], "<>>>>")


def _confusion_table(found: Evaluation) -> str:
    names = [row.label for row in found.classes]
    # The model never predicts a label that it does not know, so those need no column.
    known = len(names) - len(found.unknown_labels)
    rows = [(name, *counts[:known], counts[-1]) for name, counts in zip(names, found.confusion, strict=True)]
    return format_table([("true \\ predicted", *names[:known], "no label"), *rows], "<" + ">" * (known + 1))


def _mistake_table(found: Evaluation) -> str:
    rows = [
        (f"{row.probability:.3f}", row.label, row.predicted, row.source, row.excerpt)
        for row in found.mistakes
    ]
    table = format_table([("probability", "label", "predicted", "source", "text"), *rows], "><<<<")
    return f"The most confident mistakes, which are often wrong labels:\n{table}" if rows else ""


def run(arguments: Namespace) -> None:
    model = load(arguments.model)
    dataset = _with_empty_texts(read_dataset(arguments.data, reading_options(arguments)))
    print(dataset.report(), file=sys.stderr)
    found = _evaluate(model, dataset)
    if found.unknown_labels:
        unknown = printable(", ".join(found.unknown_labels))
        print(f"The model does not know these labels, so they count as wrong: {unknown}", file=sys.stderr)
    if arguments.json:
        print_json(found)
    else:
        parts = (part(found) for part in (_summary, _class_table, _confusion_table, _mistake_table))
        print("\n\n".join(filter(None, parts)))
