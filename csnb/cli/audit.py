"""csnb audit"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from csnb.bulk.sheets import save_sheet, sheet_format
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.tables import format_table, printable
from csnb.cli.word_options import add_segmenter_options, segmenter_settings
from csnb.errors import CsnbError
from csnb.evaluation.audit import Audit
from csnb.evaluation.evaluate import EXCERPT_LENGTH
from csnb.evaluation.questions import Question, question, written
from csnb.progress import is_terminal
from csnb.readers import Dataset, read_dataset

_SHOWN = 10
_FEWEST_ROWS = 100  # a wrong label that the model narrowly agrees with comes just after the doubted ones


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="labelled texts, as for csnb train")
    add("-o", "--output", metavar="SHEET", help="a sheet to correct them in: .xlsx, .csv or .jsonl")
    add(
        "-n",
        type=int,
        help=f"how many rows (default: {_SHOWN} shown; in a sheet, all doubted, at least {_FEWEST_ROWS})",
    )
    add("--open-set", action="store_true", help="audit the rows that are marked as off topic too")
    add_segmenter_options(parser)
    add_reading_options(parser)


def _questions(found: Audit, dataset: Dataset, how_many: int) -> list[Question]:
    rows = [finding.index for finding in found.findings[:how_many]]
    return [
        question(found.model_for(row), dataset.texts[row], dataset.sources[row], written(found.sets[row]))
        for row in rows
    ]


def _table(questions: list[Question]) -> str:
    rows = [
        (row.given, row.guess, f"{row.confidence:.2f}", row.source, row.text.strip()[:EXCERPT_LENGTH])
        for row in questions
    ]
    return format_table([("given", "guess", "confidence", "source", "text"), *rows], "<<><<")


def _remarks(found: Audit, sources: list[str]) -> Iterator[str]:
    conflicts, pairs = found.conflicts(), found.confused_pairs()
    yield f"Repeated texts with conflicting labels: {len(conflicts):,}."
    for rows in conflicts[:_SHOWN]:
        places = {written(found.sets[row]): sources[row] for row in reversed(rows)}
        yield "  " + printable(
            "; ".join(f"{label} in {source}" for label, source in reversed(places.items()))
        )
    yield f"Pairs of classes so confused that they might be one: {len(pairs):,}."
    for first, second, share in pairs[:_SHOWN]:
        yield "  " + printable(f"{first} and {second} swap {share:.0%} of their texts; 50% is pure chance.")


def run(arguments: Namespace) -> None:
    if arguments.n is not None and arguments.n < 1:
        raise CsnbError(f"-n must be 1 or more, not {arguments.n}.")
    format = arguments.output and sheet_format(arguments.output)
    dataset = read_dataset(arguments.data, reading_options(arguments), off_topic=arguments.open_set)
    print(dataset.report(), file=sys.stderr)
    found = Audit(dataset.texts, dataset.labels, progress=is_terminal(), **segmenter_settings(arguments))
    doubted = sum(finding.doubt > 0 for finding in found.findings)
    print(f"Models trained without each text disagree with {doubted:,} of {len(found.findings):,} labels.")
    questions = _questions(
        found, dataset, arguments.n or (max(doubted, _FEWEST_ROWS) if format else min(doubted, _SHOWN))
    )
    if shown := questions[: min(doubted, _SHOWN)] if format else questions:
        print(f"The likeliest errors:\n{_table(shown)}")
    print("", *_remarks(found, dataset.sources), sep="\n")
    if format:
        answers = sorted({written([label]) for labels in found.sets for label in labels})
        save_sheet(questions, answers + [written([])] * arguments.open_set, arguments.output, format)
        print(
            f"Wrote {len(questions):,} rows to {arguments.output}. Where a label is wrong, put the right "
            "one in the label column. Then give the sheet to csnb train, after the data.",
            file=sys.stderr,
        )
