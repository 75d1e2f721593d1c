"""Results as text, JSONL or CSV: one row a text, with the input's columns after the result's."""

import io
import json
from collections.abc import Callable, Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from csnb.aliases import StrPath
from csnb.bulk.cells import one_line_cells, spreadsheet_cells
from csnb.bulk.results import Results
from csnb.errors import CsnbError

ENDINGS = {"text": ".txt", "jsonl": ".jsonl", "csv": ".csv"}
NO_LABEL = "(none)"
_FORMATS_BY_ENDING = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv"}
_NOT_WRITTEN = (".xlsx", ".xls", ".zip", ".gz", ".bz2", ".xz")
_LINE_BREAKS_IN_JSON = "\x85\u2028\u2029"  # JSON leaves them bare, and many readers split at them


def format_of(output: StrPath | None) -> str:
    ending = Path(output or "").suffix.lower()
    if ending in _NOT_WRITTEN:
        raise CsnbError(f"{output}: csnb writes no {ending} files. Name a .csv, .jsonl or .txt file.")
    return _FORMATS_BY_ENDING.get(ending, "text")


def _column_names(fields: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(fields)))


def _carried_name(name: str, results: Collection[str], inputs: Collection[str]) -> str:
    """An input column named like a result, such as `label`, becomes `input_label`."""
    if name in results:
        while name in results or name in inputs:
            name = f"input_{name}"
    return name


def _result_columns(results: Results, cells: Callable[[list[Any]], list[str]], none: str) -> dict[str, Any]:
    columns = {}
    ranks = zip([results.labels, *results.ranked_labels[1:]], results.ranked_probabilities, strict=True)
    for rank, (labels, probabilities) in enumerate(ranks, 1):
        distinct = list(set(labels))
        shown = dict(zip(distinct, cells(distinct), strict=True)) | {None: none}
        suffix = f"_{rank}" if rank > 1 else ""
        columns[f"label{suffix}"] = map(shown.__getitem__, labels)
        columns[f"probability{suffix}"] = map("{:.4f}".format, probabilities)
    return columns


def text_lines(results: Results) -> bytes:
    columns = list(_result_columns(results, one_line_cells, NO_LABEL).values())
    for name in _column_names(results.fields):
        columns.append(one_line_cells([fields.get(name) for fields in results.fields]))
    return "\n".join([*map("\t".join, zip(*columns, strict=True)), ""]).encode("utf-8", "replace")


def _json_rows(results: Results) -> list[dict[str, Any]]:
    keys = ("label", "probability", "top") if len(results.ranked_labels) > 1 else ("label", "probability")
    carried = results.fields
    names = _column_names(carried)
    if any(key in names for key in keys):
        renamed = {name: _carried_name(name, keys, names) for name in names}
        carried = [{renamed[name]: value for name, value in fields.items()} for fields in carried]
    if "top" in keys:
        ranks = list(zip(results.ranked_labels, results.ranked_probabilities, strict=True))
        tops = (
            [
                {"label": labels[row], "probability": shares[row]}
                for labels, shares in ranks
                if labels[row] is not None
            ]
            for row in range(len(carried))
        )
        carried = [{"top": top, **fields} for top, fields in zip(tops, carried, strict=True)]
    rows = zip(results.labels, results.ranked_probabilities[0], carried, strict=True)
    return [{"label": label, "probability": probability, **fields} for label, probability, fields in rows]


def _json_lines(rows: list[dict[str, Any]]) -> bytes:
    import orjson

    try:
        # One call for all rows is far quicker. The count shows that no nested value looks like a seam.
        lines = orjson.dumps(rows)[1:-1].replace(b'},{"label":', b'}\n{"label":')
        if lines.count(b"\n") == len(rows) - 1:
            return lines + b"\n"
        return b"".join([orjson.dumps(row) + b"\n" for row in rows])
    except TypeError:  # a lone surrogate, or a whole number of over 64 bits
        if len(rows) == 1:
            return json.dumps(rows[0]).encode() + b"\n"
        return b"".join([_json_lines([row]) for row in rows])


def jsonl_lines(results: Results) -> bytes:
    lines = _json_lines(_json_rows(results))
    for char in _LINE_BREAKS_IN_JSON:
        lines = lines.replace(char.encode(), b"\\u%04x" % ord(char))
    return lines


def csv_lines(rows: Iterable[Iterable[str]]) -> bytes:
    import csv

    lines = io.StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue().encode("utf-8", "replace")


class CsvTable:
    """Its columns are those seen so far, since a later JSON row or file may bring new ones."""

    def __init__(self) -> None:
        self._results = ["label", "probability"]
        self._inputs: dict[str, None] = {}

    def names(self) -> list[str]:
        return self._results + [_carried_name(name, self._results, self._inputs) for name in self._inputs]

    def header(self) -> bytes:
        """Without the byte-order mark, Excel would not read the file as UTF-8."""
        return "\ufeff".encode() + csv_lines([spreadsheet_cells(self.names())])

    def lines(self, results: Results) -> bytes:
        columns = _result_columns(results, spreadsheet_cells, "")
        self._results = list(columns)
        self._inputs |= dict.fromkeys(_column_names(results.fields))
        carried = [
            spreadsheet_cells([fields.get(name) for fields in results.fields]) for name in self._inputs
        ]
        return csv_lines(zip(*columns.values(), *carried, strict=True))
