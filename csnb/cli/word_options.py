"""The options for segmenting and for word vectors, which several commands share."""

from argparse import ArgumentParser, Namespace
from typing import Any

from csnb.readers import read_synonyms, read_words
from csnb.text.segmenting import ENGINES
from csnb.vectors.files import load_vectors
from csnb.vectors.word_vectors import WordVectors


def add_segmenter_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("segmenting")
    group.add_argument("--segmenter", choices=ENGINES, default=ENGINES[0], help="default: %(default)s")
    group.add_argument("--stop-words", metavar="FILE", help="words to drop, in place of the default list")
    group.add_argument("--user-words", metavar="FILE", help="words to keep whole, one per line")
    group.add_argument(
        "--words-encoding", metavar="NAME", help="of the word lists: stop, user, synonym and seed words"
    )


def segmenter_settings(arguments: Namespace) -> dict[str, Any]:
    """The keywords that `train` and `embed` take for segmenting."""
    encoding = arguments.words_encoding
    return {
        "segmenter": arguments.segmenter,
        "stop_words": None if arguments.stop_words is None else read_words(arguments.stop_words, encoding),
        "user_words": None if arguments.user_words is None else read_words(arguments.user_words, encoding),
    }


def chosen_synonyms(arguments: Namespace) -> tuple[tuple[str, ...], ...] | None:
    if arguments.synonyms is None:
        return None
    return tuple(map(tuple, read_synonyms(arguments.synonyms, arguments.words_encoding)))


def add_vector_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("word vectors")
    group.add_argument(
        "--vectors", metavar="FILE", help="word2vec text or binary (default: the bundled ones)"
    )
    group.add_argument("--max-vectors", type=int, metavar="N", help="read only the file's first N words")
    group.add_argument(
        "--allow-pickle", action="store_true", help="open gensim's own files, which can run any code"
    )


def chosen_vectors(arguments: Namespace) -> WordVectors | None:
    if arguments.vectors is None:
        return None
    return load_vectors(
        arguments.vectors, max_words=arguments.max_vectors, allow_pickle=arguments.allow_pickle
    )
