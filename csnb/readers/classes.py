"""Which folder names are classes."""

import re
from collections.abc import Sequence

from csnb.errors import CsnbError

SOGOU_CLASSES = {
    "C000007": "汽车",
    "C000008": "财经",
    "C000010": "IT",
    "C000013": "健康",
    "C000014": "体育",
    "C000016": "旅游",
    "C000020": "教育",
    "C000022": "招聘",
    "C000023": "文化",
    "C000024": "军事",
}
_TRAINING = r"(?i)(?<![a-z])train(?:ing|set)?(?![a-z])|训练(?:[集数语.]|$)"
_TESTING = (
    r"(?i)(?<![a-z])(?:test(?:ing|set)?|dev|val|valid|validation)(?![a-z])|(?:测试|验证)(?:[集数语.]|$)"
)

Parts = tuple[str, ...]


def class_depth(paths: Sequence[Parts], are_articles: bool) -> int:
    """How many wrapper folders lie above the classes, which start where the folders first branch.

    If they never do, the innermost folder is the one class of articles, and mere wrapping to data files.
    """
    depth = 0
    while len(below := {path[depth] for path in paths if len(path) > depth + 1}) == 1:
        depth += 1
    return depth - 1 if depth and are_articles and not below else depth


def check_not_split(paths: Sequence[Parts], root: str) -> None:
    """Reading train and test together would make classes of them, or train on the test set."""
    training = sorted(path for path in paths if path and re.search(_TRAINING, path[-1]))
    testing = [path for path in paths if path and re.search(_TESTING, path[-1])]
    for path in training:
        if any(other[:-1] == path[:-1] and other != path for other in testing):
            raise CsnbError(
                f"{root} holds both training and test data. "
                f"Name the part to read, such as {'/'.join((root, *path))}"
            )
