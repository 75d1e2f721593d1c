"""Topics within topics: the label 体育##足球 is a child of 体育."""

from csnb.aliases import Label

LEVEL_MARK = "##"


def lineage(label: Label) -> list[Label]:
    """The label's ancestors from the top down, and then the label."""
    parts = label.split(LEVEL_MARK) if isinstance(label, str) else []
    if len(parts) < 2 or not all(parts):  # such as C##
        return [label]
    return [LEVEL_MARK.join(parts[:depth]) for depth in range(1, len(parts) + 1)]
