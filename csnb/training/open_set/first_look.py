"""What a model that has not seen the stream makes of it. No topic can hide from that one by being common."""

from typing import NamedTuple, Self

import numpy as np

from csnb.aliases import BoolArray
from csnb.model.model import Model
from csnb.training.open_set.background import SHARE_RANGE

_PLAINLY_ON = 0.85  # a probability
# The shares of on-topic and of off-topic texts that usually reach it.
_PLAIN_OF_ON, _PLAIN_OF_OFF = 0.67, 0.02


class FirstLook(NamedTuple):
    likely_on: BoolArray  # of each text: the best, and as many as seem to be on topic
    largest_share: float  # those, and the texts in which the model knows no word

    @classmethod
    def of(cls, alone: Model, stream: list[str], workers: int | None) -> Self:
        chances = alone.predict_proba(stream, workers=workers).sum(axis=1)
        unread = np.array(alone.rank(stream, workers=workers).confidence) == 0
        plain = float(np.mean(chances > _PLAINLY_ON))
        share = max(plain, (plain - _PLAIN_OF_OFF) / (_PLAIN_OF_ON - _PLAIN_OF_OFF))
        likely_on = chances > np.quantile(chances, 1 - np.clip(share, *SHARE_RANGE))
        return cls(likely_on, float(np.mean(likely_on | unread)))
