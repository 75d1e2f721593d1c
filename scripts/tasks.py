"""The measuring tasks, from a folder of CORPUS-train and CORPUS-test JSONL files, plain or .xz."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.readers import open_binary

Row = tuple[str, str]
Draw = tuple[list[str], list[str], list[str], list[str]]

TASKS = (
    "sogou9",
    "sogou-edu-sports",
    "sogou-finance-it",
    "thuc-stock-finance",
    "thuc13",
    "titles10",
    "sogou9@10",
    "thuc13@10",
    "titles10@10",
    "titles10@50",
    "toutiao",
    "toutiao@10",
    "tnews",
    "tnews@few",
    "csldcp",
    "csldcp@few",
    "eprstmt",
    "eprstmt@few",
)
CROSS_SOURCE_TASKS = ("sogou-to-thuc", "thuc-to-sogou")
FEWCLUE = ("tnews", "csldcp", "eprstmt")
DRAWS = 3

_SHARED_TOPICS = {"体育": "体育", "教育": "教育", "财经": "财经", "IT": "科技", "科技": "科技"}
# The corpus to train on, the corpus to test on, and the labels kept with their names (None keeps all).
_SOURCES: dict[str, tuple[str, str, dict[str, str] | None]] = {
    "sogou9": ("sogou", "sogou", None),
    "thuc13": ("thucnews", "thucnews", None),
    "titles10": ("titles", "titles", None),
    "sogou-edu-sports": ("sogou", "sogou", {"教育": "教育", "体育": "体育"}),
    "sogou-finance-it": ("sogou", "sogou", {"财经": "财经", "IT": "IT"}),
    "thuc-stock-finance": ("thucnews", "thucnews", {"股票": "股票", "财经": "财经"}),
    **{name: (name, name, None) for name in ("toutiao", *FEWCLUE)},
    "sogou-to-thuc": ("sogou", "thucnews", _SHARED_TOPICS),
    "thuc-to-sogou": ("thucnews", "sogou", _SHARED_TOPICS),
}


@cache
def _records(folder: Path, name: str) -> list[dict[str, Any]]:
    path = min(folder.glob(f"{name}.jsonl*"), default=None)
    if path is None:
        raise CsnbError(f"{folder} holds no {name}.jsonl or {name}.jsonl.xz. Name the data folder.")
    with open_binary(path) as lines:
        return list(map(orjson.loads, lines))


def _rows(folder: Path, name: str, draw: int | None = None) -> list[Row]:
    return [(row["text"], row["label"]) for row in _records(folder, name) if row.get("draw") == draw]


def _kept(rows: list[Row], names: dict[str, str] | None) -> list[Row]:
    return rows if names is None else [(text, names[label]) for text, label in rows if label in names]


def _drawn(rows: list[Row], size: int, draw: int) -> Iterator[Row]:
    seen: Counter[str] = Counter()
    for text, label in rows:
        if seen[label] // size == draw:
            yield text, label
        seen[label] += 1


def _columns(rows: list[Row]) -> tuple[list[str], list[str]]:
    return [text for text, _ in rows], [label for _, label in rows]


def metric(name: str) -> str:
    """FewCLUE's tasks are scored by accuracy, as its published figures are."""
    return "accuracy" if name.partition("@")[0] in FEWCLUE else "macro_f1"


def draws(folder: StrPath, name: str) -> list[Draw]:
    """Training texts and labels, then test texts and labels: once, or for each draw of NAME@k and NAME@few.

    Draw d of NAME@k takes rows d·k to (d+1)·k of each class. Those of NAME@few are FewCLUE's own.
    """
    task, few, size = name.partition("@")
    published = size == "few" and task in FEWCLUE
    if task not in _SOURCES or (few and not published and not (size.isdecimal() and int(size))):
        raise CsnbError(
            f"Unknown task {name!r}. Choose from {', '.join(_SOURCES)}, one of them @k, or "
            f"{', '.join(FEWCLUE)} @few."
        )
    trained_on, tested_on, names = _SOURCES[task]
    if published:
        numbers = sorted({row["draw"] for row in _records(Path(folder), f"{task}-few")})
        parts = [_rows(Path(folder), f"{task}-few", draw) for draw in numbers]
    else:
        train = _kept(_rows(Path(folder), f"{trained_on}-train"), names)
        parts = [list(_drawn(train, int(size), draw)) for draw in range(DRAWS)] if few else [train]
    test = _columns(_kept(_rows(Path(folder), f"{tested_on}-test"), names))
    return [(*_columns(part), *test) for part in parts]


def raw_corpus(folder: StrPath) -> list[str]:
    """The training articles of both sources, without their labels."""
    return [text for name in ("sogou-train", "thucnews-train") for text, _ in _rows(Path(folder), name)]


def unlabelled(folder: StrPath, task: str) -> list[str]:
    """The unlabelled texts that FewCLUE gives with a task."""
    return [row["text"] for row in _records(Path(folder), f"{task}-unlabelled")]
