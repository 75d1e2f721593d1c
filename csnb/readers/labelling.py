"""Settle each surveyed row's label, or why it is skipped."""

from collections import Counter
from itertools import chain
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.cells import trimmed
from csnb.readers.classes import SOGOU_CLASSES, check_not_split, class_depth
from csnb.readers.formats.plain import UNLABELLED_ARTICLE
from csnb.readers.label_columns import OwnLabel
from csnb.readers.label_sets import LabelSet, LabelSets
from csnb.readers.labels import NoLabel, named
from csnb.readers.options import ReadOptions
from csnb.readers.reading import is_unreadable
from csnb.readers.reasons import EMPTY_TEXT, NO_LABEL, TOTALS, UNDECODABLE
from csnb.readers.report import Skipped
from csnb.readers.sources.names import stem_and_suffix
from csnb.readers.survey import Chunk, SurveyedFile
from csnb.readers.word_lists import read_label_names
from csnb.text.levels import LEVEL_MARK

_EMPTY = NoLabel(EMPTY_TEXT, "")
_TOTALS = NoLabel(TOTALS, "")
_LINES_OF_A_LIST = 20

Labels = list[LabelSet | None]  # one for each row of a chunk; None where the row is skipped


def set_counts(by_file: list[list[Labels]]) -> Counter[Any]:
    """How many texts have each set of labels."""
    counts: Counter[Any] = Counter(chain.from_iterable(chain.from_iterable(by_file)))
    del counts[None]
    return counts


