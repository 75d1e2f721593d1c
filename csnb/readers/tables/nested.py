"""Columns in nested JSON: dotted paths, and the exports of Label Studio and doccano."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.labels import NoLabel
from csnb.readers.options import ReadOptions
from csnb.readers.tables.columns import choose_columns, is_column_name, label_column, listed, split_names

_DEEPEST = 8
_ANNOTATIONS = ("annotations", "completions")  # Label Studio's "predictions" are a model's
_CHOICES = ".result.value.choices"
_DISAGREEMENT = NoLabel("its annotations disagree", "Leave one annotation for each text.")


class Keys(NamedTuple):
    """An object's own keys, or dotted paths into it."""

    text: tuple[str, ...]
    label: str | NoLabel


def _reached(value: Any, steps: list[str]) -> Iterator[Any]:
    if not steps:
        yield value
    elif isinstance(value, dict):
        # A key may hold dots itself. An annotator who skips a task in Label Studio cancels it.
        for end in range(1, len(steps) + 1):
            if (key := ".".join(steps[:end])) in value and not value.get("was_cancelled"):
                yield from _reached(value[key], steps[end:])
    elif isinstance(value, list) and steps[0].isdecimal():
        yield from _reached(value[int(steps[0])], steps[1:]) if int(steps[0]) < len(value) else ()
    elif isinstance(value, list):
        for item in value:
            yield from _reached(item, steps)


def _agreed_choices(annotations: list[Any]) -> Any:
    """Two people who each chose a label did not give the text two."""
    steps = _CHOICES.split(".")[1:]
    chosen = ([value for value in _reached(one, steps) if isinstance(value, list)] for one in annotations)
    answers = list(filter(None, chosen))
    if len({frozenset(map(str, chain.from_iterable(answer))) for answer in answers}) > 1:
        return _DISAGREEMENT
    return answers[0] if answers else None


def value_at(row: dict[str, Any], path: str) -> Any:
    """A path goes into every item of a list, or into the one that a number from 0 picks."""
    if path in row:
        return row[path]
    steps = path.split(".")
    if path == steps[0] + _CHOICES and isinstance(row.get(steps[0]), list):
        return _agreed_choices(row[steps[0]])
    if row.get(steps[0]) == [] and steps[0] not in _ANNOTATIONS:  # no events; no annotations is no label yet
        return []
    found = [value for value in _reached(row, steps) if value is not None]
    return found[0] if len(found) == 1 else found or None


def _paths(value: Any, above: str, depth: int) -> Iterator[str]:
    if isinstance(value, list) and value and isinstance(value[0], dict) and depth:
        yield from _paths(value[0], above, depth - 1)
    elif isinstance(value, dict) and value and depth:
        for key, inner in value.items():
            yield from _paths(inner, f"{above}.{key}", depth - 1)
    else:
        yield above


def _all_paths(row: dict[str, Any]) -> list[str]:
    return [path for key in row for path in _paths(row[key], key, _DEEPEST)]


def check_text_paths(rows: list[dict[str, Any]], paths: Iterable[str], where: str) -> None:
    """A mistyped path would make every text empty."""
    for path in paths:
        if not any(path in row or list(_reached(row, path.split("."))) for row in rows):
            raise CsnbError(
                f"{where}: no column {path} among {listed(_all_paths(rows[0]))}. Correct --text-column."
            )


def _wanted_paths(options: ReadOptions) -> list[str]:
    wanted = split_names(f"{options.text_column or ''},{options.label_column or ''}")
    return [path for path in wanted if "." in path]


def _data_columns(row: dict[str, Any], options: ReadOptions) -> dict[str, str]:
    """Label Studio keeps a task's own columns under "data", and doccano 1.3 its text."""
    data = row.get("data")
    own = [key for key in row if isinstance(row[key], str) and is_column_name(key, options)]
    if options.text_column or {"text", "content"} & set(own):
        return {}
    if isinstance(data, str):
        return {"data": "text"} if set(own) <= {"label"} else {}
    if isinstance(data, dict) and set(own) <= {"label", "input_label"}:
        return {f"data.{key}": key if len(data) > 1 else "text" for key in data}
    return {}


def choose_keys(row: dict[str, Any], options: ReadOptions, where: str) -> Keys:
    """Nested paths have no known names, but a message lists them for the user to choose from."""
    wanted = [path for path in _wanted_paths(options) if any(path.startswith(f"{key}.") for key in row)]
    aliases = _data_columns(row, options)
    paths = list(dict.fromkeys([*row, *aliases, *wanted, *_all_paths(row)]))
    names = [path if path in wanted else aliases.get(path, path) for path in paths]
    text, label = choose_columns(names, options, where)
    texts = tuple(paths[index] for index in text)
    if options.text_column is None:  # an article's list of comments is no body
        texts = tuple(path for path in texts if list(_paths(row.get(path), path, 2)) == [path]) or texts
    annotations = next((key for key in _ANNOTATIONS if key in row), None)
    if annotations and isinstance(row.get("data"), dict) and options.label_column is None:
        return Keys(texts, annotations + _CHOICES)
    return Keys(texts, label if isinstance(label, NoLabel) else paths[label])


def label_only(row: dict[str, Any], options: ReadOptions) -> Keys:
    names = [*row, *_wanted_paths(options)]
    label = label_column(names, options)
    return Keys((), label if isinstance(label, NoLabel) else names[label])
