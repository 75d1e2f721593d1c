"""csnb evaluate"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from csnb.bulk.sheets import save_sheet, sheet_format
from csnb.cli.printing import add_json_option, print_json
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.tables import format_table, printable
from csnb.evaluation.evaluate import MISTAKES_SHOWN, evaluate
from csnb.evaluation.questions import offered_answers, question, written
from csnb.evaluation.report import Evaluation
from csnb.model.loading import load
from csnb.model.results import OFF_TOPIC
from csnb.readers import EMPTY_TEXT, Dataset, read_dataset
from csnb.readers.report import as_set


def _count_or_all(given: str) -> int | None:
    if given != "all" and not given.isdecimal():
        raise ArgumentTypeError("give a whole number, or all")
    return None if given == "all" else int(given)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    parser.add_argument("data", metavar="DATA", help="labelled texts, in any form that csnb train reads")
    parser.add_argument(
        "--mistakes",
        type=_count_or_all,
        default=MISTAKES_SHOWN,
        metavar="N",
        help="how many to list, or all (default: %(default)s)",
    )
    parser.add_argument(
        "-o", "--output", metavar="SHEET", help="also write every mistake to a sheet: .xlsx, .csv or .jsonl"
    )
    add_json_option(parser)
    add_reading_options(parser)


def _with_empty_texts(dataset: Dataset) -> Dataset:
    """Training skips a labelled text that is empty. Here it gets no label, and so counts as wrong."""
    labels = [list(map(str, as_set(label))) for label in dataset.labels]
    whole = Dataset(list(dataset.texts), labels, list(dataset.sources))
    whole.columns, whole.notes = dataset.columns, dataset.notes
    for entry in dataset.skipped:
        if entry.reason == EMPTY_TEXT and entry.labels:
            whole.texts.append("")
            whole.labels.append(list(entry.labels))
            whole.sources.append(entry.source)
        else:
            whole.skipped.append(entry)
    return whole


def _summary(found: Evaluation) -> str:
    rows = [
        ("texts", f"{found.texts:,}"),
        ("accuracy", f"{found.accuracy:.4f}"),
        ("macro-F1", f"{found.macro_f1:.4f}"),
        ("micro-F1", f"{found.micro_f1:.4f}"),
        ("calibration error", f"{found.calibration_error:.4f}"),
        ("no label", f"{found.no_label:,}"),
    ]
    if found.trained_on is not None:
        rows.append(("seen in training", f"{found.trained_on:,}"))
    return format_table(rows, "<>")


def _level_table(found: Evaluation) -> str:
    rows = [
        (row.level, f"{row.accuracy:.4f}", f"{row.macro_f1:.4f}", f"{row.micro_f1:.4f}")
        for row in found.levels
    ]
    return format_table([("level", "accuracy", "macro-F1", "micro-F1"), *rows], "<>>>") if rows else ""


def _class_table(found: Evaluation) -> str:
    rows = [
        (row.label, f"{row.precision:.4f}", f"{row.recall:.4f}", f"{row.f1:.4f}", f"{row.texts:,}")
        for row in found.classes
    ]
    return format_table([("class", "precision", "recall", "F1", "texts"), *rows], "<>>>>")


def _confusion_table(found: Evaluation) -> str:
    names = [row.label for row in found.classes]
    # The model never predicts a label that it does not know, so those need no column.
    known = len(set(names).difference(found.unknown_labels))
    rows = [
        (name, *counts[:known], counts[-1])
        for name, counts in zip([*names, OFF_TOPIC], found.confusion, strict=False)
    ]
    table = format_table([("true \\ predicted", *names[:known], "no label"), *rows], "<" + ">" * (known + 1))
    return table if rows else ""


def _mistake_table(found: Evaluation) -> str:
    rows = [
        (f"{row.probability:.3f}", row.label, row.predicted or OFF_TOPIC, row.source, row.excerpt)
        for row in found.mistakes
    ]
    table = format_table([("probability", "label", "predicted", "source", "text"), *rows], "><<<<")
    return f"The most confident mistakes, which are often wrong labels:\n{table}" if rows else ""


def run(arguments: Namespace) -> None:
    model = load(arguments.model)
    format = arguments.output and sheet_format(arguments.output)
    options, open_set = reading_options(arguments), model.decision.open_set
    dataset = _with_empty_texts(read_dataset(arguments.data, options, off_topic=open_set))
    print(dataset.report(), file=sys.stderr)
    listed = None if format else arguments.mistakes
    found = evaluate(model, dataset.texts, dataset.labels, sources=dataset.sources, mistakes=listed)
    if format:
        questions = [
            question(model, dataset.texts[row.index], row.source, written(dataset.labels[row.index]))
            for row in found.mistakes
        ]
        save_sheet(questions, offered_answers(model), arguments.output, format)
        print(f"Wrote {len(questions):,} mistakes to {arguments.output}.", file=sys.stderr)
        found = replace(found, mistakes=found.mistakes[: arguments.mistakes])
    if found.trained_on:
        print(
            f"The model was trained on {found.trained_on:,} of these {found.texts:,} texts, "
            "so the scores are higher than new texts would get.",
            file=sys.stderr,
        )
    if found.unknown_labels:
        unknown = printable(", ".join(found.unknown_labels))
        outcome = OFF_TOPIC if open_set else "wrong"
        print(f"The model does not know these labels, so they count as {outcome}: {unknown}", file=sys.stderr)
    if arguments.json:
        print_json(found)
    else:
        parts = (
            part(found) for part in (_summary, _level_table, _class_table, _confusion_table, _mistake_table)
        )
        print("\n\n".join(filter(None, parts)))
