"""From what a row gives as its label to the label itself."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.cells import is_missing, trimmed

_WHOLE_NUMBER = r"(?:\d|-?(?![0０])\d{1,18})(?:\.0+)?"


class NoLabel(NamedTuple):
    """Stands where a label would. Only training minds, so readers note the cause and go on."""

    reason: str
    advice: str
    in_doubt: bool = False  # there may be a label, if only one knew which


def labels_in(given: Any, source: str) -> tuple[str, ...]:
    """The distinct labels in a cell or a JSON value, however many."""
    if given is None or isinstance(given, NoLabel):
        return ()
    if isinstance(given, str) and given.startswith('{"choices"'):  # Label Studio's CSV
        with suppress(ValueError):
            given = json.loads(given)
    if isinstance(given, dict):
        if "choices" not in given:
            raise CsnbError(
                f"{source}: expected a label, not {given!s:.80}. "
                "Give --label-column a path into it, such as label.name."
            )
        given = given["choices"]
    if isinstance(given, list):
        return tuple(dict.fromkeys(label for part in given for label in labels_in(part, source)))
    label = trimmed(given.decode("utf-8", "replace") if isinstance(given, bytes) else str(given))
    return () if is_missing(label) else (label,)


def one_label(given: Any, source: str) -> str | None:
    labels = labels_in(given, source)
    if len(labels) > 1:
        raise CsnbError(f"{source} has several labels: {', '.join(labels):.80}. Give each text one label.")
    return labels[0] if labels else None


def _as_number(label: str) -> int | None:
    return int(label.partition(".")[0]) if re.fullmatch(_WHOLE_NUMBER, label) else None


def named(label: str, names: dict[int, str], source: str) -> str:
    """The name that --label-names gives a numbered class."""
    number = int(label) if label.isdecimal() and len(label) < 19 else _as_number(label)
    if number is not None and number in names:
        return names[number]
    if label in names.values():
        return label
    raise CsnbError(
        f"{source}: the label {label:.40} is not in the --label-names file, which names {min(names)} to "
        f"{max(names)}. To count in another way, write a number and its name on each line."
    )


def typed(labels: Iterable[str]) -> dict[str, Any]:
    """Each as a whole number if all are, so that 3 in JSON, 3 in CSV and 3.0 from pandas are one label."""
    numbers = {label: _as_number(label) for label in labels}
    return {label: label for label in numbers} if None in numbers.values() else numbers
