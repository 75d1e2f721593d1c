"""Parse the command line, and turn every expected failure into one line."""

import argparse
import atexit
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from csnb import __version__
from csnb.cli.paths import check_paths
from csnb.cli.streams import drop_output, prepare_streams
from csnb.errors import CsnbError
from csnb.progress import say

COMMANDS = {
    "classify": "label texts",
    "train": "train a model from labelled texts or seed words",
    "evaluate": "score a model on labelled texts",
    "suggest": "write a sheet of the texts most worth labelling",
    "audit": "find the labels most likely to be wrong",
    "explain": "show the words that decided a label",
    "clusters": "show each class's strongest word clusters",
    "info": "show what a model holds",
    "embed": "train word vectors from a raw corpus",
    "compare": "compare csnb with fastText and the classic classifiers",
    "serve": "serve a model over HTTP, with a page",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="csnb", description="Classify Chinese news.")
    parser.add_argument("--version", action="version", version=f"csnb {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:  # importing the others would slow every start
            module = import_module(f"csnb.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, command=name)
            return command.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def _tune_process() -> None:
    """Each of these saves about a twentieth of a short run."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and csnb brings its own
    gc.set_threshold(100_000)  # imports and batches make many objects, and hardly a cycle
    sys.setswitchinterval(0.0005)  # or a thread that has scanned a batch idles while another reads
    atexit.register(gc.freeze)  # so that the exit does not search them all once more


def main(argv: Sequence[str] | None = None) -> None:
    _tune_process()
    prepare_streams()
    # Unwind on `kill` as on Ctrl-C, so that scratch files go.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    warnings.showwarning = lambda message, *_, **__: say(f"csnb: {message}")
    try:
        arguments = _parse(sys.argv[1:] if argv is None else argv)
        check_paths(arguments)
        arguments.run(arguments)
        print(end="", flush=True)
    except BrokenPipeError:
        drop_output()
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
    except CsnbError as error:
        sys.exit(f"csnb: {error}")
    except MemoryError:
        sys.exit("csnb: out of memory. Use fewer texts, classes or vectors, or a machine with more memory.")
    except OSError as error:
        drop_output()
        sys.exit(f"csnb: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
