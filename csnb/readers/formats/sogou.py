"""Sogou Labs' news dumps, SogouCS and SogouCA."""

import re
from collections.abc import Iterator

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Batches, Origin
from csnb.readers.labels import NoLabel
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.sources.text_files import TextFile
from csnb.readers.word_lists import read_host_labels

_LINE_BREAK = "\ue40c"
_TAGS = ("url", "docno", "contenttitle", "content")
_NO_MEANING = frozenset(("www", "com", "cn", "net", "org", "gov", "edu"))
_UNLISTED = NoLabel("host not in the --host-labels file", "Write a host and its label on each line.")


def _element(document: str, tag: str) -> str:
    """The dumps only look like XML: they hold bare & and <, and may have no root."""
    return document.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].replace(_LINE_BREAK, "\n").strip()


def _documents(file: TextFile) -> Iterator[list[str]]:
    unfinished = ""
    for block in file.blocks():
        *documents, unfinished = (unfinished + block).split("</doc>")
        if max(map(len, [*documents, unfinished])) > MAX_ROW_LENGTH:
            raise row_too_long(file.name)
        if documents:
            yield documents
    if "<doc>" in unfinished:
        raise CsnbError(f"{file.name} is cut short: its last <doc> has no </doc>. Mend it, or get it again.")


def _label(url: str, host_labels: dict[str, str] | None) -> str | NoLabel | None:
    host, _, path = re.sub(r"^\w+://", "", url.lower()).partition("/")
    names = host.partition(":")[0].split(".")
    if host_labels is None:  # the channel: the name before the site's own
        return next(iter([name for name in names if name not in _NO_MEANING][-2:]), None)
    folders = path.split("/", 4)[:4]
    addresses = ["/".join([host, *folders[:depth]]) for depth in range(len(folders), 0, -1)]
    addresses += [".".join(names[start:]) for start in range(max(len(names) - 8, 0), len(names))]
    return next((host_labels[address] for address in addresses if address in host_labels), _UNLISTED)


def read(file: TextFile, options: ReadOptions) -> Batches:
    host_labels = read_host_labels(options.host_labels) if options.host_labels else None
    place, first = f"{file.name}, record", 1
    for documents in _documents(file):
        for number, document in enumerate(documents, first):
            if document.count("<doc>") > 1:
                raise CsnbError(f"{place} {number} has no </doc>. Mend the file, or get it again.")
        urls, _, titles, bodies = cells = [
            [_element(document, tag) for document in documents] for tag in _TAGS
        ]
        yield Batch(
            [f"{title}\n{body}".strip() for title, body in zip(titles, bodies, strict=True)],
            columns=dict(zip(_TAGS, cells, strict=True)),
            labels=[_label(url, host_labels) for url in urls],
            origin=Origin(place, range(first, first + len(documents))),
            text_columns=("contenttitle", "content"),
            label_column="url",
        )
        first += len(documents)
