"""Texts to vectors, by the user's function or by a pretrained model."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, StrPath
from csnb.errors import CsnbError
from csnb.progress import progress_bar
from csnb.text.markup import blank_markup
from csnb.training.teacher.cache import STORED, open_cache
from csnb.training.teacher.folders import DEFAULT_TEACHER, folder_id, model_folder

Encode = Callable[[list[str]], Any]
TeacherChoice = StrPath | Encode

MOST_TOKENS = 128  # a text's beginning tells its class, and the time grows with the length
_MOST_CHARACTERS = 8 * MOST_TOKENS  # a Chinese character is a token, and so is a Latin word
_BATCH_TOKENS = 2048


def _plain(text: str) -> str:
    words = blank_markup(text).replace("\0", "").split()
    return " ".join(words).encode("utf-8", "ignore").decode()  # tokenizers refuse half a surrogate pair


def _cost(text: str) -> int:
    return min(len(text) + 2, MOST_TOKENS)


def _batches(texts: list[str], shows_progress: bool) -> Iterator[list[str]]:
    """Of like lengths, which need little padding. The bar counts characters, for a true time left."""
    waiting, start = sorted(texts, key=len, reverse=True), 0
    caption = f"The teacher reads {len(texts):,} texts" if shows_progress else None
    with progress_bar(caption, "characters", sum(map(_cost, texts))) as bar:
        while start < len(waiting):
            batch = waiting[start : start + _BATCH_TOKENS // _cost(waiting[start])]
            yield batch
            start += len(batch)
            bar.update(sum(map(_cost, batch)))


def _checked(result: Any, texts: int, width: int | None = None) -> FloatArray:
    try:
        vectors = np.array(result, np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise CsnbError(f"The teacher must return an array of numbers, one row per text ({error}).") from None
    if vectors.ndim != 2 or len(vectors) != texts or not vectors.size:
        raise CsnbError(
            f"The teacher must return one vector per text. For {texts:,} texts it gave shape {vectors.shape}."
        )
    if width not in (None, vectors.shape[1]):
        raise CsnbError(
            f"The teacher gave vectors of {width:,} numbers, then of {vectors.shape[1]:,}. "
            "It is called many times, and a text's vector must not depend on the other texts."
        )
    if not np.isfinite(vectors).all():
        raise CsnbError("The teacher gave a vector that holds NaN or infinity.")
    return vectors


@dataclass(frozen=True)
class FunctionEncoder:
    """Nothing tells when a function has changed, so its vectors are not cached."""

    name: str
    function: Encode

    def encode(self, texts: list[str], workers: int, shows_progress: bool) -> FloatArray:
        plain, width = list(map(_plain, texts)), None
        found: dict[str, FloatArray] = {}
        for batch in _batches(list(dict.fromkeys(plain)), shows_progress):
            vectors = _checked(self.function(batch.copy()), len(batch), width)
            found.update(zip(batch, vectors, strict=True))
            width = vectors.shape[1]
        return np.array([found[text] for text in plain])


@dataclass(frozen=True)
class ModelEncoder:
    name: str
    folder: Path

    def _load(self, workers: int) -> Encode:
        from csnb.training.teacher.transformer import Transformer

        return Transformer(self.folder, MOST_TOKENS, workers)

    def encode(self, texts: list[str], workers: int, shows_progress: bool) -> FloatArray:
        plain = [_plain(text)[:_MOST_CHARACTERS] for text in texts]
        with open_cache(folder_id(self.folder, MOST_TOKENS)) as cache:
            found = cache.find(plain)
            if missing := [text for text in dict.fromkeys(plain) if text not in found]:
                model = self._load(workers)
                for batch in _batches(missing, shows_progress):
                    # Rounded as in the cache, so that a rerun gives the same model.
                    vectors = _checked(model(batch), len(batch)).astype(STORED)
                    cache.add(batch, vectors)
                    found.update(zip(batch, vectors, strict=True))
        return np.array([found[text] for text in plain], np.float32)


Encoder = FunctionEncoder | ModelEncoder


def encoder_for(teacher: TeacherChoice | Encoder) -> Encoder:
    """Its name goes into the model, so a folder's path does not."""
    if isinstance(teacher, Encoder):
        return teacher
    if callable(teacher):
        return FunctionEncoder(getattr(teacher, "__name__", type(teacher).__name__), teacher)
    if not isinstance(teacher, str | os.PathLike):
        raise CsnbError(
            f'The teacher must be a name such as "{DEFAULT_TEACHER}", a folder, or a function from texts '
            f"to vectors, not {type(teacher).__name__}."
        )
    folder = model_folder(teacher)
    return ModelEncoder(folder.resolve().name if folder == Path(teacher) else str(teacher), folder)
