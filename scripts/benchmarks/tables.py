"""Markdown tables of measurements."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from benchmarks.measuring import CORES, Cost

MIB = 2**20
LIBRARIES = ("csnb", "numpy", "fasttext-community", "rjieba", "jieba", "gensim")


@dataclass(frozen=True)
class Race:
    job: str
    ours: Cost
    theirs: Cost | None = None
    all_cores: Cost | None = None


def duration(cost: Cost | None) -> str:
    if cost is None:
        return ""
    unit, name = next(pair for pair in ((1, "s"), (1e-3, "ms"), (0, "µs")) if cost.seconds >= pair[0])
    return f"{float(f'{cost.seconds / (unit or 1e-6):.3g}'):g} {name}"


def peak(cost: Cost | None) -> str:
    return f"{cost.peak_bytes / MIB:,.0f} MiB" if cost and cost.peak_bytes else ""


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns with nothing in them are left out."""
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row[column] for column in kept)} |" for row in (header, rule, *rows))


def race_table(races: Sequence[Race], peer: str = "rjieba + fastText") -> str:
    header = ("", "csnb", peer, "csnb's speed", f"csnb, {len(CORES)} cores", "csnb's peak", "peer's peak")
    rows = [
        (
            race.job,
            duration(race.ours),
            duration(race.theirs),
            f"{race.theirs.seconds / race.ours.seconds:.2f}×" if race.theirs else "",
            duration(race.all_cores),
            peak(race.ours),
            peak(race.theirs),
        )
        for race in races
    ]
    return markdown(header, rows)


def describe_run(quick: bool) -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"# Benchmark{' (quick: a subsample, so the figures say little)' if quick else ''}\n\n"
        f"{platform.machine()}, {len(CORES)} cores, Python {platform.python_version()}; {libraries}.\n"
        "Times start from raw text, on one thread unless a column says otherwise. Articles are sogou9's "
        "and headlines titles10's. fastText has `epoch=25, lr=1.0, dim=50`."
    )
