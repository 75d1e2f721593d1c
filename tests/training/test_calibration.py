import numpy as np
import pytest
from scipy.special import softmax

from csnb.training.calibration import Calibration, HeldOut, advantage, head_starts


def drawn(margins, probabilities):
    truth = np.random.default_rng(1).multinomial(1, probabilities).argmax(axis=1)
    return HeldOut(np.arange(len(truth)), truth, margins.astype(np.float32))


@pytest.mark.parametrize(("sharpness", "power"), [(1.7, 0.0), (3.0, 0.7)])
def test_known_constants_are_recovered(sharpness, power):
    random = np.random.default_rng(0)
    margins = random.normal(size=(20_000, 4)) * random.uniform(0.1, 1.5, (20_000, 1))
    spreads = margins.max(axis=1, keepdims=True) - margins.mean(axis=1, keepdims=True)
    found = Calibration().fitted(drawn(margins, softmax(sharpness * margins / spreads**power, axis=1)))
    assert found.sharpness == pytest.approx(sharpness, rel=0.07)
    assert found.spread_power == pytest.approx(power, abs=0.1)


def test_the_same_scores_from_fewer_texts_give_a_duller_model():
    random = np.random.default_rng(0)
    margins = random.normal(size=(4000, 3)).astype(np.float32)
    many = drawn(margins, softmax(2 * margins, axis=1))
    truth = Calibration().fitted(many)
    parts = [HeldOut(*(part[start::100] for part in vars(many).values())) for start in range(100)]
    confidences = [truth.fitted(part).confidence(margins).mean() for part in parts]
    assert -0.05 < np.mean(confidences) - truth.confidence(margins).mean() < -0.005


def test_the_usual_power_rises_with_the_classes_and_stays_below_one():
    powers = [Calibration().for_classes(classes).spread_power for classes in (2, 16, 67, 5000)]
    assert powers == pytest.approx([0.25, 0.55, 0.76, 0.9], abs=0.01)


@pytest.mark.parametrize("handicap", [0.0, 0.6])
def test_a_small_class_gets_back_what_the_fit_took_from_it(handicap):
    sizes = np.array([3000, 3000, 300])
    truth = np.arange(3).repeat(sizes)
    margins = np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.25, (len(truth), 3)) - [0, 0, handicap]
    offsets = head_starts(sizes, HeldOut(truth, truth, margins.astype(np.float32)))
    assert offsets[:2].tolist() == [0, 0]
    assert handicap - 0.3 < offsets[2] < handicap + 0.05


def test_advantage_counts_in_standard_errors():
    random = np.random.default_rng(0)
    margins = random.normal(size=(2000, 3))
    good = drawn(margins, softmax(2 * margins, axis=1))
    poor = HeldOut(good.rows, good.truth, good.margins + random.normal(size=(2000, 3)).astype(np.float32))
    assert advantage(good, poor) == -advantage(poor, good) > 5
    assert advantage(good, good) == 0


def test_a_class_with_no_held_out_text_has_no_f1():
    held_out = HeldOut(np.arange(3), np.array([0, 0, 1]), np.eye(4, dtype=np.float32)[[0, 3, 1]])
    assert held_out.facts() == {"held_out_f1": pytest.approx((2 / 3 + 1) / 2), "held_out_texts": 3}
