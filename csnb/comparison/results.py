"""The result of a comparison, and its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import orjson

from csnb.aliases import StrPath
from csnb.comparison.report import render
from csnb.comparison.store import Json, write_json
from csnb.errors import CsnbError
from csnb.files import atomic_output, check_replaceable, check_writable_folder
from csnb.guard import protect_inputs

RUNS = "runs"
_RESULTS, _REPORT = "results.json", "report.html"
_SUBFOLDERS = ("", "easiest", "hardest", "pair")


def check_folder(folder: StrPath, inputs: Iterable[StrPath]) -> None:
    """That a comparison can write all its files there, and that none of them is an input."""
    files = [Path(folder, subfolder, name) for subfolder in _SUBFOLDERS for name in (_RESULTS, _REPORT)]
    check_writable_folder(folder)
    protect_inputs(inputs, [*files, Path(folder, RUNS), *Path(folder, RUNS).glob("*/*.json")])
    for file in filter(Path.exists, files):
        check_replaceable(file)


@dataclass(frozen=True, repr=False)
class Comparison:
    """`results` is what results.json holds."""

    results: Json

    @property
    def systems(self) -> dict[str, Json]:
        """Each system's figures: `systems["csnb"]["macro_f1"]["mean"]`."""
        if self.pairs:
            raise CsnbError(
                f"The paper's protocol has figures by pair: use .pairs[{next(iter(self.pairs))!r}]."
            )
        return self.results["systems"]

    @property
    def pairs(self) -> dict[str, "Comparison"]:
        """Under the paper's protocol: "easiest" and "hardest", or "pair" where there are just two classes."""
        return {name: Comparison(results) for name, results in self.results.get("pairs", {}).items()}

    def save(self, folder: StrPath) -> None:
        """Write results.json and report.html, and a subfolder with both for each pair."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        write_json(Path(folder, _RESULTS), self.results, orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY)
        with atomic_output(Path(folder, _REPORT)) as scratch:
            scratch.write_text(render(self.results), "utf-8")
        for name, pair in self.pairs.items():
            pair.save(Path(folder, name))

    def __repr__(self) -> str:
        scores = self.pairs or {name: round(of["macro_f1"]["mean"], 4) for name, of in self.systems.items()}
        return f"Comparison({scores})"