class Labelling:
    """A text's labels are those that its row gives, or else the name of its class folder."""

    def __init__(
        self, files: list[SurveyedFile], path: str, options: ReadOptions, names_elsewhere: set[str]
    ) -> None:
        self.skipped: list[Skipped] = []
        self.has_labels_by_place = False
        self._path, self._options = path, options
        self._shared: dict[LabelSet, LabelSet] = {}
        self._names = read_label_names(options.label_names) if options.label_names else {}
        articles = [file.is_article for file in files]
        self._depth = class_depth([file.parts for file in files], all(articles))
        folders = {file.parts[:end] for file in files for end in range(1, len(file.parts))}
        check_not_split([*folders, *(file.parts for file in files if not file.is_article)], path)
        self._has_classes = any(self._is_in_a_class(file) and file.is_article for file in files)
        for file in files:
            self._yield_to_folder(file)
        given = Counter(chain.from_iterable(chunk.labels for file in files for chunk in file.chunks))
        self._sets = LabelSets(given, options.label_separator, names_elsewhere)
        self.remarks, self.doubts = self._sets.remarks, self._sets.doubts
        self.by_file = [self._file_labels(file) for file in files]
        self.counts = set_counts(self.by_file)
        self._check_usable()
        if self._has_classes and not options.input_format:
            self._check_not_lists(files)

    def _is_in_a_class(self, file: SurveyedFile) -> bool:
        return len(file.parts) > self._depth + 1

    def _yield_to_folder(self, file: SurveyedFile) -> None:
        """In a class folder, columns of 0 and 1 are only flags."""
        if file.guessed and self._is_in_a_class(file):
            file.chunks = [chunk._replace(labels=[file.guessed] * len(chunk.labels)) for chunk in file.chunks]
            file.columns = {(text, None): None for text, _ in file.columns}

    def _label_by_place(self, file: SurveyedFile) -> str:
        """The label that a file's place gives it, if its rows have no labels of their own."""
        has_none = all(isinstance(label, NoLabel) for chunk in file.chunks for label in chunk.labels)
        if self._options.label_column or not has_none or not file.parts:
            return ""
        places = file.parts[self._depth : -1]
        if self._options.input_format == "lines":
            places += (stem_and_suffix(file.parts[-1])[0],)
        return LEVEL_MARK.join(filter(None, map(trimmed, places[: self._options.folder_levels or 1])))

    def _settled(self, own: OwnLabel, by_place: str, file: SurveyedFile) -> LabelSet | NoLabel:
        labels = self._sets.of(own)
        if isinstance(labels, NoLabel):
            if labels.in_doubt:
                raise CsnbError(f"{file.name}: {labels.reason}. {labels.advice}")
            if not by_place:
                return labels
            labels = (by_place,)
        labels = tuple(SOGOU_CLASSES.get(label, label) for label in labels)
        return self._shared.setdefault(labels, labels)

    def _skip(self, chunk: Chunk, labels: list[Any]) -> None:
        blank = set(chunk.blank_rows)
        for row in sorted(blank.union(row for row, own in enumerate(labels) if isinstance(own, NoLabel))):
            fault, own = (labels[row], ()) if isinstance(labels[row], NoLabel) else (_EMPTY, labels[row])
            if row in blank and not is_unreadable(chunk.labels[row]):
                fault = _EMPTY
            elif row in blank:
                fault = chunk.labels[row]
            self.skipped.append(Skipped(chunk.origin.source(row), own, fault.reason, fault.advice))
            labels[row] = None

    def _chunk_labels(self, file: SurveyedFile, chunk: Chunk, by_place: str) -> Labels:
        settled = {own: self._settled(own, by_place, file) for own in set(chunk.labels)}
        labels: list[Any] = list(map(settled.__getitem__, chunk.labels))
        if file.ends_in_totals and chunk is file.chunks[-1]:
            labels[-1] = _TOTALS
        if self._names:
            labels = self._named(labels, chunk)
        if chunk.blank_rows or NoLabel in map(type, labels):
            self._skip(chunk, labels)
        return labels

    def _named(self, labels: list[Any], chunk: Chunk) -> list[Any]:
        """A blank row may be a repeated header, whose label is no class."""
        blank, names = set(chunk.blank_rows), {}
        for row, own in enumerate(labels):
            if own not in names and row not in blank and not isinstance(own, NoLabel):
                source = chunk.origin.source(row)
                names[own] = tuple(dict.fromkeys(named(label, self._names, source) for label in own))
        return [names.get(own, own) for own in labels]

    def _file_labels(self, file: SurveyedFile) -> list[Labels]:
        if file.error and self._has_classes and not self._is_in_a_class(file):
            self.skipped.append(Skipped(file.name, (), UNLABELLED_ARTICLE.reason, str(file.error)))
        elif file.error:
            raise file.error
        by_place = self._label_by_place(file)
        self.has_labels_by_place |= bool(by_place and file.chunks)
        return [self._chunk_labels(file, chunk, by_place) for chunk in file.chunks]

    def _check_usable(self) -> None:
        """Leaving out a few is routine. Leaving out most means that the input was misunderstood."""
        path, texts = self._path, self.counts.total()
        faults = [entry for entry in self.skipped if entry.reason != EMPTY_TEXT]
        undecodable = [entry for entry in faults if entry.reason == UNDECODABLE]
        if len(undecodable) > texts + len(faults) - len(undecodable):
            raise CsnbError(f"{path}: most files cannot be read. {undecodable[0].advice}")
        if faults and not texts:
            reason = Counter(entry.reason for entry in faults).most_common(1)[0][0]
            advice = next(entry.advice for entry in faults if entry.reason == reason)
            if reason == NO_LABEL and (column := self._options.label_column):
                reason, advice = f"no label in {column}", "Fill it in, or correct --label-column."
            elif reason == NO_LABEL:
                reason, advice = "no row has a label", "Fill in the label column, and save the file."
            raise CsnbError(f"{path}: {reason}. {advice}")
        if not texts:
            raise CsnbError(f"{path} holds no texts. Name a file of labelled texts, or a folder of classes.")

    def _check_not_lists(self, files: list[SurveyedFile]) -> None:
        """One long file for each class is more likely a list of texts than a single article."""
        kept = (file for file, chunks in zip(files, self.by_file, strict=True) if any(map(any, chunks)))
        if max(self.counts.values()) == 1 and all(file.lines >= _LINES_OF_A_LIST for file in kept):
            raise CsnbError(
                f"{self._path}: each class is one file of many lines. Give --input-format lines for one "
                "text per line, or --input-format article for one text per file."
            )
