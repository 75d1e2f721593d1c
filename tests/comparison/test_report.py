import pytest

import csnb
from csnb.comparison.charts import BOTTOM, TOP, Scale, line_chart

MARKUP = "<img src=x onerror=\"document.title='run'\">体育</th>"


@pytest.mark.parametrize(
    ("values", "ticks"),
    [([91.3, 98.2], [90, 92, 94, 96, 98, 100]), ([-1.2, 0], [-1.5, -1, -0.5, 0]), ([100, 100], [99.98, 100])],
)
def test_ticks_are_round_and_cover_the_values(values, ticks):
    assert Scale.covering(values, 0, 1).ticks == ticks


def test_points_fall_where_the_axes_say():
    (x1, y1, _), (x2, y2, _), (x3, y3, _) = line_chart(
        [1, 10, 100], {"nb": [0, 0.5, 1]}, logarithmic=True
    ).lines["nb"]
    assert (x2, y1, y2, y3) == ((x1 + x3) / 2, BOTTOM, (BOTTOM + TOP) / 2, TOP)


@pytest.mark.parametrize(("protocol", "charts"), [("curve", 4), ("sweep", 5), ("paper", 6)])
def test_the_report_stands_alone_and_labels_stay_text(news, browser, tmp_path, protocol, charts):
    labels = [MARKUP if label == news[1][0] else label for label in news[1]]
    small = {"runs": 2, "sizes": [5], "selectors": ["mi", "df"], "feature_counts": [50, 500]}
    csnb.compare(
        news[0], labels, protocol=protocol, systems=["nb", "knn", "webcat"], output=tmp_path, **small
    )
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert (len(requests), page.locator("img, script").count()) == (1, 0)
    assert MARKUP in page.locator("body").text_content()
    assert page.locator("figure svg").count() == charts
    page.close()
