"""The result of a comparison, and its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import orjson

from csnb.aliases import StrPath
from csnb.comparison.answer import answer
from csnb.comparison.records import Experiment, PairStudy, SystemFigures
from csnb.comparison.report import CHART_FILES, Chart, charts_of, render
from csnb.comparison.store import write_json
from csnb.errors import CsnbError
from csnb.files import check_replaceable, check_writable_folder, write_whole
from csnb.guard import protect_inputs

RUNS = "runs"
_RESULTS, _REPORT, _CHARTS = "results.json", "report.html", "charts"
_SUBFOLDERS = ("", "easiest", "hardest", "pair")


def check_folder(folder: StrPath, inputs: Iterable[StrPath]) -> None:
    """That a comparison can write all its files there, and that none of them is an input."""
    names = [_RESULTS, _REPORT, *(f"{_CHARTS}/{name}" for name in CHART_FILES)]
    files = [Path(folder, subfolder, name) for subfolder in _SUBFOLDERS for name in names]
    check_writable_folder(folder)
    protect_inputs(inputs, [*files, Path(folder, RUNS), *Path(folder, RUNS).glob("*/*.json")])
    check_writable_folder(Path(folder, _CHARTS))
    for file in filter(Path.exists, files):
        check_replaceable(file)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    write_whole(path, content)


@dataclass(frozen=True, repr=False)
class Comparison:
    """`results` is what results.json holds, and `name` is the corpus's."""

    results: Experiment | PairStudy
    name: str | None = None

    @property
    def systems(self) -> dict[str, SystemFigures]:
        """Each system's figures: `systems["csnb"].macro_f1.mean`, or the same by keys."""
        if isinstance(self.results, PairStudy):
            raise CsnbError(
                f"The paper's protocol has figures by pair: use .pairs[{next(iter(self.pairs))!r}]."
            )
        return self.results.systems

    @cached_property
    def pairs(self) -> dict[str, "Comparison"]:
        """Under the paper's protocol: "easiest" and "hardest", or "pair" where there are just two classes."""
        pairs = self.results.pairs if isinstance(self.results, PairStudy) else {}
        return {kind: Comparison(results, self.name) for kind, results in pairs.items()}

    @property
    def answer(self) -> str:
        """The corpus, who won, and whether the gap is clear. A curve or a second pair adds a line."""
        return "\n".join(answer(self.results, self.name))

    @cached_property
    def _charts(self) -> dict[str, Chart]:
        return charts_of(self.results) if isinstance(self.results, Experiment) else {}

    def save(self, folder: StrPath) -> None:
        """Write results.json, report.html and charts/, and a subfolder with these for each pair."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        write_json(Path(folder, _RESULTS), self.results, orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY)
        charts = {kind: part._charts for kind, part in (self.pairs or {"": self}).items()}
        _write(Path(folder, _REPORT), render(self.results, self.name, charts).encode())
        for name, chart in self._charts.items():
            for ending, content in chart.items():
                _write(Path(folder, _CHARTS, f"{name}.{ending}"), content)
        for kind, pair in self.pairs.items():
            pair.save(Path(folder, kind))

    def __repr__(self) -> str:
        scores: object = self.pairs or {name: round(of.f1.mean, 4) for name, of in self.systems.items()}
        return f"Comparison({scores})"
