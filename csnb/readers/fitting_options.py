"""One set of options serves several files, and may be meant for only some of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.readers.batch import Batch
from csnb.readers.label_columns import LabelColumns
from csnb.readers.labels import NoLabel
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.reading import input_members, is_pipe, member_batches
from csnb.readers.sources.folders import Member
from csnb.readers.tables.sheets import is_sheet

_FILES_TRIED = 5  # a folder may start with a stray one


def _first_batches(path: StrPath, options: ReadOptions) -> Iterator[tuple[Batch, Member]]:
    with suppress(CsnbError, OSError):
        for member in islice(input_members(path, options), _FILES_TRIED):
            with suppress(CsnbError):
                yield from ((batch, member) for batch in islice(member_batches(member, options), 1))


def holds_sheets(path: StrPath) -> bool:
    """Whether it is a sheet from `csnb suggest` or `csnb audit`, or a folder of them."""
    found = [] if is_pipe(path) else [is_sheet(batch.columns) for batch, _ in _first_batches(path, DEFAULTS)]
    return bool(found) and all(found)


def _finds_labels(path: StrPath, options: ReadOptions) -> bool:
    return is_pipe(path) or any(
        not isinstance(LabelColumns(options).of(batch)[0], NoLabel)
        or (member.parts and not options.label_column)
        for batch, member in _first_batches(path, options)
    )


def options_for_each(paths: list[StrPath], options: ReadOptions) -> list[ReadOptions]:
    """A sheet needs none. Nor does a file that they do not fit get those of layout, if they fit another."""
    if len(paths) == 1 or options == DEFAULTS:
        return [options] * len(paths)
    own = {path: ReadOptions(label_separator=options.label_separator) for path in paths if holds_sheets(path)}
    fitting = {path: options for path in paths if path not in own and _finds_labels(path, options)}
    plain = replace(
        options, text_column=None, label_column=None, input_format=None, sheet=None, delimiter=None
    )
    return [(own | fitting).get(path, plain if fitting else options) for path in paths]
