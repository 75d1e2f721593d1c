"""csnb suggest"""

from argparse import ArgumentParser, Namespace

from csnb.bulk.sheets import save_sheet, sheet_format
from csnb.cli.lists import comma_list
from csnb.cli.reading import unlabelled_batches, unlabelled_texts
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.errors import CsnbError
from csnb.evaluation.questions import offered_answers, question
from csnb.evaluation.suggest import Pool
from csnb.model.loading import load
from csnb.progress import is_terminal, progress_bar, say


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("raw", nargs="+", metavar="RAW", help="texts without labels: files, folders or archives")
    add("-o", "--output", required=True, metavar="SHEET", help="the sheet to write: .xlsx, .csv or .jsonl")
    add("-m", "--model", metavar="MODEL", help="default: the starter model")
    add("-n", type=int, default=50, help="how many texts (default: %(default)s)")
    add(
        "--skip",
        nargs="+",
        action="extend",
        default=[],
        metavar="DATA",
        help="texts to leave out, such as earlier sheets",
    )
    add("--labels", type=comma_list, metavar="A,B", help="choose among these labels only")
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    format, options = sheet_format(arguments.output), reading_options(arguments)
    model = load(arguments.model)
    model = model if arguments.labels is None else model.narrowed(arguments.labels)
    pool = Pool(model, arguments.n, unlabelled_texts(arguments.skip, options))
    with progress_bar("Reading" if is_terminal() else None, "texts") as bar:
        for batch in unlabelled_batches(arguments.raw, options):
            pool.offer(batch.texts, batch.origin.source)
            bar.update(len(batch))
    questions = [question(model, entry.text, entry.source) for entry in pool.choose()]
    if not questions:
        raise CsnbError("There is nothing new to label: every text is empty, skipped or trained on.")
    save_sheet(questions, offered_answers(model), arguments.output, format)
    if len(questions) < arguments.n:
        say("The other texts are empty, labelled already, or repeats.")
    say(
        f"Wrote {len(questions):,} of {pool.offered:,} texts to {arguments.output}. "
        "Fill in its label column, and give it to csnb train."
    )
