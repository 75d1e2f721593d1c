"""How far to trust a teacher with a stream in which no text is known to be off topic."""

from dataclasses import replace

import numpy as np

from csnb.aliases import FloatArray
from csnb.training.open_set.background import Sifter, on_topic
from csnb.training.teacher.teacher import Teacher

NOTHING_TO_LEARN_FROM = (
    "The teacher has no text to learn from: there are too few labels, and too few unlabelled texts hold "
    "the seed words. Add some of either, or train without a teacher."
)


def taught(sifter: Sifter, teacher: Teacher, on_labels: bool) -> Sifter:
    """Better margins put the held-out texts, under their true classes, ahead of more of the stream."""
    # The whole stream, since leaving out what csnb finds on topic would favour csnb.
    truth, guesses = sifter.held_truth(), sifter.all_off_topic(sifter.stream)
    is_known = ~truth[:, -1]

    def losses(margins: FloatArray) -> FloatArray:
        held, stream = np.split(margins, [len(truth)])
        leads = np.where(truth, held, -np.inf).max(axis=1) - np.where(truth, -np.inf, held).max(axis=1)
        return 1 - np.sort(on_topic(stream)).searchsorted(leads[is_known]) / len(stream)

    own, its = (
        np.vstack(replace(sifter, teacher=scorer).scored(guesses))
        for scorer in (None, replace(teacher, weight=1.0))
    )
    return replace(sifter, teacher=replace(teacher.checked(own, its, losses), is_checked=on_labels))
