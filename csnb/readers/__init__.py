"""Users' files to texts and labels."""

from csnb.readers.batches import read_batches, read_records, read_texts
from csnb.readers.dataset import read_dataset, read_labelled
from csnb.readers.folders import data_files
from csnb.readers.options import ReadOptions
from csnb.readers.records import Record
from csnb.readers.report import Dataset
from csnb.readers.word_lists import read_seed_words, read_synonyms, read_words

__all__ = [
    "Dataset",
    "ReadOptions",
    "Record",
    "data_files",
    "read_batches",
    "read_dataset",
    "read_labelled",
    "read_records",
    "read_seed_words",
    "read_synonyms",
    "read_texts",
    "read_words",
]
