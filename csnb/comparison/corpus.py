"""The texts of one task. Each form of them is worked out once, on first use, and every split slices it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from csnb.aliases import BoolArray, FloatArray, IntArray, Label
from csnb.comparison.class_sets import Classes, as_classes, indicators
from csnb.comparison.timing import timed
from csnb.errors import CsnbError
from csnb.text.folding import fold
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter
from csnb.training.paper import words_of

Form = Literal["texts", "lines", "words", "characters"]


@dataclass(frozen=True)
class Counts:
    """The vocabulary is sorted, and holds test texts' terms too: a system keeps those it trained on."""

    matrix: csr_array
    vocabulary: np.ndarray

    def __getitem__(self, rows: IntArray) -> "Counts":
        return Counts(self.matrix[rows], self.vocabulary)


def _counted(texts: Iterable[str], **analysis: Any) -> Counts:
    vectorizer = CountVectorizer(dtype=np.int32, **analysis)
    try:
        matrix = vectorizer.fit_transform(texts)
    except ValueError:
        raise CsnbError("The texts hold no words. Check the text column and the stop words.") from None
    return Counts(csr_array(matrix), vectorizer.get_feature_names_out())


@dataclass(eq=False)
class Corpus:
    """Where texts have several labels, `sets` holds them, and `y` only groups the texts for splitting."""

    texts: np.ndarray
    y: IntArray
    labels: list[Label]
    segmenter: Segmenter
    workers: int | None
    sets: list[Classes] | None = None
    _forms: dict[Form, Any] = field(default_factory=dict)
    _seconds_a_character: dict[Form, FloatArray] = field(default_factory=lambda: {"texts": np.zeros(2)})

    @property
    def is_multi_label(self) -> bool:
        return self.sets is not None

    def classes_of(self, rows: IntArray) -> list[Classes]:
        return as_classes(self.y[rows].tolist()) if self.sets is None else [self.sets[row] for row in rows]

    def marks(self, rows: IntArray) -> BoolArray:
        """Of shape (rows, labels)."""
        return indicators(self.classes_of(rows), len(self.labels)).astype(bool).toarray()

    def class_sizes(self, rows: IntArray) -> list[int]:
        return indicators(self.classes_of(rows), len(self.labels)).sum(axis=0).astype(int).tolist()

    def lines(self) -> np.ndarray:
        """Each text's words, joined by spaces."""
        return self._once("lines", self._segmented)

    def words(self) -> Counts:
        lines = self.lines()
        return self._once("words", lambda: _counted(lines, analyzer=str.split))

    def characters(self) -> Counts:
        """Counts of single characters and pairs."""
        cleaned = (fold(blank_markup(text)) for text in self.texts)
        return self._once("characters", lambda: _counted(cleaned, analyzer="char", ngram_range=(1, 2)))

    def _segmented(self) -> np.ndarray:
        segmented = words_of(self.texts.tolist(), self.segmenter, self.workers)
        return np.array([" ".join(words) for words in segmented], object)

    def _once(self, form: Form, make: Callable[[], Any]) -> Any:
        if form not in self._forms:
            self.segmenter.words("预热")  # loading the dictionary is no cost of these texts
            self._forms[form], seconds = timed(make)
            self._seconds_a_character[form] = seconds / max(self.lengths.sum(), 1)
        return self._forms[form]

    def preparation_seconds(self, form: Form, rows: IntArray) -> FloatArray:
        """The share of `rows` in the (wall, CPU) time from raw text to `form`, which this works out."""
        if form != "texts":
            getattr(self, form)()
        earlier = self.preparation_seconds("lines", rows) if form == "words" else 0
        return earlier + self._seconds_a_character[form] * self.lengths[rows].sum()

    @cached_property
    def lengths(self) -> IntArray:
        return np.fromiter(map(len, self.texts), np.int64)

    @cached_property
    def fingerprint(self) -> str:
        digest = sha256(self.y.tobytes() + self.lengths.tobytes() + repr(self.sets).encode())
        for text in self.texts:
            digest.update(text.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()

    def of_rows(self, rows: IntArray) -> "Corpus":
        """Some of the texts, with the forms worked out so far. A single-label class with no text goes."""
        classes, y = np.unique(self.y[rows], return_inverse=True)
        labels = self.labels if self.is_multi_label else [self.labels[number] for number in classes]
        sets = self.classes_of(rows) if self.is_multi_label else None
        forms = {form: value[rows] for form, value in self._forms.items()}
        rates = dict(self._seconds_a_character)
        return Corpus(self.texts[rows], y, labels, self.segmenter, self.workers, sets, forms, rates)
