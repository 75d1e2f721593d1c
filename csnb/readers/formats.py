"""Tell a file's format from its name and its first lines, and hand it to that format's reader."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from io import BufferedReader

from csnb.readers.limits import MAX_ROW_LENGTH, Allowance
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, trimmed
from csnb.readers.text_files import TextFile

# Each format's module has a function FORMAT_batches, and loads on first use so that commands start fast.
_MODULES = {
    **dict.fromkeys(("lines", "article", "fasttext"), "plain"),
    **dict.fromkeys(("csv", "tsv"), "delimited"),
    **dict.fromkeys(("json", "jsonl"), "json_files"),
    "sogou": "sogou",
    "excel": "spreadsheets",
}
_DATA_SUFFIXES = {
    "csv": "csv",
    "tsv": "tsv",
    "json": "json",
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods"), "excel"),
}
_PAGE_SUFFIXES = ("html", "htm", "shtml", "xhtml")
_NOT_ARTICLES = r"(?i)\.(?:css|js|py|sh|svg|gif|jpe?g|png|webp|mp[34]|pdf|docx?|pptx?|rtf|wps|csnb)$"
_SIGNATURES = r"""(?x)
    (?P<jsonl>\{[ \t]*"[^"\n]*"[ \t]*:.*(?:\}[ \t]*(?:\n|\Z)|\Z))
    |(?P<json>(?:\[\s*)?\{\s*"[^"\n]*"\s*:)
    |(?P<sogou>(?:<\?xml[^>]*>\s*)?(?:<\w+>\s*)?<doc>\s*<(?:url|docno)>)
    |(?P<article>(?:<\?xml[^>]*>\s*)?<(?i:!doctype\s+html|html[\s>]))"""
_WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_PREVIEW_LENGTH = 20_000


def stem_and_suffix(name: str) -> tuple[str, str]:
    """For a/news.CSV.gz: news and csv."""
    base = re.sub(r"(?i)\.(?:gz|bz2|xz)$", "", name.rpartition("/")[2])
    stem, dot, suffix = base.rpartition(".")
    return (stem, suffix.lower()) if dot else (base, "")


def is_named_as_data(name: str) -> bool:
    suffix = stem_and_suffix(name)[1]
    return suffix in _DATA_SUFFIXES or suffix == "dat"


def is_named_as_other(name: str) -> bool:
    """Pictures, programs and documents that lie among the articles."""
    return bool(re.search(_NOT_ARTICLES, name))


def _text_format(file: TextFile, suffix: str, options: ReadOptions, in_folder: bool) -> str:
    if suffix in _PAGE_SUFFIXES:
        return "article"
    start = trimmed(file.preview(_PREVIEW_LENGTH))
    named = _DATA_SUFFIXES.get(suffix)
    signature = re.match(_SIGNATURES, start)
    if named == "json" or (named == "jsonl" and start.startswith("[")):
        return "json"
    if signature and (signature.lastgroup != "article" or not named):
        return str(signature.lastgroup)
    if "__label__" in start.partition("\n")[0] and (not named or start.startswith("__label__")):
        return "fasttext"
    if named:
        return "csv" if named == "excel" else named  # exports often call a text table .xls
    if in_folder:
        return "article" if len(file.preview(MAX_ROW_LENGTH + 1)) <= MAX_ROW_LENGTH else "lines"
    if options.text_column or options.label_column:
        return "csv"
    from csnb.readers.delimited import find_delimiter

    return "tsv" if find_delimiter(file, options, "\t") else "lines"


@cache
def _reader(input_format: str) -> Callable[..., Batches]:
    return getattr(import_module(f"csnb.readers.{_MODULES[input_format]}"), f"{input_format}_batches")


def file_batches(
    stream: BufferedReader,
    name: str,
    options: ReadOptions,
    allowance: Allowance,
    *,
    in_folder: bool = False,
    live: bool = False,
) -> Batches:
    """A `live` stream is read as it arrives, so nothing can look ahead for its format."""
    suffix = stem_and_suffix(name)[1]
    is_workbook = suffix in _DATA_SUFFIXES and stream.peek(4).startswith(_WORKBOOK_STARTS)
    if is_workbook or options.input_format == "excel":
        return _reader("excel")(stream, name, options, allowance)
    file = TextFile(stream, name, options.encoding, live=live)
    input_format = options.input_format or (
        "lines" if live else _text_format(file, suffix, options, in_folder)
    )
    return _reader(input_format)(file, options)
