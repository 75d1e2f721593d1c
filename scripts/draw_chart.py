"""Redraw docs/accuracy.svg from the accuracy table in docs/benchmarks.md."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
TASKS = {
    "thuc13": "13 classes of articles",
    "sogou9": "9 classes of articles",
    "titles10": "10 classes of headlines",
    "thuc13@10": "13 classes of articles, 10 labels each",
    "sogou9@10": "9 classes of articles, 10 labels each",
    "titles10@10": "10 classes of headlines, 10 labels each",
}
SYSTEMS = {
    "csnb": ("csnb", "#b3331f"),
    "fasttext": ("fastText + csnb's vectors", "#2f6690"),
    "fasttext-plain": ("fastText", "#8fb8d8"),
    "svm-chars": ("character SVM", "#a9a397"),
}
LEFT, SCALE, BAR, GROUP, TOP = 270, 4.4, 13, 66, 62


def table() -> dict[str, dict[str, str]]:
    lines = dropwhile(
        lambda line: not line.startswith("| task | nb"),
        (DOCS / "benchmarks.md").read_text("utf-8").splitlines(),
    )
    header, _, *rows = (
        [cell.strip(" *") for cell in line.strip("|").split("|")] for line in takewhile(bool, lines)
    )
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def shapes(scores: dict[str, dict[str, str]]) -> Iterator[str]:
    yield '<rect width="100%" height="100%" fill="#fff"/>'
    yield '<text x="12" y="22" font-size="15" font-weight="bold">Macro-F1 on public Chinese news</text>'
    left = 12
    for name, colour in SYSTEMS.values():
        yield f'<rect x="{left}" y="35" width="11" height="11" fill="{colour}"/>'
        yield f'<text x="{left + 16}" y="45">{name}</text>'
        left += 40 + 7 * len(name)
    for group, (task, title) in enumerate(TASKS.items()):
        top = TOP + group * GROUP
        yield f'<text x="{LEFT - 8}" y="{top + 2 * BAR + 4}" text-anchor="end">{title}</text>'
        for bar, (system, (_, colour)) in enumerate(SYSTEMS.items()):
            score, y = float(scores[task][system]), top + bar * BAR
            yield f'<rect x="{LEFT}" y="{y}" width="{score * SCALE:.0f}" height="{BAR - 2}" fill="{colour}"/>'
            yield f'<text x="{LEFT + score * SCALE + 4:.0f}" y="{y + 10}" font-size="11">{score:.1f}</text>'


if __name__ == "__main__":
    size = f'width="750" height="{TOP + len(TASKS) * GROUP}" font-family="sans-serif" font-size="12"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes(table()), "</svg>\n"]
    (DOCS / "accuracy.svg").write_text("\n".join(lines), "utf-8")
