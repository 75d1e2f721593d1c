"""What to compare, and by which protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from csnb.aliases import Label
from csnb.comparison.systems import DEFAULT_SYSTEMS, SYSTEMS
from csnb.errors import CsnbError
from csnb.semantics.keywords import SELECTORS, check_selector

DEFAULT_RUNS = {"splits": 5, "paper": 50, "kfold": 1, "curve": 3, "sweep": 3}
MOST_RUNS = 1000


def _check_count(name: str, value: object, fewest: int, most: float = float("inf")) -> None:
    if not isinstance(value, Integral) or not fewest <= int(value) <= most:
        bounds = f"{fewest} or more" if most == float("inf") else f"from {fewest} to {most:,}"
        raise CsnbError(f"{name} must be a whole number, {bounds}, not {value!r}.")


@dataclass(frozen=True)
class Plan:
    protocol: str = "splits"
    systems: Sequence[str] = DEFAULT_SYSTEMS
    classes: Sequence[Label] | None = None
    runs: int | None = None
    folds: int = 5
    sizes: Sequence[int] = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
    selectors: Sequence[str] = SELECTORS
    feature_counts: Sequence[int] = (200, 1000, 5000)

    def __post_init__(self) -> None:
        if self.protocol not in DEFAULT_RUNS:
            raise CsnbError(f"Unknown protocol {self.protocol!r}. Choose from {', '.join(DEFAULT_RUNS)}.")
        for name in ("systems", "classes", "sizes", "selectors", "feature_counts"):
            values = getattr(self, name)
            if isinstance(values, str | int) or (values is not None and len(values) == 0):
                raise CsnbError(f"{name} must be a list of one value or more, not {values!r}.")
        if unknown := [name for name in self.systems if name not in SYSTEMS]:
            raise CsnbError(f"Unknown system {unknown[0]!r}. Choose from {', '.join(SYSTEMS)}.")
        for selector in self.selectors:
            check_selector(selector)
        for count in (*self.sizes, *self.feature_counts):
            _check_count("A size or a number of features", count, 1)
        _check_count("folds", self.folds, 2, MOST_RUNS)
        if self.runs is not None:
            _check_count("runs", self.runs, 1, MOST_RUNS)

    def run_count(self, test_is_given: bool) -> int:
        return self.runs or (1 if test_is_given and self.protocol != "curve" else DEFAULT_RUNS[self.protocol])
