"""Redraw docs/accuracy.svg from the accuracy table in docs/benchmarks.md."""

from itertools import dropwhile, takewhile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from csnb.comparison.drawing import house_style, saved

DOCS = Path(__file__).parent.parent / "docs"
TASKS = {
    "thuc13": "13 classes of articles",
    "sogou9": "9 classes of articles",
    "titles10": "10 classes of headlines",
    "thuc13@10": "13 classes of articles,\n10 labels each",
    "sogou9@10": "9 classes of articles,\n10 labels each",
    "titles10@10": "10 classes of headlines,\n10 labels each",
}
SYSTEMS = {
    "csnb": ("csnb", "#b3331f"),
    "fasttext": ("fastText + csnb's vectors", "#2f6690"),
    "fasttext-plain": ("fastText", "#8fb8d8"),
    "svm-chars": ("character SVM", "#a9a397"),
}
BAR = 0.2  # of the distance between tasks


def table() -> dict[str, dict[str, str]]:
    lines = dropwhile(
        lambda line: not line.startswith("| task | nb"),
        (DOCS / "benchmarks.md").read_text("utf-8").splitlines(),
    )
    header, _, *rows = (
        [cell.strip(" *") for cell in line.strip("|").split("|")] for line in takewhile(bool, lines)
    )
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def chart(scores: dict[str, dict[str, str]]) -> bytes:
    with house_style():
        figure = Figure((7, 5), layout="constrained")
        axes = figure.add_subplot(xlabel="macro-F1 on public Chinese news, %", xlim=(0, 104))
        rows = np.arange(len(TASKS))
        for place, (system, (name, colour)) in enumerate(SYSTEMS.items()):
            widths = [float(scores[task][system]) for task in TASKS]
            bars = axes.barh(rows + place * BAR, widths, 0.9 * BAR, color=colour, label=name)
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8.5)
        axes.set_yticks(rows + BAR * (len(SYSTEMS) - 1) / 2, TASKS.values())
        axes.set_ylim(len(TASKS) - BAR, -BAR)
        figure.legend(loc="outside upper center", ncols=len(SYSTEMS))
        return saved(axes, "svg")


if __name__ == "__main__":
    (DOCS / "accuracy.svg").write_bytes(chart(table()))
