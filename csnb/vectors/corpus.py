"""Raw texts to a segmented corpus on disk, in shards that outlive an interruption."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from csnb.aliases import StrPath
from csnb.files import LOCK, atomic_output, check_writable, is_stream, sole_writer
from csnb.progress import progress_bar
from csnb.readers import data_files, read_texts
from csnb.stamps import STANDARD_INPUT, files_named_in, stamp
from csnb.text.inputs import checked_texts
from csnb.text.segmenting import Segmenter
from csnb.threads import map_in_threads
from csnb.vectors.settings import EmbedSettings

MAX_SENTENCE_WORDS = 10_000  # gensim drops the rest of a longer one without saying so
MAX_DISTINCT_WORDS = 20_000_000  # about 2 GiB of counts
SHARD_BYTES = 8 << 20
_BATCH_CHARACTERS = 100_000

Mapper = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]  # `map`, or a cluster's


@dataclass(frozen=True)
class Corpus:
    """Files of sentences, one a line, with tabs between the words: a user word may hold a space."""

    shards: list[Path]
    reused: int = 0  # how many of them an earlier run made

    def __iter__(self) -> Iterator[list[str]]:
        for shard in self.shards:
            with shard.open(encoding="utf-8") as lines:
                yield from (line[:-1].split("\t") for line in lines)

    @cached_property
    def word_counts(self) -> Counter[str]:
        from gensim.utils import prune_vocab

        counts: Counter[str] = Counter()
        least = 2
        for sentence in self:
            counts.update(sentence)
            if len(counts) > MAX_DISTINCT_WORDS:
                prune_vocab(counts, least)
                least += 1
        return counts


def _groups(items: Iterable[Any], weight: Callable[[Any], int], enough: int) -> Iterator[list[Any]]:
    group, total = [], 0
    for item in items:
        group.append(item)
        total += weight(item) + 1
        if total >= enough:
            yield group
            group, total = [], 0
    if group:
        yield group


def _sentences(segmenter: Segmenter, texts: list[str]) -> tuple[int, bytes]:
    lines = (
        "\t".join(words[start : start + MAX_SENTENCE_WORDS]) + "\n"
        for words in map(segmenter.words, texts)
        for start in range(0, len(words), MAX_SENTENCE_WORDS)
    )
    return len(texts), "".join(lines).encode()


@dataclass(frozen=True)
class _Shard:
    path: Path
    texts: Callable[[], Iterable[str]]
    segmenter: Segmenter
    workers: int | None
    caption: str | None

    def write(self) -> None:
        batches = _groups(self.texts(), len, _BATCH_CHARACTERS)
        with (
            atomic_output(self.path) as scratch,
            scratch.open("wb") as file,
            progress_bar(self.caption, "texts") as bar,
        ):
            for count, lines in map_in_threads(partial(_sentences, self.segmenter), batches, self.workers):
                file.write(lines)
                bar.update(count)


def segment_texts(texts: Iterable[str], folder: Path, settings: EmbedSettings) -> Corpus:
    def checked() -> Iterator[str]:
        for group in _groups(texts, lambda text: len(str(text)), _BATCH_CHARACTERS):
            yield from checked_texts(group)

    path, caption = folder / "texts.tsv", "Segmenting" if settings.progress else None
    _Shard(path, checked, settings.build_segmenter(), settings.workers, caption).write()
    return Corpus([path])


def segment_files(
    paths: Iterable[StrPath], folder: Path, settings: EmbedSettings, cluster: Mapper | None = None
) -> Corpus:
    """A shard is named after all that decides its content, so one that exists is finished and fresh."""
    segmenter = settings.build_segmenter()
    recipe = stamp(
        files_named_in(settings.reading),
        segmenter.engine,
        sorted(segmenter.stop_words),
        sorted(segmenter.user_words),
    )
    # Paths are absolute since a cluster's workers have folders of their own.
    files = dict.fromkeys(file if file == STANDARD_INPUT else file.absolute() for file in data_files(paths))
    groups = list(_groups(files, lambda file: file.stat().st_size if file.is_file() else 0, SHARD_BYTES))
    shards = [
        _Shard(
            folder / f"{stamp(group, recipe, settings.reading)}.tsv",
            partial(read_texts, group, settings.reading),
            segmenter,
            (settings.workers or 1) if cluster else settings.workers,
            f"Segmenting {number}/{len(groups)}" if settings.progress and not cluster else None,
        )
        for number, group in enumerate(groups, 1)
    ]
    for stale in set(folder.iterdir()) - {folder / LOCK, *(shard.path for shard in shards)}:
        stale.unlink()
    unfinished = [shard for shard in shards if not shard.path.exists()]
    list((cluster or map)(_Shard.write, unfinished))
    return Corpus([shard.path for shard in shards], len(shards) - len(unfinished))


@contextmanager
def corpus_folder(output: StrPath | None) -> Iterator[Path]:
    """A private folder beside `output` that stays until the block succeeds; else a temporary one."""
    if output is not None:
        check_writable(output)
    if output is None or is_stream(output):
        with TemporaryDirectory(prefix="csnb-") as temporary:
            yield Path(temporary)
        return
    target = Path(output).resolve()
    folder = target.with_name(f".{target.name}.segmented")
    folder.mkdir(mode=0o700, exist_ok=True)
    is_resumable = True
    try:
        with sole_writer(folder, output):
            try:
                yield folder
                is_resumable = False
            finally:
                is_resumable = is_resumable and any(file.name != LOCK for file in folder.iterdir())
    finally:
        if not is_resumable:  # only now, since Windows deletes no open lock
            shutil.rmtree(folder, ignore_errors=True)
