"""Read texts without labels, saying which columns they come from."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from csnb import progress
from csnb.cli.tables import printable
from csnb.errors import CsnbError
from csnb.readers import Batch, ReadOptions, read_batches
from csnb.readers.fitting_options import holds_sheets
from csnb.readers.options import DEFAULTS


class ColumnNotices:
    """Says each choice of columns once, however many files share it."""

    def __init__(self) -> None:
        self._said: set[tuple[str, ...]] = {()}

    def say(self, path: object, columns: tuple[str, ...]) -> None:
        if columns not in self._said:
            self._said.add(columns)
            name = "standard input" if path == "-" else path
            chosen = f"column{'s' * (len(columns) > 1)} {', '.join(columns)}"
            progress.say(printable(f"{name}: reading the text from the {chosen}."))

    def watching(self, path: object, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self.say(path, batch.text_columns)
            yield batch


def _unlabelled_batches(path: str, options: ReadOptions) -> Iterator[Batch]:
    batches = read_batches(path, options)
    try:
        return chain(list(islice(batches, 1)), batches)
    except CsnbError as error:
        if path == "-" or Path(path).is_fifo():  # what a pipe gave is gone
            raise
        try:
            batches = read_batches(path, ReadOptions(encoding=options.encoding))
            return chain(list(islice(batches, 1)), batches)
        except CsnbError:
            raise error from None


def unlabelled_batches(paths: list[str], options: ReadOptions) -> Iterator[Batch]:
    """The options may be meant for the labelled data alone. A file that they do not fit is read without."""
    notices, options = ColumnNotices(), replace(options, label_column=None)
    for path in paths:
        own = DEFAULTS if options != DEFAULTS and holds_sheets(path) else options
        yield from notices.watching(path, _unlabelled_batches(path, own))


def unlabelled_texts(paths: list[str], options: ReadOptions) -> Iterator[str]:
    return chain.from_iterable(batch.texts for batch in unlabelled_batches(paths, options))
