"""Train word vectors on a raw corpus."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from time import perf_counter
from typing import Any

import numpy as np

from csnb.aliases import StrPath
from csnb.errors import CsnbError, needs_gensim
from csnb.guard import protect_inputs
from csnb.progress import progress_bar
from csnb.stamps import files_named_in
from csnb.text.inputs import checked_texts
from csnb.vectors.corpus import Corpus, corpus_folder, segment_files, segment_texts
from csnb.vectors.settings import EmbedSettings
from csnb.vectors.word_vectors import WordVectors


@dataclass(frozen=True)
class Training:
    vectors: WordVectors
    parameters: dict[str, Any]  # as gensim got them
    seconds: float  # inside gensim's `train`


@dataclass(frozen=True)
class _Watched:
    """The corpus, moving a progress bar on each pass."""

    corpus: Corpus
    bar: Any
    errors: list[Exception]

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for sentence in self.corpus:
                self.bar.update(len(sentence))
                yield sentence
        except OSError as error:  # raised in gensim's reading thread, it would leave training waiting
            self.errors.append(error)


def check_gensim() -> None:
    """Fail before the corpus is segmented, not after."""
    with needs_gensim("Training word vectors"):
        import gensim  # noqa: F401


def train_word2vec(corpus: Corpus, settings: EmbedSettings) -> Training:
    from gensim.models import Word2Vec

    corpus_words = corpus.word_counts.total()
    parameters = settings.word2vec_parameters(max(corpus_words, 1))
    kept = {word: count for word, count in corpus.word_counts.items() if count >= parameters["min_count"]}
    if len(kept) < 2:
        raise CsnbError(
            f"The corpus has {corpus_words:,} words, and too few of them occur {parameters['min_count']} "
            "times or more. Check the paths, give more text, or lower --min-count."
        )
    model = Word2Vec(**parameters)
    model.build_vocab_from_freq(kept)
    caption = "Training" if settings.progress else None
    with progress_bar(caption, "words", corpus_words * model.epochs) as bar:
        sentences, started = _Watched(corpus, bar, []), perf_counter()
        # Not `corpus_file`: it drops words where a batch overflows and between two workers' shares.
        model.train(sentences, total_words=corpus_words, epochs=model.epochs)
    if sentences.errors:
        raise sentences.errors[0]
    vectors = WordVectors(model.wv.index_to_key, np.arange(len(kept)), model.wv.vectors)
    return Training(vectors, parameters, perf_counter() - started)


def _are_paths(items: list[Any]) -> bool:
    """Half suffice, so that a mistyped path is reported, and a text such as "." misleads nobody."""
    paths = sum(
        isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.exists(item))  # noqa: PTH110
        for item in items
    )
    return 2 * paths >= len(items) > 0


def embed(
    raw_texts_or_paths: StrPath | Iterable[StrPath], *, output: StrPath | None = None, **settings: Any
) -> WordVectors:
    """Vectors from texts, or from files and folders. `settings` are the fields of `EmbedSettings`.

    With `output` they are also saved there, and an interrupted run over files resumes.
    """
    chosen = EmbedSettings(**settings)
    raw: Any = raw_texts_or_paths
    if isinstance(raw, str | os.PathLike):
        raw, are_paths = [raw], True
    else:
        rest = iter(checked_texts(raw) if hasattr(raw, "ndim") else raw)  # a table would yield its header
        first = list(islice(rest, 100))
        raw, are_paths = chain(first, rest), _are_paths(first)
    if are_paths:
        raw = list(raw)
    if output is not None:
        protect_inputs([*(raw if are_paths else ()), *files_named_in(chosen.reading)], [output])
    check_gensim()
    with corpus_folder(output) as folder:
        corpus = (segment_files if are_paths else segment_texts)(raw, folder, chosen)
        vectors = train_word2vec(corpus, chosen).vectors
        if output is not None:
            vectors.save(output)
    return vectors
