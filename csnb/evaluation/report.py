"""What an evaluation finds. Scores run from 0 to 1.

Labels go by name, since a file's 3 may be a model's "3".
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClassScores:
    label: str
    precision: float
    recall: float
    f1: float
    texts: int


@dataclass(frozen=True)
class LevelScores:
    level: int  # 1 is the top
    accuracy: float
    macro_f1: float
    micro_f1: float


@dataclass(frozen=True)
class Mistake:
    probability: float
    label: str  # several are joined by commas
    predicted: str
    source: str
    excerpt: str
    index: int  # of the text


@dataclass(frozen=True)
class Evaluation:
    texts: int
    accuracy: float  # the share of texts whose labels are exactly right
    macro_f1: float
    micro_f1: float  # above the accuracy where some texts got no label, which is no false alarm
    calibration_error: float
    no_label: int
    trained_on: int | None  # how many of the texts, if the model records its own
    unknown_labels: list[str]  # wrong whatever the model says, but off topic to an open-set model
    classes: list[ClassScores]
    # True class x predicted class, as in `classes`. The last column is "no label", and an open-set model
    # has a last row for off-topic texts. Empty where texts have several labels.
    confusion: list[list[int]]
    mistakes: list[Mistake]  # the most confident
    levels: list[LevelScores]  # empty unless labels have levels
