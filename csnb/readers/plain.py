"""Plain text: a text a file, a text a line, or fastText's labelled lines."""

import re

from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, NoLabel, Record
from csnb.readers.text_files import TextFile

_FASTTEXT_LABEL = r"__label__(\S*?),?(?:\s+(?:,\s+)?|$)"
_UNLABELLED_LINE = NoLabel(
    "lines without labels", "Write each line as label<TAB>text, or keep the texts in a folder for each class."
)
UNLABELLED_ARTICLE = NoLabel(
    "no label, as outside any class folder",
    "Keep the texts in a folder for each class. If each file is a class with a text a line, give "
    "--input-format lines; if its lines are label<TAB>text, give --input-format tsv.",
)


def article_batches(file: TextFile, options: ReadOptions) -> Batches:
    text = file.preview(MAX_ROW_LENGTH + 1)
    if len(text) > MAX_ROW_LENGTH:
        raise row_too_long(file.name)
    yield [Record(text, UNLABELLED_ARTICLE, {"file": file.name}, file.name)]


def lines_batches(file: TextFile, options: ReadOptions) -> Batches:
    place = f"{file.name}, line"
    for first, lines in file.line_batches():
        yield [
            Record(line, _UNLABELLED_LINE, {"text": line}, place, number)
            for number, line in enumerate(lines, first)
        ]


def _fasttext_record(line: str, place: str, number: int) -> Record:
    parts = re.split(_FASTTEXT_LABEL, line)
    labels = list(dict.fromkeys(parts[1::2]))
    text = "".join(parts[::2]).strip()
    return Record(text, labels, {"label": " ".join(labels), "text": text}, place, number)


def fasttext_batches(file: TextFile, options: ReadOptions) -> Batches:
    place = f"{file.name}, line"
    for first, lines in file.line_batches():
        yield [_fasttext_record(line, place, number) for number, line in enumerate(lines, first)]
