"""Rebuild csnb/data/general_vectors.npz from spaCy's zh_core_web_md 3.8.0.

pip install spacy && python -m spacy download zh_core_web_md
python scripts/build_general_vectors.py PATH/TO/zh_core_web_md-3.8.0
"""

import argparse
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab
from themes import is_word

from csnb.text.folding import fold_words
from csnb.vectors.bundled import GENERAL, write_table
from csnb.vectors.geometry import whitened
from csnb.vectors.word_vectors import WordVectors

WORDS, WIDTH = 150_000, 192  # rarer words add nothing to accuracy, and slow every training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path, help="the folder that holds vocab/")
    vocab = Vocab().from_disk(parser.parse_args().model / "vocab")
    row_of: dict[str, int] = {}
    spelled = fold_words([vocab.strings[key] for key in vocab.vectors.key2row])
    for word, row in zip(spelled, vocab.vectors.key2row.values(), strict=True):
        if is_word(word) and len(row_of) < WORDS:
            row_of.setdefault(word, row)
    used, rows = np.unique(list(row_of.values()), return_inverse=True)
    matrix = whitened(np.asarray(vocab.vectors.data), WIDTH, power=1)
    write_table(WordVectors(list(row_of), rows, matrix[used]), GENERAL)


if __name__ == "__main__":
    main()
