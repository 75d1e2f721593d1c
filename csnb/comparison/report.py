"""One page that needs no other file."""

from functools import cache
from pathlib import Path
from typing import Any

from csnb import __version__
from csnb.comparison import charts, formats
from csnb.comparison.charts import LineChart, Scale, line_chart
from csnb.comparison.store import Json
from csnb.comparison.systems import SYSTEMS
from csnb.errors import needs_extra
from csnb.semantics.keywords import SELECTORS

_PALETTE = "#c8102e #e08a00 #0072b2 #009e73 #7b4fb5 #52606d #d6609a #3fb0d8 #8a6d1d"


def _style(name: str) -> dict[str, str]:
    """A system or a selector keeps its colour in every report. Past the palette, lines are dashed."""
    colours = _PALETTE.split()
    lap, colour = divmod(list(SYSTEMS if name in SYSTEMS else SELECTORS).index(name), len(colours))
    return {"colour": colours[colour], "dashes": "5 3" if lap else "none"}


def _by_run(experiment: Json, measure: str) -> LineChart:
    lines = {name: figures[measure]["runs"] for name, figures in experiment["systems"].items()}
    return line_chart(range(1, experiment["runs"] + 1), lines)


def _means(points: list[Json], system: str) -> list[float]:
    return [point["systems"][system]["macro_f1"]["mean"] for point in points]


def _curve(points: list[Json]) -> LineChart:
    lines = {system: _means(points, system) for system in points[0]["systems"]}
    return line_chart([point["texts_a_class"] for point in points], lines, logarithmic=True)


def _sweep(points: list[Json], system: str) -> LineChart:
    selectors = dict.fromkeys(point["selector"] for point in points)
    lines = {
        name: _means([point for point in points if point["selector"] == name], system) for name in selectors
    }
    return line_chart(sorted({point["features"] for point in points}), lines, logarithmic=True)


def _difference_scale(systems: Json, start: float, end: float) -> Scale:
    paired = [figures["difference"] for figures in systems.values() if figures["difference"]]
    return Scale.covering([0, *(100 * ends[side] for ends in paired for side in ("low", "high"))], start, end)


@cache
def template() -> Any:
    with needs_extra("compare"):
        import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        charts=charts,
        formats=formats,
        style=_style,
        by_run=_by_run,
        curve=_curve,
        sweep=_sweep,
        difference_scale=_difference_scale,
        selects=lambda system: "selector" in SYSTEMS[system].uses,
    )
    return environment.get_template("report.html")


def render(results: Json) -> str:
    return template().render(results=results, version=__version__)
