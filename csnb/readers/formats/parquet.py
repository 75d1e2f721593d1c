"""Parquet, a batch of rows at a time, with each column's type kept."""

import json
from collections.abc import Iterator
from typing import Any

from csnb.errors import needs_extra
from csnb.readers.batch import Batch, Batches, Origin
from csnb.readers.formats.objects import as_texts
from csnb.readers.labels import NoLabel
from csnb.readers.limits import BATCH_CHARACTERS, BATCH_ROWS, MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.sources.folders import Member
from csnb.readers.sources.streams import Stream, naming_damage, seekable
from csnb.readers.tables.nested import check_text_paths, choose_keys, value_at

_BATCH_BYTES = 3 * BATCH_CHARACTERS
_BUFFER_BYTES = 2**20  # without a buffer, pyarrow loads a whole row group


def _record_batches(stream: Stream, member: Member) -> Iterator[Any]:
    with needs_extra("parquet"):
        from pyarrow.parquet import ParquetFile

    with naming_damage(member.name):
        file = ParquetFile(seekable(stream), buffer_size=_BUFFER_BYTES, pre_buffer=False)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        size = sum(group.total_byte_size for group in groups)
        member.allowance.spend(size)
        rows = min(max(_BATCH_BYTES * file.metadata.num_rows // max(size, 1), 1), BATCH_ROWS)
        yield from filter(len, file.iter_batches(rows, use_threads=False))


def _example(kind: Any) -> Any:
    """A value with the nesting of an Arrow type, for choosing columns as in JSON."""
    from pyarrow import types

    if types.is_struct(kind):
        return {field.name: _example(field.type) for field in kind}
    return [_example(kind.value_type)] if types.is_list(kind) or types.is_large_list(kind) else ""


def _values(rows: Any, path: str) -> list[Any]:
    names = rows.schema.names
    if path in names:
        return rows.column(names.index(path)).to_pylist()
    top = [name for name in names if path.startswith(f"{name}.")]
    return [value_at(row, path) for row in rows.select(top).to_pylist()]


def _class_names(schema: Any, column: str) -> dict[int, str | None]:
    """Hugging Face's datasets keep a ClassLabel's names beside the table, and write -1 for no label."""
    try:
        feature = json.loads(schema.metadata[b"huggingface"])["info"]["features"][column]
        return {-1: None, **dict(enumerate(feature.get("feature", feature)["names"]))}
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}


def _named(label: Any, names: dict[int, str | None]) -> Any:
    if isinstance(label, list):
        return [_named(part, names) for part in label]
    return names.get(label, label) if type(label) is int else label


def _labels(rows: Any, label: str | NoLabel, options: ReadOptions) -> list[Any]:
    if isinstance(label, NoLabel):
        return [label] * len(rows)
    names = _class_names(rows.schema, label)
    if names and options.label_names:  # the user's own names come first
        names = {-1: None}
    return [_named(value, names) for value in _values(rows, label)] if names else _values(rows, label)


def read(stream: Stream, member: Member, options: ReadOptions) -> Batches:
    first, keys = 1, None
    for rows in _record_batches(stream, member):
        example = {field.name: _example(field.type) for field in rows.schema}
        keys = keys or choose_keys(example, options, member.name)
        check_text_paths([example], keys.text, member.name)
        origin = Origin(f"{member.name}, row", range(first, first + len(rows)))
        with naming_damage(member.name):
            texts = as_texts([_values(rows, path) for path in keys.text], origin)
            labels = _labels(rows, keys.label, options)
        if max(map(len, texts)) > MAX_ROW_LENGTH:
            raise row_too_long(member.name)
        column = keys.label if isinstance(keys.label, str) else None
        yield Batch(
            texts, arrow=rows, labels=labels, origin=origin, text_columns=keys.text, label_column=column
        )
        first += len(rows)
