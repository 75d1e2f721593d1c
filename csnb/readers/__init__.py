"""Users' files to texts and labels."""

from typing import TYPE_CHECKING

from csnb.lazy import lazy_names
from csnb.readers.options import ReadOptions as ReadOptions

if TYPE_CHECKING:
    from csnb.readers.batch import Batch as Batch
    from csnb.readers.dataset import LabelledStream as LabelledStream
    from csnb.readers.dataset import read_dataset as read_dataset
    from csnb.readers.dataset import read_labelled as read_labelled
    from csnb.readers.numbers import JsonNumber as JsonNumber
    from csnb.readers.reading import read_batches as read_batches
    from csnb.readers.reading import read_texts as read_texts
    from csnb.readers.reasons import EMPTY_TEXT as EMPTY_TEXT
    from csnb.readers.reasons import NO_LABEL as NO_LABEL
    from csnb.readers.records import Record as Record
    from csnb.readers.records import read_records as read_records
    from csnb.readers.report import Dataset as Dataset
    from csnb.readers.sources.folders import data_files as data_files
    from csnb.readers.sources.streams import open_binary as open_binary
    from csnb.readers.word_lists import read_seed_words as read_seed_words
    from csnb.readers.word_lists import read_synonyms as read_synonyms
    from csnb.readers.word_lists import read_words as read_words

__getattr__ = lazy_names(
    __name__,
    {
        "EMPTY_TEXT": "reasons",
        "NO_LABEL": "reasons",
        "Batch": "batch",
        "Dataset": "report",
        "JsonNumber": "numbers",
        "LabelledStream": "dataset",
        "Record": "records",
        "data_files": "sources.folders",
        "open_binary": "sources.streams",
        "read_batches": "reading",
        "read_dataset": "dataset",
        "read_labelled": "dataset",
        "read_records": "records",
        "read_seed_words": "word_lists",
        "read_synonyms": "word_lists",
        "read_texts": "reading",
        "read_words": "word_lists",
    },
)
