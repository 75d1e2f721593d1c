"""What a comparison finds. Scores run from 0 to 1."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from csnb.aliases import Label

_IF_SET = {"written": lambda value: value is not None}
_NEVER = {"written": lambda _: False}


@dataclass(frozen=True, eq=False)
class Record(dict[str, Any]):
    """A record is also its own object in results.json, so `spread.mean` is `spread["mean"]`."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if not each.metadata or each.metadata["written"](value):
                self[each.name] = value


@dataclass(frozen=True, eq=False)
class Spread(Record):
    mean: float
    std: float
    runs: list[float]

    @classmethod
    def of(cls, values: Iterable[float]) -> Self:
        runs = [float(value) for value in values]
        return cls(float(np.mean(runs)), float(np.std(runs, ddof=len(runs) > 1)), runs)


@dataclass(frozen=True, eq=False)
class Estimate(Record):
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float
    method: str


@dataclass(frozen=True, eq=False)
class ByClock(Record):
    wall: float
    cpu: float


@dataclass(frozen=True, eq=False)
class ClassFigures(Record):
    precision: Spread
    recall: Spread
    f1: Spread


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored(Record):
    macro_f1: Spread
    micro_f1: Spread | None = field(default=None, metadata=_IF_SET)  # only where texts have several labels

    @property
    def f1(self) -> Spread:
        """The score that systems are ranked by."""
        return self.micro_f1 or self.macro_f1


@dataclass(frozen=True, eq=False, kw_only=True)
class PointFigures(Scored):
    interval: Estimate | None = field(default=None, metadata=_IF_SET)  # of `f1`, on a curve


@dataclass(frozen=True, eq=False, kw_only=True)
class SystemFigures(Scored):
    description: str
    macro_precision: Spread
    macro_recall: Spread
    accuracy: Spread
    classes: dict[str, ClassFigures]
    confusion: list[list[int]] | None
    calibration_error: Spread | None
    difference: Estimate | None  # its `f1` minus csnb's
    training_seconds: ByClock
    tuning_seconds: ByClock
    characters_per_second: ByClock
    model_bytes: int
    tuned: list[dict[str, Any]]


@dataclass(frozen=True)
class Lead:
    """The best system, and its gap to the second, if there is one."""

    winner: str
    score: float
    runner_up: str | None = None
    gap: Estimate | None = None


@dataclass(frozen=True, eq=False)
class CurvePoint(Record):
    texts_a_class: int  # the most that a class gave
    train_texts: list[int]  # what each class gave
    train_total: int
    systems: dict[str, PointFigures]
    lead: Lead = field(metadata=_NEVER)


@dataclass(frozen=True, eq=False)
class SweepPoint(Record):
    selector: str
    features: int
    systems: dict[str, PointFigures]


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment(Record):
    protocol: str
    labels: list[Label]
    runs: int
    train_texts: list[int]  # for each label, in the first run
    test_texts: list[int]
    train_total: int = field(metadata=_NEVER)  # less than the sum, where texts have several labels
    test_total: int = field(metadata=_NEVER)
    repeats_dropped: int
    settings: dict[str, Any]
    systems: dict[str, SystemFigures]
    lead: Lead = field(metadata=_NEVER)
    curve: list[CurvePoint] | None = field(default=None, metadata=_IF_SET)
    sweep: list[SweepPoint] | None = field(default=None, metadata=_IF_SET)
    notes: list[str]

    @property
    def is_multi_label(self) -> bool:
        return any(figures.micro_f1 for figures in self.systems.values())

    @property
    def measure(self) -> str:
        """What `f1` is called."""
        return "micro-F1" if self.is_multi_label else "macro-F1"


@dataclass(frozen=True, eq=False)
class ScreenedPair(Record):
    labels: list[Label]
    macro_f1: float


@dataclass(frozen=True, eq=False)
class PairStudy(Record):
    protocol: str
    screening: list[ScreenedPair]
    pairs: dict[str, Experiment]
