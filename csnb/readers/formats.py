"""Tell a file's format from its name and its first lines, and hand it to that format's reader."""

import re
from io import BufferedReader

from csnb.readers.delimited import csv_batches, find_delimiter, tsv_batches
from csnb.readers.json_files import json_batches, jsonl_batches
from csnb.readers.limits import MAX_ROW_LENGTH, Allowance
from csnb.readers.options import ReadOptions
from csnb.readers.plain import article_batches, fasttext_batches, line_batches
from csnb.readers.records import Batches, trimmed
from csnb.readers.sogou import sogou_batches
from csnb.readers.spreadsheets import spreadsheet_batches
from csnb.readers.text_files import TextFile

TEXT_READERS = {
    "lines": line_batches,
    "article": article_batches,
    "csv": csv_batches,
    "tsv": tsv_batches,
    "jsonl": jsonl_batches,
    "json": json_batches,
    "fasttext": fasttext_batches,
    "sogou": sogou_batches,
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
_SIGNATURES = re.compile(
    r"""(?P<jsonl>\{[ \t]*"[^"\n]*"[ \t]*:.*(?:\}[ \t]*(?:\n|\Z)|\Z))
    |(?P<json>(?:\[\s*)?\{\s*"[^"\n]*"\s*:)
    |(?P<sogou>(?:<\?xml[^>]*>\s*)?(?:<\w+>\s*)?<doc>\s*<(?:url|docno)>)
    |(?P<article>(?:<\?xml[^>]*>\s*)?<(?i:!doctype\s+html|html[\s>]))""",
    re.VERBOSE,
)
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
    signature = _SIGNATURES.match(start)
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
    return "tsv" if find_delimiter(file, options, "\t") else "lines"


def file_batches(
    stream: BufferedReader, name: str, options: ReadOptions, allowance: Allowance, *, in_folder: bool = False
) -> Batches:
    suffix = stem_and_suffix(name)[1]
    is_workbook = suffix in _DATA_SUFFIXES and stream.peek(4).startswith(_WORKBOOK_STARTS)
    if is_workbook or options.input_format == "excel":
        return spreadsheet_batches(stream, name, options, allowance)
    file = TextFile(stream, name, options.encoding)
    return TEXT_READERS[options.input_format or _text_format(file, suffix, options, in_folder)](file, options)
