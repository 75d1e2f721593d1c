"""Where the marks of a chart go. The report's template draws them as SVG, so the browser sets all text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT = 440, 260
LEFT, RIGHT, TOP, BOTTOM = 46, 420, 12, 220
_MOST_TICKS = 10


@dataclass(frozen=True)
class Scale:
    """Maps the round range of `ticks` onto the pixels from `start` to `end`."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        low, high = min(values), max(values)
        rough = max(high - low, 0.1) / 5
        power = 10 ** np.floor(np.log10(rough))
        step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough)
        last = np.ceil(round(high / step, 6))
        first = min(np.floor(round(low / step, 6)), last - 1)
        return cls((np.arange(first, last + 1) * step + 0.0).round(6).tolist(), start, end)

    def at(self, value: float) -> float:
        return round(float(np.interp(value, [self.ticks[0], self.ticks[-1]], [self.start, self.end])), 1)


@dataclass(frozen=True)
class LineChart:
    x_ticks: list[tuple[float, int]]
    y: Scale
    lines: dict[str, list[tuple[float, float, float]]]  # x and y in pixels, and the value


def line_chart(
    xs: Sequence[int], shares: Mapping[str, Sequence[float]], logarithmic: bool = False
) -> LineChart:
    """A line for each name, with its shares drawn as percentages."""
    places = np.log(xs) if logarithmic else np.array(xs, float)
    across = (places - places[0]) / np.ptp(places) if len(xs) > 1 else np.array([0.5])
    pixels = (LEFT + 10 + across * (RIGHT - LEFT - 20)).round(1).tolist()
    y = Scale.covering([100 * share for line in shares.values() for share in line], BOTTOM, TOP)
    ticks: list[tuple[float, int]] = []
    for pixel, x in reversed(list(zip(pixels, xs, strict=True))):
        if not ticks or ticks[-1][0] - pixel >= (RIGHT - LEFT - 20) / (_MOST_TICKS + 1):
            ticks.append((pixel, x))
    lines = {
        name: [(pixel, y.at(100 * share), share) for pixel, share in zip(pixels, line, strict=True)]
        for name, line in shares.items()
    }
    return LineChart(ticks, y, lines)
