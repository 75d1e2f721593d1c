"""Classify many files into a folder: an output file for each, and a rerun skips the finished ones."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from csnb.aliases import StrPath
from csnb.bulk.formats import ENDINGS
from csnb.bulk.results import ClassifySettings
from csnb.bulk.streaming import classify_records
from csnb.bulk.writing import save_results
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.progress import progress_bar
from csnb.readers import ReadOptions, data_files, read_batches
from csnb.stamps import STANDARD_INPUT, stamp
from csnb.vectors.corpus import Mapper

STATE_FOLDER = ".csnb"


@dataclass(frozen=True)
class Shard:
    source: Path
    output: Path
    state: Path  # a folder of its own, for the stamp and for what a killed worker leaves behind
    input_stamp: str  # taken before reading, so that a change during the run shows next time

    def _stamp(self) -> str:
        return stamp([self.output], self.input_stamp)

    def is_finished(self) -> bool:
        noted = self.state / "stamp"
        return noted.is_file() and noted.read_bytes() == self._stamp().encode()

    def begin(self) -> Path:
        """Where to write."""
        shutil.rmtree(self.state, ignore_errors=True)
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.state / "rows"

    def finish(self, written: Path) -> None:
        self.output.parent.mkdir(parents=True, exist_ok=True)
        if self.output.is_file():
            shutil.copymode(self.output, written)
        written.replace(self.output)
        (self.state / "stamp").write_text(self._stamp(), "ascii")


@dataclass(frozen=True)
class ShardClassifier:
    """The whole of one shard's work, the same here as on a cluster."""

    model: Model
    settings: ClassifySettings
    reading: ReadOptions

    def __call__(self, shard: Shard) -> None:
        batches = read_batches(shard.source, self.reading)
        written = shard.begin()
        save_results(classify_records(self.model, batches, self.settings), written, self.settings.format)
        shard.finish(written)

    def recipe(self) -> str:
        """All but the input that decides a shard's rows."""
        options = replace(self.settings, workers=None), self.reading
        return stamp([], self.model.fingerprint, *options)


def _plan(paths: Sequence[StrPath], folder: Path, work: ShardClassifier) -> list[Shard]:
    """Outputs mirror the inputs' folders and keep their whole names, so that no two collide."""
    if STANDARD_INPUT in map(Path, paths):
        raise CsnbError("Standard input cannot be split into shards. Name files or folders with --input.")
    inputs = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100  # links keep their names
    if inside := [path for path in inputs if path.resolve().is_relative_to(folder)]:
        raise CsnbError(f"The input {inside[0]} lies in the output folder. Name another --output-dir.")
    sources = [source for source in data_files(inputs) if not source.resolve().is_relative_to(folder)]
    if not sources:
        raise CsnbError(f"{paths[0]} holds no files. Check the name.")
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in inputs])
    recipe, shards = work.recipe(), {}
    for source in sources:
        name = f"{source.relative_to(root)}{ENDINGS[work.settings.format]}"
        shards[name] = Shard(source, folder / name, folder / STATE_FOLDER / name, stamp([source], recipe))
    return list(shards.values())


def classify_shards(
    work: ShardClassifier, paths: Sequence[StrPath], folder: StrPath, cluster: Mapper | None = None
) -> tuple[int, int]:
    """How many shards were classified, and how many were finished already."""
    shards = _plan(paths, Path(folder).resolve(), work)
    unfinished = [shard for shard in shards if not shard.is_finished()]
    if cluster:
        list(cluster(work, unfinished))
    elif unfinished:
        with progress_bar("Classifying", "shards", len(unfinished)) as bar:
            for shard in unfinished:
                work(shard)
                bar.update()
    return len(unfinished), len(shards) - len(unfinished)
