"""The files that a command reads and writes, checked before it does any work."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from csnb.errors import CsnbError
from csnb.files import check_writable, check_writable_folder
from csnb.guard import STANDARD_OUTPUT, protect_inputs

# Every argument, of any command, that names something to read.
INPUTS = (
    "data",
    "host_labels",
    "input",
    "label_names",
    "model",
    "raw",
    "seed_words",
    "skip",
    "stop_words",
    "synonyms",
    "teacher",
    "test",
    "unlabelled",
    "user_words",
    "vectors",
)
_DATA_FILE_NAME = r"[\w./\\~:*-]+\.(txt|csv|tsv|jsonl?|xlsx?|parquet|zip|gz)"


def input_paths(arguments: Namespace) -> Iterator[str]:
    given = vars(arguments)
    for paths in filter(None, map(given.get, INPUTS)):
        yield from [paths] if isinstance(paths, str) else paths
    if given.get("texts") == [] and not given.get("input"):
        yield "-"


def check_paths(arguments: Namespace) -> None:
    """`output` is a file and `output_dir` a folder. A command checks the files in its folder itself."""
    output, folder = getattr(arguments, "output", None), getattr(arguments, "output_dir", None)
    if output is None and folder is None and sys.stdout is None and arguments.command != "serve":
        raise CsnbError("Standard output is closed, so the results have nowhere to go.")
    protect_inputs(input_paths(arguments), [STANDARD_OUTPUT if output is None else output])
    if output is not None:
        check_writable(output)
    if folder is not None:
        check_writable_folder(folder)


def refuse_file_names(texts: list[str], for_a_file: str, command: str) -> None:
    """A file's name would get a confident label of its own. `for_a_file` is what to type, with {} for it."""
    for text in texts:
        if text == "-":
            raise CsnbError(f"To read standard input, give no text: csnb {command}")
        if os.path.lexists(text) or re.fullmatch(_DATA_FILE_NAME, text, re.ASCII | re.IGNORECASE):
            quoted = f'"{text}"' if re.search(r"[^\w./:*-]", text) else text
            raise CsnbError(
                f"{text} names a file or folder. Type: csnb {command} {for_a_file.format(quoted)}\n"
                f"Or, to label those very words: echo {quoted} | csnb {command}"
            )
