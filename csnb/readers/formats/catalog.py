"""The one table of input formats. A reader's module loads on first use, so that commands start fast."""

from typing import NamedTuple

from csnb.readers.sources.names import stem_and_suffix


class Format(NamedTuple):
    """A file's format is told by `magic`, then `signature`, then `suffixes`, then `hint`."""

    reader: str  # "module.function", giving Batches
    suffixes: tuple[str, ...] = ()
    magic: tuple[bytes, ...] = ()  # the first bytes of a binary format, whose reader takes a stream
    signature: str = ""  # a pattern for the start of the text, so sure that it overrules the name
    hint: str = ""  # the same, where the name says nothing
    has_rows: bool = True


_KEY = r'"[^"\n]*"[ \t]*:'
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_PROLOGUE = r"(?:<\?xml[^>]*>\s*)?"

FORMATS = {
    "lines": Format("plain.read_lines"),
    "article": Format(
        "plain.read_article",
        ("html", "htm", "shtml", "xhtml"),
        hint=_PROLOGUE + r"<(?i:!doctype\s+html|html[\s>])",
        has_rows=False,
    ),
    "jsonl": Format(
        "json_lines.read",
        ("jsonl", "ndjson"),
        signature=rf'\{{[ \t]*{_KEY}.*\}}[ \t,]*\n\s*\{{|\[[ \t]*(?:\d+,[ \t]*)?".*\][ \t]*\n\s*\[',
    ),
    "json": Format(
        "json_arrays.read",
        ("json",),
        signature=rf'(?:\[\s*\{{\s*|\{{[ \t]*\n\s*){_KEY}|\[\s*\[\s*(?:"|\d+\s*,)|\[\s*{_STRING}\s*,\s*"',
        hint=rf"\{{\s*{_KEY}",
    ),
    "fasttext": Format("plain.read_fasttext", signature="__label__", hint=".*__label__"),
    "csv": Format("delimited.read_csv", ("csv",)),
    "tsv": Format("delimited.read_tsv", ("tsv",), hint=r".*_!_.*(?:\n.*_!_|\Z)"),
    "excel": Format(
        "spreadsheets.read", ("xlsx", "xlsm", "xlsb", "xls", "ods"), (b"PK\3\4", b"\xd0\xcf\x11\xe0")
    ),
    "parquet": Format("parquet.read", ("parquet", "pq"), (b"PAR1\x15",)),
    "sogou": Format("sogou.read", signature=_PROLOGUE + r"(?:<\w+>\s*)?<doc>\s*<(?:url|docno)>"),
}
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}
_DATA_SUFFIXES = {"dat", *(suffix for suffix, name in BY_SUFFIX.items() if FORMATS[name].has_rows)}
_OTHER_SUFFIXES = (
    *(".css", ".js", ".py", ".sh", ".svg", ".gif", ".jpg", ".jpeg", ".png", ".webp", ".mp3", ".mp4"),
    *(".pdf", ".doc", ".docx", ".ppt", ".pptx", ".rtf", ".wps"),
)


def is_named_as_data(name: str) -> bool:
    return stem_and_suffix(name)[1] in _DATA_SUFFIXES


def is_named_as_other(name: str) -> bool:
    """Pictures, programs and documents that lie among the articles."""
    return name[-6:].lower().endswith(_OTHER_SUFFIXES)
