"""One path of labelled data: surveyed, then labelled, and then read as often as needed."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from math import inf
from pathlib import Path
from typing import Any

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.readers.batch import Origin
from csnb.readers.label_sets import whole_labels
from csnb.readers.labelling import Labelling, Labels, set_counts
from csnb.readers.options import ReadOptions
from csnb.readers.reading import STANDARD_INPUT, input_members, is_pipe, member_batches
from csnb.readers.reasons import OFF_TOPIC_EXAMPLE
from csnb.readers.report import Skipped, column_lines
from csnb.readers.survey import Survey


class Source:
    def __init__(self, path: StrPath, options: ReadOptions, most_held: float) -> None:
        self.path, self._options = path, options
        self.name = STANDARD_INPUT if str(path) == "-" else Path(os.path.abspath(path)).name  # noqa: PTH100
        survey = Survey(path, options, inf if is_pipe(path) else most_held)
        self._files, self._held, self.notes = survey.files, survey.held, survey.notes
        self.room_left = most_held if self._held is None else max(survey.room, 0)
        if self._held is not None:
            order = sorted(range(len(self._files)), key=lambda index: survey.files[index].parts)
            self._files, self._held = [self._files[i] for i in order], [self._held[i] for i in order]

    def names(self) -> set[str]:
        """Whatever may be the name of a class here."""
        given = set(chain.from_iterable(chunk.labels for file in self._files for chunk in file.chunks))
        return {*whole_labels(given), *(folder for file in self._files for folder in file.parts[:-1])}

    def settle_labels(self, names_elsewhere: set[str]) -> None:
        """Other sources' class names help to tell whether 体育,教育 is two labels."""
        labelling = Labelling(self._files, str(self.path), self._options, names_elsewhere)
        self._labels, self.skipped = labelling.by_file, labelling.skipped
        self.notes += labelling.doubts
        chosen = dict.fromkeys(columns for file in self._files for columns in file.columns)
        self.columns = column_lines(chosen, labelling.has_labels_by_place) + labelling.remarks

    def labelled_chunks(self) -> Iterator[tuple[Labels, Origin]]:
        """To leave a row out, set its labels to None."""
        for file, chunk_labels in zip(self._files, self._labels, strict=True):
            yield from zip(chunk_labels, (chunk.origin for chunk in file.chunks), strict=True)

    def counts(self) -> Counter[Any]:
        return set_counts(self._labels)

    def skip_off_topic(self) -> None:
        for labels, origin in self.labelled_chunks():
            for row in [row for row, own in enumerate(labels) if own == ()] if () in labels else ():
                self.skipped.append(Skipped(origin.source(row), (), OFF_TOPIC_EXAMPLE, ""))
                labels[row] = None

    def _changed(self) -> CsnbError:
        return CsnbError(f"{self.path} changed while it was being read. Run again.")

    def _texts_again(self) -> Iterator[Iterable[list[str]]]:
        for file, member in zip_longest(self._files, input_members(self.path, self._options)):
            if file is None or member is None or file.name != member.name:
                raise self._changed()
            yield (batch.texts for batch in member_batches(member, self._options))

    def chunks(self) -> Iterator[tuple[list[str], Labels, Origin]]:
        """`labelled_chunks`, with the texts."""
        by_file = self._texts_again() if self._held is None else self._held
        for batches, file, chunk_labels in zip(by_file, self._files, self._labels, strict=True):
            for texts, chunk, labels in zip_longest(() if file.error else batches, file.chunks, chunk_labels):
                if texts is None or chunk is None or len(texts) != len(labels):
                    raise self._changed()
                yield texts, labels, chunk.origin
