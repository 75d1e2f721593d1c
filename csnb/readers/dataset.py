"""All the labelled texts under a path."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.batches import UNDECODABLE, is_unreadable, member_batches, standard_input_batches
from csnb.readers.classes import SOGOU_CLASSES, Parts, check_not_split, class_depth
from csnb.readers.folders import members
from csnb.readers.formats import stem_and_suffix
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.plain import UNLABELLED_ARTICLE
from csnb.readers.records import NoLabel, Record, trimmed
from csnb.readers.report import Dataset, Skipped, skipped_lines

_EMPTY = NoLabel("empty text", "")
_NO_LABEL = NoLabel("no label", "Give each text one.")
_LINES_OF_A_LIST = 20
_TOTALS = NoLabel("a row of totals", "")
_TOTAL_NAMES = {"total", "合计", "总计", "合計", "總計"}


class _File(NamedTuple):
    parts: Parts
    name: str
    records: list[Record]
    error: CsnbError | None = None

    @property
    def is_article(self) -> bool:
        return len(self.records) == 1 and self.records[0].position is None


def _files(path: str | PathLike[str], options: ReadOptions) -> Iterator[_File]:
    if str(path) == "-":
        yield _File((), "standard input", list(chain.from_iterable(standard_input_batches(options))))
        return
    for member in members(path, options):
        records = []
        try:
            for record in chain.from_iterable(member_batches(member, options)):
                record.fields.clear()  # other columns would only take up memory
                records.append(record)
        except CsnbError as error:  # harmless in a stray file, and which are stray shows only at the end
            if not member.parts or member.allowance.is_spent:
                raise
            yield _File(member.parts, member.name, [], error)
        else:
            yield _File(member.parts, member.name, records)


def _file_label(file: _File, depth: int, options: ReadOptions) -> str | None:
    """The label that a file's place gives it, if its rows have no labels of their own."""
    if options.label_column or not all(isinstance(record.given_label, NoLabel) for record in file.records):
        return None
    if len(file.parts) > depth + 1:
        return file.parts[depth]
    if file.parts and options.input_format == "lines":
        return stem_and_suffix(file.name)[0]
    return None


def _add_file(dataset: Dataset, file: _File, file_label: str | None) -> None:
    for record in file.records:
        fault = record.given_label if isinstance(record.given_label, NoLabel) else _NO_LABEL
        if fault.in_doubt:
            raise CsnbError(f"{file.name}: {fault.reason}. {fault.advice}")
        label = record.label or trimmed(file_label or "")
        label = SOGOU_CLASSES.get(label, label)
        if not trimmed(record.text):
            fault = fault if is_unreadable(record) else _EMPTY
        elif (
            record is file.records[-1]
            and record.position
            and {label.lower(), record.text.lower()} & _TOTAL_NAMES
        ):
            fault, label = _TOTALS, ""
        elif label:
            dataset.texts.append(record.text)
            dataset.labels.append(label)
            dataset.sources.append(record.source)
            continue
        dataset.skipped.append(Skipped(record.source, label or None, fault.reason, fault.advice))


def _check_usable(dataset: Dataset, path: str) -> None:
    """Leaving out a few is routine. Leaving out most means that the input was misunderstood."""
    faults = [entry for entry in dataset.skipped if entry.reason != _EMPTY.reason]
    undecodable = [entry for entry in faults if entry.reason == UNDECODABLE]
    if len(undecodable) > len(dataset.texts) + len(faults) - len(undecodable):
        raise CsnbError(f"{path}: most files cannot be read. {undecodable[0].advice}")
    if faults and not dataset.texts:
        reason = Counter(entry.reason for entry in faults).most_common(1)[0][0]
        advice = next(entry.advice for entry in faults if entry.reason == reason)
        raise CsnbError(f"{path}: {reason}. {advice}")
    if not dataset.texts:
        raise CsnbError(f"{path} holds no texts. Name a file of labelled texts, or a folder of classes.")


def _check_not_lists(dataset: Dataset, path: str) -> None:
    """One long file for each class is more likely a list of texts than a single article."""
    is_one_a_class = len(set(dataset.labels)) == len(dataset.labels)
    if is_one_a_class and all(text.count("\n") >= _LINES_OF_A_LIST for text in dataset.texts):
        raise CsnbError(
            f"{path}: each class is one file of many lines. "
            "Give --input-format lines for a text a line, or --input-format article for a text a file."
        )


def _typed(labels: list[str]) -> list[Any]:
    """Whole numbers if all are, so that 3 in JSON, 3 in CSV and 3.0 from pandas are one label."""
    distinct = set(labels)
    if all(re.fullmatch(r"(?:\d|-?(?![0０])\d{1,18})(?:\.0+)?", label) for label in distinct):
        numbers = {label: int(label.partition(".")[0]) for label in distinct}
        return [numbers[label] for label in labels]
    return labels


def read_dataset(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Dataset:
    """A text's label is the one that its row gives, or else the name of its class folder."""
    files = sorted(_files(path, options), key=lambda file: file.parts)
    depth = class_depth([file.parts for file in files], all(file.is_article for file in files))
    folders = {file.parts[:end] for file in files for end in range(1, len(file.parts))}
    check_not_split([*folders, *(file.parts for file in files if not file.is_article)], str(path))
    has_classes = any(len(file.parts) > depth + 1 and file.is_article for file in files)
    dataset = Dataset([], [], [])
    for file in files:
        if file.error and has_classes and len(file.parts) <= depth + 1:
            dataset.skipped.append(Skipped(file.name, None, UNLABELLED_ARTICLE.reason, str(file.error)))
        elif file.error:
            raise file.error
        _add_file(dataset, file, _file_label(file, depth, options))
    _check_usable(dataset, str(path))
    if has_classes and not options.input_format:
        _check_not_lists(dataset, str(path))
    dataset.labels = _typed(dataset.labels)
    return dataset


def read_labelled(path: str | PathLike[str], **options: Any) -> tuple[list[str], list[Any]]:
    """Texts and their labels. The keywords are `ReadOptions`' fields. It warns of any text left out."""
    dataset = read_dataset(path, ReadOptions(**options))
    if lost := [entry for entry in dataset.skipped if entry.reason != _EMPTY.reason]:
        warnings.warn("\n".join(skipped_lines(lost)), stacklevel=2)
    return dataset.texts, dataset.labels
