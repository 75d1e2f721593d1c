"""Sogou Labs' news dumps, SogouCS and SogouCA."""

import re
from collections.abc import Iterator

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, NoLabel, Record, in_batches
from csnb.readers.text_files import TextFile
from csnb.readers.word_lists import read_host_labels

_LINE_BREAK = "\ue40c"
_NO_MEANING = frozenset(("www", "com", "cn", "net", "org", "gov", "edu"))
_UNLISTED = NoLabel("host not in the --host-labels file", "Write a host and its label on each line.")


def _element(document: str, tag: str) -> str:
    """The dumps only look like XML: they hold bare & and <, and may have no root."""
    return document.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].replace(_LINE_BREAK, "\n").strip()


def _documents(file: TextFile) -> Iterator[str]:
    unfinished = ""
    for block in file.blocks():
        *documents, unfinished = (unfinished + block).split("</doc>")
        yield from documents
        if len(unfinished) > MAX_ROW_LENGTH:
            raise row_too_long(file.name)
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


def _records(file: TextFile, options: ReadOptions) -> Iterator[Record]:
    host_labels = read_host_labels(options.host_labels) if options.host_labels else None
    place = f"{file.name}, record"
    for number, document in enumerate(_documents(file), 1):
        if document.count("<doc>") > 1:
            raise CsnbError(f"{place} {number} has no </doc>. Mend the file, or get it again.")
        fields = {tag: _element(document, tag) for tag in ("url", "docno", "contenttitle", "content")}
        text = f"{fields['contenttitle']}\n{fields['content']}".strip()
        yield Record(text, _label(fields["url"], host_labels), fields, place, number)


def sogou_batches(file: TextFile, options: ReadOptions) -> Batches:
    return in_batches(_records(file, options))
