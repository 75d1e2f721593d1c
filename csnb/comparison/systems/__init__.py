"""The classifiers that can be compared, by name."""

from csnb.comparison.systems.classic import CLASSIC
from csnb.comparison.systems.fast_text import FASTTEXT
from csnb.comparison.systems.mean_vectors import SVM_VECTORS
from csnb.comparison.systems.ours import OURS

SYSTEMS = {**OURS, "fasttext": FASTTEXT, **CLASSIC, "svm-vectors": SVM_VECTORS}
DEFAULT_SYSTEMS = ("csnb", "csnb-paper", "nb", "nb-keywords", "fasttext", "svm-chars")
