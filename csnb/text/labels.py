"""Check what callers hand in as labels, where a text may have several or none."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.errors import CsnbError
from csnb.text.inputs import as_list, check_label_count, check_one_kind, checked_label

LabelSet = tuple[Label, ...]
_SEVERAL = (list, tuple, set, frozenset, np.ndarray)


def are_lists(labels: list[Any]) -> bool:
    return any(issubclass(kind, _SEVERAL) for kind in set(map(type, labels)))


def listed_labels(labels: Iterable[Any]) -> list[Any]:
    if getattr(labels, "ndim", 1) == 2:
        raise CsnbError(
            "Expected labels, not a table. For several labels a text, give a list of names for each."
        )
    return as_list(labels, "labels")


def checked_label_sets(labels: Iterable[Any], count: int) -> list[LabelSet]:
    """Each text's distinct labels, in sorted order. It may be given one label, a list of them, or None."""
    listed = listed_labels(labels)
    check_label_count(len(listed), count)
    names: dict[str, LabelSet] = {}

    def checked(index: int, given: Any) -> LabelSet:
        if type(given) is str:
            return names.get(given) or names.setdefault(given, (checked_label(index, given),))
        several = given if isinstance(given, _SEVERAL) else () if given is None else (given,)
        distinct = {checked_label(index, label) for label in several}
        check_one_kind(distinct)
        return tuple(sorted(distinct))

    sets = list(map(checked, range(count), listed))
    check_one_kind(label for labels in set(sets) for label in labels)
    return sets
