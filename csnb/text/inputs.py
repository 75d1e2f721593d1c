"""Check what callers hand in as texts and labels."""

from collections.abc import Iterable, Mapping
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.errors import CsnbError

MAX_TEXT_LENGTH = 10_000_000


def as_list(values: Any, name: str) -> list[Any]:
    if type(values) is list:
        return values
    if isinstance(values, str | bytes | PathLike):
        raise CsnbError(f"Expected a list of {name}, not a single string. Put it in a list: [text].")
    if getattr(values, "ndim", 1) != 1:
        raise CsnbError(f"Expected one column of {name}, not a table of shape {values.shape}. Pick a column.")
    if not isinstance(values, Iterable) or isinstance(values, Mapping):
        raise CsnbError(f"Expected a list of {name}, not {type(values).__name__}.")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def checked_texts(texts: Iterable[str]) -> list[str]:
    """Lists, arrays, pandas columns and generators all become a list of strings."""
    listed = as_list(texts, "texts")
    try:
        longest = max(map(str.__len__, listed), default=0)
    except TypeError:
        index, value = next(item for item in enumerate(listed) if not isinstance(item[1], str))
        raise CsnbError(
            f"Text {index} is {value!r:.40}, not a string. Drop or fill missing values (NaN, None) first."
        ) from None
    if longest > MAX_TEXT_LENGTH:
        raise CsnbError(f"A text has {longest:,} characters; the limit is {MAX_TEXT_LENGTH:,}. Split it.")
    return listed


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise CsnbError(f"Expected one text, as a string, not {type(text).__name__}.")
    return checked_texts([text])[0]


def checked_label(index: int, label: Any) -> Label:
    if isinstance(label, np.generic):
        label = label.item()
    if isinstance(label, str) and (trimmed := label.strip().strip("\ufeff\u200b\0").strip()):
        return trimmed.encode("utf-8", "replace").decode()
    if isinstance(label, int):
        return label
    if isinstance(label, Real) and float(label).is_integer():
        return int(float(label))
    raise CsnbError(f"Label {index} is {label!r:.40}. Labels are names or whole numbers, and none is empty.")


def check_label_count(labels: int, texts: int) -> None:
    if labels != texts:
        raise CsnbError(f"There are {texts:,} texts and {labels:,} labels. Give one label a text.")


def check_one_kind(labels: Iterable[Label]) -> None:
    if len({isinstance(label, str) for label in labels}) > 1:
        raise CsnbError("Some labels are strings and some are numbers. Use one kind.")


def checked_labels(labels: Iterable[Any], count: int) -> list[Label]:
    """Trimmed strings or plain integers, one for each of `count` texts."""
    checked = [checked_label(*item) for item in enumerate(as_list(labels, "labels"))]
    check_label_count(len(checked), count)
    check_one_kind(checked)
    return checked
