"""Parquet, in which each column keeps its type.

A file has one schema, yet a later JSON row or input file may add a column or widen a type. Then a new
part begins, and the parts are merged at the end.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from shutil import copyfileobj
from typing import Any

import numpy as np

from csnb.bulk.cells import as_text, exact_float
from csnb.bulk.rows import Column, Layout, Output, Rows
from csnb.errors import needs_extra

with needs_extra("parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_GROUP_BYTES = 32 << 20
_PLAIN_KINDS: tuple[set[type], ...] = ({str}, {int}, {bool}, {float}, set())


def _strings(values: Iterable[Any]) -> Any:
    cells = [None if value is None else as_text(value).encode("utf-8", "replace") for value in values]
    return pa.array(cells, pa.string())


def _array(values: Column) -> Any:
    """Values that no one type holds exactly, such as objects or numbers mixed with text, become text."""
    if isinstance(values, pa.Array | np.ndarray):
        return pa.array(values)
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {list}:
        kinds = {type(item) for value in values for item in value or ()}
        if kinds not in _PLAIN_KINDS:
            return _strings(values)
    if kinds in _PLAIN_KINDS:
        try:
            return pa.array(values)
        except (OverflowError, UnicodeError):
            return _strings(values)
    numbers = list(map(exact_float, values))
    return pa.array(numbers) if numbers.count(None) == values.count(None) else _strings(values)


def _fits_a_float(array: Any) -> bool:
    if not pa.types.is_integer(array.type):
        return not pa.types.is_decimal(array.type)
    try:
        array.cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


class _Schema:
    """The narrowest types that hold all the values so far."""

    def __init__(self) -> None:
        self._types: list[Any] = []
        self._not_floats: set[int] = set()

    def widen(self, arrays: list[Any]) -> list[Any]:
        self._types += [pa.null()] * (len(arrays) - len(self._types))
        for number, (array, known) in enumerate(zip(arrays, self._types, strict=True)):
            if not _fits_a_float(array):
                self._not_floats.add(number)
            if array.type != known:
                self._types[number] = self._common(known, array.type, number in self._not_floats)
        return self._types

    @staticmethod
    def _common(one: Any, other: Any, is_no_float: bool) -> Any:
        schemas = [pa.schema([("", kind)]) for kind in (one, other)]
        try:
            common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
        except pa.ArrowException:
            return pa.string()
        return pa.string() if is_no_float and pa.types.is_floating(common) else common


def _converted(array: Any, kind: Any) -> Any:
    if array.type == kind:
        return array
    if pa.types.is_null(array.type):
        return pa.nulls(len(array), kind)
    return _strings(array.to_pylist()) if pa.types.is_string(kind) else array.cast(kind)


def _conformed(arrays: list[Any], schema: Any) -> Any:
    arrays = arrays + [pa.nulls(len(arrays[0]))] * (len(schema) - len(arrays))
    return pa.record_batch(list(map(_converted, arrays, schema.types)), schema=schema)


def _record_batches(batches: Iterable[Rows]) -> Iterator[Any]:
    layout, types = Layout(), _Schema()
    for own, given in batches:
        arrow, metadata = given.arrow, None
        columns = (
            given.columns if arrow is None else dict(zip(arrow.schema.names, arrow.columns, strict=True))
        )
        arrays = list(map(_array, layout.arrange(own, columns)))
        names = [name.encode("utf-8", "replace").decode() for name in layout.names()]
        if arrow is not None and names[len(own) :] == arrow.schema.names and arrow.schema.pandas_metadata:
            metadata = {b"pandas": arrow.schema.metadata[b"pandas"]}  # it has pandas' own types, by name
        yield _conformed(arrays, pa.schema(zip(names, types.widen(arrays), strict=True), metadata))


def _write_part(batches: Iterable[Any], path: Path, schema: Any) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _merged(parts: list[Path], schema: Any) -> Iterator[Any]:
    for part in parts:
        with part.open("rb") as file:
            yield from (
                _conformed(batch.columns, schema) for batch in pq.ParquetFile(file).iter_batches(4096)
            )
        part.unlink()


def write(batches: Iterable[Rows], output: Output) -> None:
    with output.scratch_folder() as folder:
        parts: list[Path] = []
        for schema, run in groupby(_record_batches(batches), lambda batch: batch.schema):
            parts.append(folder / str(len(parts)))
            _write_part(run, parts[-1], schema)
        whole = parts[0] if len(parts) == 1 else folder / "whole"
        if len(parts) > 1:
            _write_part(_merged(parts, schema), whole, schema)
        with whole.open("rb") as finished:
            copyfileobj(finished, output.stream)
