"""Settle each surveyed row's label, or why it is skipped."""

from collections import Counter
from collections.abc import Sequence

from csnb.errors import CsnbError
from csnb.readers.cells import trimmed
from csnb.readers.classes import SOGOU_CLASSES, check_not_split, class_depth
from csnb.readers.formats.plain import UNLABELLED_ARTICLE
from csnb.readers.labels import NoLabel, named
from csnb.readers.options import ReadOptions
from csnb.readers.reading import is_unreadable
from csnb.readers.reasons import EMPTY_TEXT, NO_LABEL, TOTALS, UNDECODABLE
from csnb.readers.report import Skipped
from csnb.readers.sources.names import stem_and_suffix
from csnb.readers.survey import Chunk, OwnLabel, SurveyedFile
from csnb.readers.word_lists import read_label_names

_EMPTY = NoLabel(EMPTY_TEXT, "")
_NO_LABEL = NoLabel(NO_LABEL, "Give each text one.")
_TOTALS = NoLabel(TOTALS, "")
_LINES_OF_A_LIST = 20

Labels = list[str | None]  # one for each row of a chunk; None where the row is skipped


class Labelling:
    """A text's label is the one that its row gives, or else the name of its class folder."""

    def __init__(self, files: list[SurveyedFile], path: str, options: ReadOptions) -> None:
        self.skipped: list[Skipped] = []
        self.has_labels_by_place = False
        self._path, self._options = path, options
        self._names = read_label_names(options.label_names) if options.label_names else {}
        articles = [file.is_article for file in files]
        self._depth = class_depth([file.parts for file in files], all(articles))
        folders = {file.parts[:end] for file in files for end in range(1, len(file.parts))}
        check_not_split([*folders, *(file.parts for file in files if not file.is_article)], path)
        self._has_classes = any(self._is_in_a_class(file) and file.is_article for file in files)
        self.by_file = [self._file_labels(file) for file in files]
        self.counts = Counter(
            label for chunks in self.by_file for labels in chunks for label in labels if label
        )
        self._check_usable()
        if self._has_classes and not options.input_format:
            self._check_not_lists(files)

    def _is_in_a_class(self, file: SurveyedFile) -> bool:
        return len(file.parts) > self._depth + 1

    def _label_by_place(self, file: SurveyedFile) -> str | None:
        """The label that a file's place gives it, if its rows have no labels of their own."""
        has_none = all(isinstance(label, NoLabel) for chunk in file.chunks for label in chunk.labels)
        if self._options.label_column or not has_none:
            return None
        if self._is_in_a_class(file):
            return trimmed(file.parts[self._depth])
        if file.parts and self._options.input_format == "lines":
            return trimmed(stem_and_suffix(file.parts[-1])[0])
        return None

    def _label(self, own: OwnLabel, by_place: str | None, file: SurveyedFile) -> str | None:
        if isinstance(own, NoLabel) and own.in_doubt:
            raise CsnbError(f"{file.name}: {own.reason}. {own.advice}")
        label = own if isinstance(own, str) else by_place or None
        return label and SOGOU_CLASSES.get(label, label)

    def _skip(self, chunk: Chunk, labels: Labels, rows: Sequence[int], totals: int | None) -> None:
        blank = set(chunk.blank_rows)
        for row in sorted(rows):
            own = chunk.labels[row]
            fault = own if isinstance(own, NoLabel) else _NO_LABEL
            if row in blank:
                fault = fault if is_unreadable(fault) else _EMPTY
            elif row == totals:
                fault = _TOTALS
            self.skipped.append(Skipped(chunk.origin.source(row), labels[row], fault.reason, fault.advice))
            labels[row] = None

    def _chunk_labels(self, file: SurveyedFile, chunk: Chunk, by_place: str | None) -> Labels:
        settled = {own: self._label(own, by_place, file) for own in set(chunk.labels)}
        labels = list(map(settled.__getitem__, chunk.labels))
        totals = len(labels) - 1 if file.ends_in_totals and chunk is file.chunks[-1] else None
        if totals is not None:
            labels[totals] = None
        if self._names:
            labels = self._named(labels, chunk)
        if chunk.blank_rows or None in labels:
            unlabelled = (row for row, label in enumerate(labels) if label is None)
            self._skip(chunk, labels, list({*chunk.blank_rows, *unlabelled}), totals)
        return labels

    def _named(self, labels: Labels, chunk: Chunk) -> Labels:
        """A blank row may be a repeated header, whose label is no class."""
        blank, names = set(chunk.blank_rows), {}
        for row, label in enumerate(labels):
            if label and label not in names and row not in blank:
                names[label] = named(label, self._names, chunk.origin.source(row))
        return [label and names.get(label, label) for label in labels]

    def _file_labels(self, file: SurveyedFile) -> list[Labels]:
        if file.error and self._has_classes and not self._is_in_a_class(file):
            self.skipped.append(Skipped(file.name, None, UNLABELLED_ARTICLE.reason, str(file.error)))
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
