"""Recognise the output of `csnb classify`, so that its labels are never taken for the truth."""

import re
from collections.abc import Sequence

from csnb.readers.labels import NoLabel

_RESULT = r"(?:input_)*{}(?:_\d+)?"
_REVIEWED = r"人工|正确|真实|审核|复核|修正|校对|标注|true|gold|correct(?:ed)?|human|manual|reviewed"
_LABEL = r"标签|类别|分类|label|class|category"
_PROBABILITY = r"[01]|0?[.,]\d+|1[.,]0+|\d(?:\.\d+)?[eE]-\d+|\d{1,3}(?:\.\d+)?%"  # as Excel may show it


def predicted_columns(names: Sequence[str]) -> list[int]:
    """A file that was classified twice has the first results too, as input_label and input_probability."""
    plain = [name.strip().lower().replace(" ", "_") for name in names]
    has_probability = "probability" in plain
    return [
        index
        for index, (name, following) in enumerate(zip(plain, [*plain[1:], ""], strict=True))
        if (has_probability and re.fullmatch(r"label(?:_\d+)?", name))
        or (
            re.fullmatch(_RESULT.format("labels"), name)
            and following == name.replace("labels", "probabilities")
        )
        or (
            has_probability
            and re.fullmatch(_RESULT.format("label"), name)
            and re.fullmatch(_RESULT.format("probability"), following)
        )
    ]


def is_reviewers(name: str) -> bool:
    """Such as 人工标签 or true_label."""
    return bool(re.fullmatch(rf"(?i)(?:{_REVIEWED})[\s_-]?(?:{_LABEL})|人工标注", name.strip()))


def are_probabilities(cells: Sequence[str]) -> bool:
    """For output with no header. Labels such as 0 and 1, or 0.0 and 1.0, are none."""
    values = {cell for cell in cells if cell}
    return all(re.fullmatch(_PROBABILITY, cell) for cell in values) and bool(
        values - {"0", "1", "0.0", "1.0"}
    )


def predictions_only(predicted: str, among: str) -> NoLabel:
    return NoLabel(
        f"{predicted} holds csnb's own predictions, which are not true labels",
        f"Name the column of true labels, among {among}, with --label-column.",
        in_doubt=True,
    )
