"""The charts of one experiment."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from csnb.comparison.drawing import add_legend, house_style, look, new_axes, saved
from csnb.comparison.formats import shortened
from csnb.comparison.records import CurvePoint, Estimate, Experiment, Spread, SweepPoint
from csnb.comparison.systems import SYSTEMS

MOST_CLASSES = 20
_LINES_HEIGHT = 2.7
_MOST_TICKS = 6


def _percentages(estimates: Sequence[Estimate]) -> np.ndarray:
    """The means, the lows and the highs."""
    return 100 * np.array([(found.mean, found.low, found.high) for found in estimates]).T


def _mark_sizes(axes: Axes, sizes: Sequence[int]) -> None:
    """A logarithmic axis, with ticks at the true sizes as far as they fit."""
    ticks = [sizes[-1]]
    for size in reversed(sizes[:-1]):
        if np.log(ticks[-1] / size) >= np.log(sizes[-1] / sizes[0]) / _MOST_TICKS:
            ticks.append(size)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.minorticks_off()


def curve(points: Sequence[CurvePoint], measure: str) -> Axes:
    axes = new_axes(_LINES_HEIGHT + 0.4, "training texts, all classes together", f"{measure}, %")
    sizes = [point.train_total for point in points]
    for name in points[0].systems:
        means, lows, highs = _percentages([point.systems[name]["interval"] for point in points])
        axes.plot(sizes, means, **look(name))
        axes.fill_between(sizes, lows, highs, color=look(name)["color"], alpha=0.13, linewidth=0.8)
    _mark_sizes(axes, sizes)
    add_legend(axes)
    return axes


def differences(gaps: dict[str, Estimate], measure: str) -> Axes:
    axes = new_axes(0.7 + 0.28 * len(gaps), f"{measure} minus csnb's, points")
    axes.axvline(0, color="#1f2933", linewidth=1)
    for row, (name, (mean, low, high)) in enumerate(zip(gaps, _percentages([*gaps.values()]).T, strict=True)):
        axes.hlines(row, low, high, look(name)["color"], linewidth=2)
        axes.plot(mean, row, markersize=6, **look(name))
    axes.set_yticks(range(len(gaps)), gaps)
    axes.set_ylim(len(gaps) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return axes


def by_run(scores: dict[str, Spread], measure: str) -> Axes:
    axes = new_axes(_LINES_HEIGHT, "run", f"{measure}, %")
    for name, spread in scores.items():
        axes.plot(range(1, len(spread.runs) + 1), 100 * np.array(spread.runs), **look(name))
    axes.xaxis.set_major_locator(MaxNLocator(_MOST_TICKS, integer=True))
    add_legend(axes)
    return axes


def sweep(points: Sequence[SweepPoint], system: str, measure: str) -> Axes:
    axes = new_axes(_LINES_HEIGHT, "features", f"{measure} of {system}, %")
    sizes = sorted({point.features for point in points})
    for selector in dict.fromkeys(point.selector for point in points):
        means = [100 * point.systems[system].f1.mean for point in points if point.selector == selector]
        axes.plot(sizes, means, **look(selector))
    _mark_sizes(axes, sizes)
    add_legend(axes)
    return axes


def by_class(results: Experiment) -> Axes:
    """Each name stands above its row, where its width does not matter: matplotlib may lack its font."""
    largest = np.argsort(np.negative(results.test_texts), kind="stable")[:MOST_CLASSES]
    names = [str(results.labels[number]) for number in largest]
    axes = new_axes(0.7 + 0.4 * len(names), "F1, %")
    rows = np.arange(len(names))
    for system, figures in results.systems.items():
        means = [100 * figures.classes[name].f1.mean for name in names]
        (dots,) = axes.plot(means, rows, markersize=5, alpha=0.85, **look(system))
        dots.set_linestyle("none")
    for row, name in enumerate(names):
        axes.axhline(row, color="#cbd2d9", linewidth=0.8, zorder=1)
        axes.text(0, row - 0.22, shortened(name), transform=axes.get_yaxis_transform(), in_layout=False)
    axes.set(yticks=[], ylim=(len(names) - 0.6, -0.7))
    axes.spines["left"].set_visible(False)
    add_legend(axes)
    return axes


def _charts(results: Experiment) -> Iterator[tuple[str, Axes]]:
    systems, measure = results.systems, results.measure
    if results.curve:
        yield "curve", curve(results.curve, measure)
    if gaps := {name: of.difference for name, of in systems.items() if of.difference}:
        yield "differences", differences(gaps, measure)
    if results.runs > 1:
        yield "runs-f1", by_run({name: of.f1 for name, of in systems.items()}, measure)
        for kind in ("precision", "recall"):
            yield f"runs-{kind}", by_run({name: of[f"macro_{kind}"] for name, of in systems.items()}, kind)
    for name in systems:
        if results.sweep and "selector" in SYSTEMS[name].uses:
            yield f"sweep-{name}", sweep(results.sweep, name, measure)
    yield "classes", by_class(results)


def draw(results: Experiment) -> dict[str, dict[str, bytes]]:
    """Each chart's files. A PDF must hold its fonts, so the chart with class names has none."""
    with house_style():
        return {
            name: {
                ending: saved(axes, ending) for ending in (["svg"] if name == "classes" else ["svg", "pdf"])
            }
            for name, axes in _charts(results)
        }
