"""How every chart looks, and how it becomes a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from csnb.comparison.systems import SYSTEMS
from csnb.semantics.keywords import SELECTORS
from csnb.silencing import ignoring_warnings

WIDTH = 4.0  # inches: about a column of a paper, and on a phone its 10-point text is 12 pixels high
_LEGEND_COLUMNS, _LEGEND_ROW = 3, 0.22
_COLOURS = ("#c8102e", "#e08a00", "#0072b2", "#009e73", "#7b4fb5", "#52606d", "#d6609a", "#3fb0d8", "#8a6d1d")
_MARKERS = "osD^vPX"  # they tell lines apart in grey print too
_STYLE: dict[str, Any] = {
    # SVG keeps text as text, so the viewer's fonts draw Chinese names, and matplotlib needs none.
    "svg.fonttype": "none",
    "font.sans-serif": ["DejaVu Sans", "Arial", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"],
    "text.parse_math": False,  # a $ in a name is a $
    "svg.hashsalt": "csnb",  # the same figures give the same file
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e7eb",
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.columnspacing": 0.8,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
}
_NO_DATE: dict[str, Any] = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


@contextmanager
def house_style() -> Iterator[None]:
    """In place of the user's matplotlibrc. The warnings are of glyphs that only the viewer needs."""
    with style.context(["default", _STYLE]), ignoring_warnings(UserWarning):
        yield


def look(name: str) -> dict[str, Any]:
    """A system or a selector looks the same in every chart. Past the last colour, lines are dashed."""
    place = list(SYSTEMS if name in SYSTEMS else SELECTORS).index(name)
    lap, colour = divmod(place, len(_COLOURS))
    return {
        "label": name,
        "color": _COLOURS[colour],
        "marker": _MARKERS[place % len(_MARKERS)],
        "linestyle": "--" if lap else "-",
        "zorder": 3 - place / 100,
    }


def new_axes(height: float, x_title: str, y_title: str = "") -> Axes:
    axes = Figure((WIDTH, height), layout="constrained").add_subplot(xlabel=x_title, ylabel=y_title)
    axes.grid(axis="y" if y_title else "x")
    return axes


def add_legend(axes: Axes) -> None:
    """Above the chart, which grows to make room."""
    figure: Any = axes.figure
    rows = -(-len(axes.get_legend_handles_labels()[1]) // _LEGEND_COLUMNS)
    figure.set_figheight(figure.get_figheight() + rows * _LEGEND_ROW)
    figure.legend(loc="outside upper center", ncols=_LEGEND_COLUMNS)


def saved(axes: Axes, ending: str) -> bytes:
    figure: Any = axes.figure
    figure.savefig(content := BytesIO(), format=ending, metadata=_NO_DATE[ending])
    figure.set_layout_engine("none")  # it is settled, and takes most of the time
    return content.getvalue()
