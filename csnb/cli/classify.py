"""csnb classify: label texts from the command line, standard input, files or folders.

Labelling a few arguments must start fast, so whatever files and clusters need is imported late.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from csnb.bulk.formats import FORMATS, format_of, save_rows, writer
from csnb.bulk.results import ClassifySettings
from csnb.bulk.rows import Output, Rows
from csnb.bulk.streaming import Tally, classify_batches
from csnb.cli.lists import comma_list
from csnb.cli.paths import input_paths, refuse_file_names
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.streams import RecodedOutput, output_is_utf8, prompt_for_texts
from csnb.errors import CsnbError
from csnb.model.loading import load
from csnb.model.model import Model
from csnb.readers import Batch


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT", help="with none and no --input: standard input, a text a line")
    add("-m", "--model", metavar="MODEL", help="default: the starter model")
    add("-i", "--input", nargs="+", action="extend", metavar="PATH", help="files, folders or archives")
    add("--labels", type=comma_list, metavar="A,B", help="choose among these labels only")
    add("--keep", type=comma_list, metavar="A,B", help="write only the rows that get one of these labels")
    add("--top-k", type=int, default=1, metavar="K", help="show the K likeliest labels")
    add("--min-probability", type=float, default=0.0, metavar="P", help="give no label below this")
    add("--format", choices=FORMATS, help="default: by the output's ending, else text")
    outputs = parser.add_mutually_exclusive_group()
    outputs.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    outputs.add_argument(
        "--output-dir", metavar="FOLDER", help="write a file for each input file; a rerun skips finished ones"
    )
    add("--workers", type=int, metavar="N", help="threads (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="with --output-dir: run on this Dask cluster")
    add_reading_options(parser)


def _check(arguments: Namespace) -> None:
    refuse_file_names(arguments.texts, "--input {}", "classify")
    if arguments.texts and arguments.input:
        raise CsnbError("Give texts or --input, not both.")
    if arguments.keep == []:
        raise CsnbError("--keep needs at least one label.")
    if arguments.scheduler and not arguments.output_dir:
        raise CsnbError("A cluster writes a file for each input file. Name their folder with --output-dir.")
    if arguments.output_dir and not arguments.input:
        raise CsnbError("--output-dir needs files to classify. Name them with --input.")


def _model(arguments: Namespace) -> Model:
    model = load(arguments.model)
    return model if arguments.labels is None else model.narrowed(arguments.labels)


def _results(model: Model, settings: ClassifySettings, arguments: Namespace, tally: Tally) -> Iterator[Rows]:
    if arguments.texts:
        yield from classify_batches(model, replace(settings, workers=1), [Batch(arguments.texts)], tally)
        return
    from csnb.cli.reading import ColumnNotices
    from csnb.readers import data_files, read_batches

    paths, options, notices = arguments.input or ["-"], reading_options(arguments), ColumnNotices()
    data_files(path for path in paths if not Path(path).is_dir())  # a mistyped name must not wait its turn
    if "-" in paths:
        prompt_for_texts()
    batches = chain.from_iterable(notices.watching(path, read_batches(path, options)) for path in paths)
    yield from classify_batches(model, settings, batches, tally, live="-" in paths)


def _standard_output(format: str) -> Output:
    if FORMATS[format].is_binary and sys.stdout.isatty():
        raise CsnbError(f"A terminal cannot show {format}. Name a file with -o.")
    if output_is_utf8() or format not in ("text", "jsonl"):  # CSV names its own encoding
        return Output(sys.stdout.buffer)
    return Output(RecodedOutput(is_json=format == "jsonl"))


def _run_shards(model: Model, settings: ClassifySettings, arguments: Namespace, total: Tally) -> None:
    from csnb.bulk.cluster import map_on_cluster
    from csnb.bulk.shards import ShardClassifier, classify_shards
    from csnb.cli.reading import ColumnNotices

    cluster = partial(map_on_cluster, arguments.scheduler) if arguments.scheduler else None
    work = ShardClassifier(model, settings, reading_options(arguments))
    notices = ColumnNotices()

    def report(source: Path, tally: Tally) -> None:
        total.read, total.kept = total.read + tally.read, total.kept + tally.kept
        for columns in sorted(tally.text_columns):
            notices.say(source, columns)

    done, skipped = classify_shards(
        work,
        arguments.input,
        arguments.output_dir,
        cluster,
        other_inputs=input_paths(arguments),
        report=report,
    )
    print(
        f"Wrote {done:,} files to {arguments.output_dir}; {skipped:,} were finished already.", file=sys.stderr
    )


def run(arguments: Namespace) -> None:
    _check(arguments)
    # On a cluster, Dask's own threads fill the cores.
    workers = 1 if arguments.scheduler and arguments.workers is None else arguments.workers
    settings = ClassifySettings(
        format_of(arguments.output, arguments.format), arguments.top_k, arguments.min_probability, workers
    )
    write, model, tally = writer(settings.format), _model(arguments), Tally()
    if arguments.keep is not None:
        settings = replace(settings, keep=tuple(model.decision.named(arguments.keep)))
    if arguments.output_dir:
        _run_shards(model, settings, arguments, tally)
    elif arguments.output:
        save_rows(_results(model, settings, arguments, tally), arguments.output, settings.format)
    else:
        write(_results(model, settings, arguments, tally), _standard_output(settings.format))
    if arguments.keep:
        print(f"Read {tally.read:,} texts, and kept {tally.kept:,}.", file=sys.stderr)
