"""The output formats, and writing rows in any of them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from csnb.aliases import StrPath
from csnb.bulk.rows import Output, Rows
from csnb.errors import CsnbError
from csnb.files import is_stream, open_output


class Format(NamedTuple):
    endings: tuple[str, ...]  # shards get the first
    is_binary: bool = False
    nests: bool = False  # a list of objects is a natural value
    has_lists: bool = False
    no_label: str | None = None


FORMATS = {  # each has its module in writers/
    "text": Format((".txt", ".tsv"), no_label="(none)"),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), nests=True, has_lists=True),
    "csv": Format((".csv",)),
    "xlsx": Format((".xlsx",), is_binary=True),
    "parquet": Format((".parquet", ".pq", ".parq"), is_binary=True, has_lists=True),
}
# These promise something that plain text is not.
_NOT_WRITTEN = (
    ".xls .xlsm .xlsb .ods .et .doc .docx .pdf .zip .gz .bz2 .xz .zst .7z .rar .tar .tgz "
    ".arrow .feather .orc .avro .h5 .npy .npz .pkl .pickle .db .sqlite .csnb"
)


def format_of(output: StrPath | None, asked: str | None = None) -> str:
    """`asked`, or else the one that the ending names, or else text."""
    ending = Path(output or "").suffix.lower()
    if ending in _NOT_WRITTEN.split():
        written = ", ".join(format.endings[0] for format in FORMATS.values())
        raise CsnbError(f"{output}: csnb writes no {ending} files. End the name in one of {written}.")
    named = next((name for name, format in FORMATS.items() if ending in format.endings), None)
    if asked and named and asked != named and (FORMATS[asked].is_binary or FORMATS[named].is_binary):
        raise CsnbError(f"{output} is named as {named}, but --format is {asked}. Change one of them.")
    return asked or named or "text"


def writer(format: str) -> Callable[[Iterable[Rows], Output], None]:
    """It needs at least one batch, which may be empty. A missing library is reported here."""
    return import_module(f"csnb.bulk.writers.{format}").write


def save_rows(batches: Iterable[Rows], path: StrPath, format: str) -> None:
    write = writer(format)
    with open_output(path) as stream:
        write(batches, Output(stream, None if is_stream(path) else Path(stream.name)))
