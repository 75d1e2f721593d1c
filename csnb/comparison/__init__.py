"""Fair comparisons of csnb with fastText and the classic classifiers."""

from csnb.comparison.protocols import compare
from csnb.comparison.results import Comparison

__all__ = ["Comparison", "compare"]
