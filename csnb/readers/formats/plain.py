"""Plain text: one text per file, one per line, or fastText's labelled lines."""

import re

from csnb.readers.batch import Batch, Batches, Origin
from csnb.readers.labels import NoLabel
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.sources.text_files import TextFile

_FASTTEXT_LABEL = r"__label__(\S*?),?(?:\s+(?:,\s+)?|$)"
_UNLABELLED_LINE = NoLabel(
    "lines without labels",
    "Write each line as label<TAB>text, or name what separates them with --delimiter, "
    "or keep the texts in a folder for each class.",
)
UNLABELLED_ARTICLE = NoLabel(
    "no label, as outside any class folder",
    "Keep the texts in a folder for each class. If each file is a class with one text per line, give "
    "--input-format lines; if its lines are label<TAB>text, give --input-format tsv.",
)


def article_batch(text: str, name: str, label: NoLabel = UNLABELLED_ARTICLE) -> Batch:
    names = (name,)
    return Batch([text], columns={"file": names}, labels=(label,), origin=Origin("", names))


def _lines_origin(file: TextFile, first: int, lines: list[str]) -> Origin:
    return Origin(f"{file.name}, line", range(first, first + len(lines)))


def read_article(file: TextFile, options: ReadOptions) -> Batches:
    text = file.preview(MAX_ROW_LENGTH + 1)
    if len(text) > MAX_ROW_LENGTH:
        raise row_too_long(file.name)
    yield article_batch(text, file.name)


def read_lines(file: TextFile, options: ReadOptions) -> Batches:
    for first, lines in file.line_batches():
        yield Batch(lines, labels=[_UNLABELLED_LINE] * len(lines), origin=_lines_origin(file, first, lines))


def read_fasttext(file: TextFile, options: ReadOptions) -> Batches:
    split = re.compile(_FASTTEXT_LABEL).split
    for first, lines in file.line_batches():
        rows = list(map(split, lines))
        texts = ["".join(parts[::2]).strip() for parts in rows]
        labels = [parts[1] if len(parts) == 3 else list(dict.fromkeys(parts[1::2])) for parts in rows]
        written = [label if isinstance(label, str) else " ".join(label) for label in labels]
        yield Batch(
            texts,
            columns={"label": written, "text": texts},
            labels=labels,
            origin=_lines_origin(file, first, lines),
        )
