"""Classify many files into a folder: an output file for each, and a rerun skips the finished ones."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from csnb.aliases import StrPath
from csnb.bulk.formats import FORMATS, save_rows
from csnb.bulk.results import ClassifySettings
from csnb.bulk.streaming import Tally, classify_batches
from csnb.errors import CsnbError
from csnb.files import check_replaceable, put_in_place, sole_writer
from csnb.guard import protect_inputs
from csnb.model.model import Model
from csnb.progress import progress_bar
from csnb.readers import ReadOptions, data_files, read_batches
from csnb.stamps import STANDARD_INPUT, files_named_in, stamp
from csnb.vectors.corpus import Mapper

STATE_FOLDER = ".csnb"

Done = tuple[Path, Tally]  # a shard's input, and what it held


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
        put_in_place(written, self.output)
        (self.state / "stamp").write_text(self._stamp(), "ascii")


@dataclass(frozen=True)
class ShardClassifier:
    """The whole of one shard's work, the same here as on a cluster."""

    model: Model
    settings: ClassifySettings
    reading: ReadOptions

    def __call__(self, shard: Shard) -> Done:
        written, tally = shard.begin(), Tally()
        rows = classify_batches(self.model, self.settings, read_batches(shard.source, self.reading), tally)
        save_rows(rows, written, self.settings.format)
        shard.finish(written)
        return shard.source, tally

    def recipe(self) -> str:
        """All but the input that decides a shard's rows."""
        options = replace(self.settings, workers=None), self.reading
        return stamp(files_named_in(self.reading), self.model.fingerprint, *options)


def shard_names(sources: Iterable[PurePath], folders: Sequence[PurePath]) -> Iterator[PurePath]:
    """Each source's path below the folder that holds all `folders`. Across drives, the drive leads."""
    above = (folders[0], *folders[0].parents)
    root = next((root for root in above if all(folder.is_relative_to(root) for folder in folders)), None)
    for source in sources:
        drive = source.drive.replace(":", "").strip("\\?")
        yield source.relative_to(root) if root else type(source)(drive, *source.parts[1:])


def _plan(paths: Sequence[StrPath], folder: Path, work: ShardClassifier) -> list[Shard]:
    """Outputs mirror the inputs' folders and keep their whole names, so that no two collide."""
    if STANDARD_INPUT in map(Path, paths):
        raise CsnbError("Standard input cannot be split into shards. Name files or folders with --input.")
    inputs = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100  # links keep their names
    if inside := [path for path in inputs if Path(os.path.realpath(path)).is_relative_to(folder)]:
        raise CsnbError(f"The input {inside[0]} lies in the output folder. Name another --output-dir.")
    sources = data_files(inputs)
    if not sources:
        raise CsnbError(f"{paths[0]} holds no files. Check the name.")
    names = shard_names(sources, [path if path.is_dir() else path.parent for path in inputs])
    recipe, ending, shards = work.recipe(), FORMATS[work.settings.format].endings[0], {}
    for source, name in zip(sources, (f"{name}{ending}" for name in names), strict=True):
        shards[name] = Shard(source, folder / name, folder / STATE_FOLDER / name, stamp([source], recipe))
    return list(shards.values())


def _map_here(work: Callable[[Shard], Done], shards: list[Shard]) -> Iterator[Done]:
    with progress_bar("Classifying" if shards else None, "shards", len(shards)) as bar:
        for shard in shards:
            yield work(shard)
            bar.update()


def classify_shards(
    work: ShardClassifier,
    paths: Sequence[StrPath],
    folder: StrPath,
    cluster: Mapper | None = None,
    *,
    other_inputs: Iterable[StrPath] = (),
    report: Callable[[Path, Tally], None] = lambda *_: None,
) -> tuple[int, int]:
    """How many shards were classified, and how many were finished already."""
    home = Path(folder).resolve()
    shards = _plan(paths, home, work)
    protect_inputs({*paths, *other_inputs}, [shard.output for shard in shards])
    (home / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    with sole_writer(home / STATE_FOLDER, folder):
        unfinished = [shard for shard in shards if not shard.is_finished()]
        for shard in unfinished:
            check_replaceable(shard.output)
        for done in (cluster or _map_here)(work, unfinished):
            report(*done)
    return len(unfinished), len(shards) - len(unfinished)
