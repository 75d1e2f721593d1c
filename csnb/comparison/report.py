"""One page that needs no other file. Its libraries are optional, so they load on first use."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from csnb import __version__
from csnb.comparison import formats
from csnb.comparison.answer import answer
from csnb.comparison.records import Experiment, PairStudy
from csnb.comparison.systems import SYSTEMS
from csnb.errors import needs_extra

Chart = dict[str, bytes]  # by file ending

_CHART_NAMES = ("differences", "curve", "classes", "runs-precision", "runs-recall", "runs-f1")
CHART_FILES = [
    f"{name}.{ending}"
    for name in (*_CHART_NAMES, *(f"sweep-{system}" for system in SYSTEMS))
    for ending in ("svg", "pdf")
]


def check_libraries() -> None:
    with needs_extra("compare"):
        import_module("jinja2")
        import_module("matplotlib")


def charts_of(results: Experiment) -> dict[str, Chart]:
    check_libraries()
    from csnb.comparison.charts import draw

    return draw(results)


@cache
def _template() -> Any:
    check_libraries()
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html", globals={"formats": formats, "version": __version__})


def _inline(chart: Chart) -> str:
    svg = chart["svg"].decode()
    return svg[svg.index("<svg") :]


def render(results: Experiment | PairStudy, name: str | None, charts: dict[str, dict[str, Chart]]) -> str:
    """`charts` holds each pair's charts, or under "" those of a single experiment."""
    drawings = {kind: {key: _inline(chart) for key, chart in of.items()} for kind, of in charts.items()}
    return _template().render(results=results, name=name, answer=answer(results, name), drawings=drawings)
