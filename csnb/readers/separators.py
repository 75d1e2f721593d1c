"""Whether a label such as 体育,教育 is several labels. All the labels together decide, never one alone."""

import re
from collections import Counter
from collections.abc import Iterator

from csnb.readers.cells import trimmed
from csnb.readers.options import NO_SEPARATOR
from csnb.text.levels import lineage

_LONE_HASH = "(?<!#)#(?!#)"  # doccano's; two of them mark a level
# Names seldom hold these, so it is enough that the parts also occur in other labels.
_LIST_MARKS = (r"\|+", "[,，]", "[;；]", "、", "[\t\n]")
# Names often hold these (Sci/Tech, very good), so the parts must also occur alone.
_NAME_MARKS = (r"\s+", "/", _LONE_HASH, r"\+", "&")
_PLAIN_SHARE = 0.75  # of the parts; paths such as 体育,足球,英超 stay below it, as their last part is new

Parts = dict[str, tuple[str, ...]]


def _parts(label: str, mark: str) -> tuple[str, ...]:
    return tuple(filter(None, map(trimmed, re.split(mark, label)))) or (label,)


def _compounds(labels: Counter[str], mark: str) -> Parts:
    return {label: parts for label in labels if (parts := _parts(label, mark)) != (label,)}


def _recurring(labels: Counter[str], compounds: Parts) -> Iterator[str]:
    """The parts that occur in several labels, or beside their own parent."""
    seen = Counter(part for label in labels for part in set(compounds.get(label, [label])))
    yield from (part for part, count in seen.items() if count > 1)
    for parts in compounds.values():
        for *parents, child in map(lineage, parts):
            if parents and parents[-1] in parts:
                yield from map(str, [*parents, child])


def _share(known: set[str], compounds: Parts, labels: Counter[str]) -> float:
    found = sum(labels[label] * sum(part in known for part in parts) for label, parts in compounds.items())
    return found / max(sum(labels[label] * len(parts) for label, parts in compounds.items()), 1)


class Separators:
    """`parts` has the labels that were split. `remarks` say what was done, and `doubts` what may be wrong."""

    def __init__(self, labels: Counter[str], separator: str | None, names_elsewhere: set[str]) -> None:
        self.parts: Parts = {}
        self.remarks: list[str] = []
        self.doubts: list[str] = []
        self._labels, self._elsewhere = labels.copy(), names_elsewhere
        if separator is None:
            for mark in _LIST_MARKS + _NAME_MARKS:
                self._try(mark)
        elif separator != NO_SEPARATOR:
            mark = {"#": _LONE_HASH, " ": r"\s+"}.get(separator, re.escape(separator))
            self.parts = _compounds(labels, mark)

    def _try(self, mark: str) -> None:
        labels, compounds = self._labels, _compounds(self._labels, mark)
        if mark in _LIST_MARKS:
            known = self._elsewhere.union(_recurring(labels, compounds) if compounds else ())
        else:
            known = self._elsewhere.union(labels)
            compounds = {label: parts for label, parts in compounds.items() if not known.isdisjoint(parts)}
        if not compounds:
            return
        share, example = _share(known, compounds, labels), max(compounds, key=labels.__getitem__)
        shown = re.findall(mark, example)[0]
        if share > _PLAIN_SHARE:
            self._split(compounds)
            self.remarks.append(
                f"Split labels such as {example:.60} at {shown!r}. "
                f"To keep them whole, give --label-separator {NO_SEPARATOR}."
            )
        else:
            (self.doubts if share and mark in _LIST_MARKS else self.remarks).append(
                f"Kept labels such as {example:.60} whole. "
                f"If they are several, give --label-separator {shown!r}."
            )

    def _split(self, compounds: Parts) -> None:
        earlier = {
            label: tuple(piece for part in parts for piece in compounds.get(part, [part]))
            for label, parts in self.parts.items()
        }
        self.parts = compounds | earlier
        for label, parts in compounds.items():
            self._labels.update(dict.fromkeys(parts, self._labels.pop(label)))
