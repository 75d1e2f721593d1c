import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

import csnb
from csnb.comparison import charts
from csnb.comparison.records import Estimate, Lead
from csnb.comparison.report import CHART_FILES
from csnb.comparison.systems import SYSTEMS

MARKUP = "<img src=x onerror=\"document.title='run'\">体育</th>"
MONEY = "$x^$ & <b>股票\x07"
LONG = "普通高等学校招生全国统一考试" * 5
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def compared(news, tmp_path_factory):
    """A protocol's comparison and its folder, made once."""
    names = dict(zip(dict.fromkeys(news[1]), (MARKUP, MONEY, LONG), strict=True))
    labels, made = [names[label] for label in news[1]], {}
    small = {"runs": 2, "sizes": [5, 20], "selectors": ["mi", "df"], "feature_counts": [50, 500]}

    def of(protocol):
        if protocol not in made:
            folder = tmp_path_factory.mktemp(protocol)
            systems = ["csnb", "nb-bernoulli", "svm-vectors"] if protocol == "splits" else ["nb", "webcat"]
            options = {"protocol": protocol, "systems": systems, "name": "<i>news.csv", **small}
            # The last class is small, so it runs out on the curve.
            made[protocol] = csnb.compare(news[0][:130], labels[:130], output=folder, **options), folder
        return made[protocol]

    return of


@pytest.fixture
def opened(browser):
    page = browser.new_page(viewport=PHONE)
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))

    def at(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield at
    page.close()


def on_screen(locator):
    boxes = locator.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    return bool(boxes) and all(box["left"] >= 0 and box["right"] <= PHONE["width"] - 14 for box in boxes)


@pytest.mark.parametrize(("protocol", "count"), [("splits", 5), ("curve", 5), ("sweep", 5), ("paper", 8)])
def test_the_report_stands_alone_fits_a_phone_and_labels_stay_text(compared, opened, protocol, count):
    comparison, folder = compared(protocol)
    page = opened(folder)
    assert (len(page.requested), page.locator("img, script, b, i").count()) == (1, 0)
    assert MARKUP in page.locator("body").text_content()
    assert page.locator("figure svg").count() == count
    assert page.locator("h1 + p").text_content() == comparison.answer.splitlines()[0]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert on_screen(page.locator("figure text"))
    pixels = "all => all.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
    assert min(page.locator("figure text:not([transform*='-90'])").evaluate_all(pixels)) >= 12


def test_on_a_phone_f1_and_its_interval_show_and_row_names_stay(compared, opened):
    page = opened(compared("splits")[1])
    shown = page.locator(".scores tr > :nth-child(-n+3)")
    assert shown.all_text_contents()[:3] == ["system", "macro-F1", "minus csnb's [95%]"]
    assert on_screen(shown) and on_screen(page.locator("[open] tr > :nth-child(2)"))
    assert not on_screen(page.locator(".scores td"))
    page.locator(".wide").evaluate_all("all => all.forEach(table => table.scrollLeft = 9999)")
    assert on_screen(page.locator(".scores tr > :is(:first-child, :last-child)"))
    assert on_screen(page.locator("[open] tr > :first-child"))


def test_a_curve_comes_first_with_its_true_sizes(compared, opened):
    page = opened(compared("curve")[1])
    first = page.locator("figure, table").first
    assert first.get_attribute("data-chart") == "curve"
    assert {"15", "47", "91"} <= set(first.locator("text").all_text_contents())
    rows = page.locator("table").first.locator("tr > th:first-child").all_text_contents()
    assert rows[1:] == ["15 (5)", "47 (7-20)", "91 (7-42)"]


def test_the_curve_draws_the_means_and_the_intervals(compared):
    points = compared("curve")[0].results.curve
    axes = charts.curve(points, "macro-F1")
    figures = [point.systems["nb"] for point in points]
    assert axes.lines[0].get_ydata() == pytest.approx([100 * of.macro_f1.mean for of in figures])
    band = axes.collections[0].get_paths()[0].vertices
    for size, of in zip((15, 47, 91), figures, strict=True):
        ends = np.unique(band[band[:, 0] == size, 1])
        assert ends == pytest.approx([100 * of.interval.low, 100 * of.interval.high])


def test_chart_files_keep_names_as_text_whatever_the_users_matplotlibrc(compared, tmp_path, recwarn):
    comparison, folder = compared("splits")
    drawn = [
        text.text for text in ElementTree.parse(folder / "charts" / "classes.svg").iterfind(".//{*}text")
    ]
    assert {"$x^$ & <b>股票 ", f"{LONG[:23]}…", f"{MARKUP[:23]}…"} <= set(drawn)
    assert (folder / "charts" / "differences.pdf").read_bytes().startswith(b"%PDF")
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        replace(comparison).save(tmp_path)
        assert matplotlib.rcParams["text.usetex"]
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]
    for file in (folder / "charts").iterdir():
        assert (tmp_path / "charts" / file.name).read_bytes() == file.read_bytes()


def test_the_legend_of_all_systems_fits_the_chart(compared):
    spread = compared("splits")[0].systems["csnb"].macro_f1
    with charts.house_style():
        figure = charts.by_run(dict.fromkeys(SYSTEMS, spread), "F1").figure
        figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().x0 >= 0


@pytest.mark.parametrize("protocol", ["splits", "curve", "sweep", "paper"])
def test_no_chart_replaces_an_input(compared, protocol):
    folder = compared(protocol)[1]
    files = list(folder.rglob("charts/*"))
    assert files and {file.name for file in files} <= set(CHART_FILES)
    with pytest.raises(csnb.CsnbError, match="part of the input"):
        csnb.compare([], [], synonyms=files[-1], output=folder)


def test_a_file_in_the_way_of_the_charts_is_refused_before_any_work(tmp_path):
    (tmp_path / "charts").write_text("mine")
    with pytest.raises(csnb.CsnbError, match="cannot be a folder"):
        csnb.compare([], [], output=tmp_path)


@pytest.mark.parametrize(
    ("gap", "verdict"),
    [
        (Estimate(0.02, 0.01, 0.03, ""), "2.00 points over svm is clear (95% interval: 1.00 to 3.00)."),
        (Estimate(0.02, -0.01, 0.05, ""), "over svm is not clear (95% interval: -1.00 to 5.00)."),
        (Estimate(0, -0.01, 0.01, ""), "nb and svm tied for first place with a macro-F1 of 90.00%."),
        (None, "nb, the only system run, scored a macro-F1 of 90.00%."),
    ],
)
def test_the_answer_says_whether_the_gap_is_clear(compared, gap, verdict):
    comparison = compared("splits")[0]
    results = replace(comparison.results, labels=["体育", "教育"], lead=Lead("nb", 0.9, gap and "svm", gap))
    answer = replace(comparison, results=results).answer
    assert answer.startswith("On <i>news.csv (130 texts in 体育 and 教育), nb") and answer.endswith(verdict)


def test_the_answer_sets_the_best_system_against_the_second(news):
    found = csnb.compare(*news, systems=["tree", "nb", "svm"], runs=3)
    (low, _), (second, runner_up), (best, winner) = sorted((of.f1.mean, n) for n, of in found.systems.items())
    assert low < second < best
    assert re.search(
        f"{winner} scored best.* {100 * (best - second):.2f} points over {runner_up}", found.answer
    )
