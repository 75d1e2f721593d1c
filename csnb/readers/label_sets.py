"""From what rows give to their sets of labels. What a cell means may depend on all the others."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from csnb.readers.label_columns import Cells, OwnLabel
from csnb.readers.labels import Given, Listed, NoLabel, as_flag
from csnb.readers.reasons import NO_LABEL
from csnb.readers.separators import Separators
from csnb.text.levels import LEVEL_MARK

LabelSet = tuple[str, ...]  # empty for an off-topic text

_NO_LABEL = NoLabel(NO_LABEL, "Give each text one.")
_NO_PARENT = NoLabel("a level with no label above it", "Fill in every level from the top.")
_UNPAIRED = NoLabel(
    "a row has several labels in two levels, and no way to pair them",
    "Write them in one column, as 体育##足球,财经##股票.",
    in_doubt=True,
)


def whole_labels(given: Iterable[OwnLabel]) -> Iterator[str]:
    for own in given:
        if isinstance(own, Cells | Listed):
            yield from whole_labels(own.cells if isinstance(own, Cells) else own.labels)
        elif isinstance(own, str):
            yield own


def _are_one_hot_lists(given: Counter[OwnLabel]) -> bool:
    """Lists such as [0, 1, 0], all of one length."""
    lists = [own.labels for own in given if isinstance(own, Listed) and own.labels]
    lengths = set(map(len, lists))
    return len(lengths) == 1 and min(lengths) > 1 and all(None not in map(as_flag, flags) for flags in lists)


def _children(parents: LabelSet, names: LabelSet) -> LabelSet:
    return tuple(
        name if name.startswith(parent + LEVEL_MARK) else parent + LEVEL_MARK + name
        for parent, name in zip(parents * len(names) if len(parents) == 1 else parents, names, strict=True)
    )


def _joined_levels(levels: list[LabelSet]) -> LabelSet | NoLabel:
    filled = list(takewhile(bool, levels))
    if any(levels[len(filled) :]):
        return _NO_PARENT
    labels = filled[0]
    for names in filled[1:]:
        if len(labels) not in (1, len(names)):
            return _UNPAIRED
        labels = _children(labels, names)
    return labels


class LabelSets:
    """Made from how many rows give each value."""

    def __init__(self, given: Counter[OwnLabel], separator: str | None, names_elsewhere: set[str]) -> None:
        strings: Counter[str] = Counter()
        for own, rows in given.items():
            for cell in own.cells if isinstance(own, Cells) else [own]:
                # A program that wrote a list has separated the labels already.
                labels = cell.labels if isinstance(cell, Listed) and separator else [cell]
                strings.update({label: rows for label in labels if isinstance(label, str)})
        separators = Separators(strings, separator, names_elsewhere)
        self.remarks, self.doubts = separators.remarks, separators.doubts
        self._parts, self._splits_lists = separators.parts, bool(separator)
        self._has_one_hot_lists = _are_one_hot_lists(given)
        if self._has_one_hot_lists:
            self.remarks.append("Read each list of 0 and 1 as the places of its ones, counted from 0.")
        self._has_levels = self._are_levels(given)

    def _are_levels(self, given: Counter[OwnLabel]) -> bool:
        """Columns such as 标签1 and 标签2 share most of their names, and levels share few."""
        rows = [list(map(self._in_cell, own.cells)) for own in given if isinstance(own, Cells)]
        tops = {label for top, *_ in rows for label in top}
        below = {label for top, *rest in rows for cell in rest for label in cell if label not in top}
        are_levels = len(below & tops) <= len(below) / 2
        if rows:
            self.remarks.append(f"Read the label columns as {'levels' if are_levels else 'several labels'}.")
        return are_levels

    def _in_cell(self, cell: Given) -> LabelSet:
        if not isinstance(cell, Listed):
            return () if cell is None else self._parts.get(cell, (cell,))
        if self._has_one_hot_lists:
            return tuple(str(place) for place, flag in enumerate(cell.labels) if as_flag(flag))
        return sum(map(self._in_cell, cell.labels), ()) if self._splits_lists else cell.labels

    def of(self, own: OwnLabel) -> LabelSet | NoLabel:
        if isinstance(own, NoLabel):
            return own
        cells = own.cells if isinstance(own, Cells) else (own,)
        if all(cell is None for cell in cells):
            return _NO_LABEL
        levels = list(map(self._in_cell, cells))
        labels = _joined_levels(levels) if self._has_levels and any(levels) else sum(levels, ())
        return labels if isinstance(labels, NoLabel) else tuple(dict.fromkeys(labels))
