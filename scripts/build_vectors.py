"""Rebuild csnb/data/vectors.npz from spaCy's zh_core_web_md 3.8.0 and the word lists in corpora/.

pip install spacy && python -m spacy download zh_core_web_md
python scripts/build_vectors.py PATH/TO/zh_core_web_md-3.8.0
"""

import argparse
import re
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from csnb.text.folding import fold_words
from csnb.vectors.bundled import BUNDLED
from csnb.vectors.geometry import whitened

CORPORA = Path(__file__).parent.parent / "corpora"
SOURCE_WORDS, WIDTH = 250_000, 192
TOPIC_WORDS_RANK = 20_000  # topic words are weighted as middling rare, whatever the crawl thought
is_word = re.compile(r"(?!\d+$)(?:[a-z0-9\u4e00-\u9fff]{1,8}|[a-z0-9]{1,12})").fullmatch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path, help="the folder that holds vocab/")
    vocab = Vocab().from_disk(parser.parse_args().model / "vocab")
    source_rows: dict[str, int] = {}
    spelled = fold_words([vocab.strings[key] for key in vocab.vectors.key2row])
    for word, row in zip(spelled, vocab.vectors.key2row.values(), strict=True):
        if is_word(word):
            source_rows.setdefault(word, row)

    files = [*sorted((CORPORA / "topics").glob("*.txt")), CORPORA / "subjects.txt"]
    lines = [line.split() for file in files for line in file.read_text("utf-8").splitlines() if line.strip()]
    themes = [
        [word for word in dict.fromkeys(fold_words(line[1:])) if len(word) > 1 and is_word(word)]
        for line in lines
    ]
    topic_words = dict.fromkeys(word for theme in themes for word in theme)
    others = [word for word in list(source_rows)[:SOURCE_WORDS] if word not in topic_words]
    words = [*others[:TOPIC_WORDS_RANK], *topic_words, *others[TOPIC_WORDS_RANK:]]
    number = {word: index for index, word in enumerate(words)}

    matrix = whitened(np.asarray(vocab.vectors.data), WIDTH, power=1)
    np.savez_compressed(
        BUNDLED,
        words=np.frombuffer("\n".join(words).encode("utf-16-le"), np.uint8),
        rows=np.array([source_rows.get(word, -1) for word in words], np.int16),
        matrix=np.round(matrix * 63 / abs(matrix).max(axis=1, keepdims=True)).astype(np.int8),
        theme_words=np.array([number[word] for theme in themes for word in theme], np.int32),
        theme_sizes=np.array([len(theme) for theme in themes], np.int16),
        theme_subjects=np.unique([line[0] for line in lines], return_inverse=True)[1].astype(np.int16),
    )


if __name__ == "__main__":
    main()
