from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import csnb
from csnb.model.decision import Decision

ARTICLE = "球队夺得联赛冠军，主教练称赞球员的进球"


@pytest.fixture
def open_page(browser):
    """No page may raise an error, or ask anything of another origin."""
    contexts, faults = [], []

    def open_page(client, **options):
        contexts.append(browser.new_context(**{"locale": "en-GB", **options}))
        page, address = contexts[-1].new_page(), str(client.base_url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def submit(page, text):
    page.fill("#text", text)
    page.click("#submit")


def test_shows_the_label_evidence_and_clusters(open_page, client, model):
    page = open_page(client)
    text = f"😀𠮷🎉{ARTICLE}"  # each of the first three is two UTF-16 units
    submit(page, text)
    explanation = model.explain(text)
    expect(page.locator("#label")).to_have_text("体育")
    shown = float(page.text_content("#probability").strip(">%"))
    assert shown == pytest.approx(100 * explanation.probability, abs=0.11)
    assert page.locator("#probabilities .name").all_text_contents() == list(explanation.probabilities)
    assert page.text_content("#marked") == text
    marked = page.locator("#marked mark").all_text_contents()
    words = [text[word.start : word.end] for word in explanation.words]
    assert words[0] in marked
    assert set(marked) <= set(words)
    page.locator("#marked mark", has_text=words[0]).first.click()
    expect(page.locator("#detail")).to_contain_text(f"{words[0]} {explanation.words[0].contribution:+.2f}")
    for shown in (page.locator("#marked mark").first, page.locator("#detail")):  # also in a text of one line
        expect(shown).to_be_in_viewport(ratio=0.9)
    assert any(cluster.keywords[0] in page.text_content("#clusters") for cluster in explanation.clusters)


def test_markup_in_texts_and_labels_stays_text(open_page, serve, news):
    markup = '<img src="x" onerror="window.ran = true">'
    page = open_page(serve(csnb.train(news[0], [markup + label for label in news[1]])))
    text = f"{markup}<script>window.ran = true</script><b>{ARTICLE}</b> &amp; a<b"
    submit(page, text)
    expect(page.locator("#label")).to_have_text(f"{markup}体育")
    assert page.text_content("#marked") == text
    assert page.locator("main img, main script, main b").count() == 0
    assert page.evaluate("window.ran") is None


def test_follows_the_browsers_language_and_switches(open_page, client):
    page = open_page(client, locale="zh-CN")
    expect(page.locator("#submit")).to_have_text("分类")
    submit(page, "😀")
    expect(page.locator("#hint")).to_contain_text("不给出类别")
    page.click("#language")
    expect(page.locator("#hint")).to_contain_text("no label")
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator("#evidence")).to_be_hidden()
    page.reload()
    expect(page.locator("#submit")).to_have_text("Classify")
    keys = page.evaluate(
        "import('./phrases.js').then(({ PHRASES }) => Object.values(PHRASES).map(Object.keys))"
    )
    assert keys[0] == keys[1]


def test_fits_a_phone(open_page, client):
    page = open_page(client, viewport={"width": 320, "height": 640})
    submit(page, ARTICLE + "x" * 300)
    expect(page.locator("#evidence")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_asks_for_the_token(open_page, serve, model):
    page = open_page(serve(model, token="s3cret"))
    expect(page.locator("#token")).to_be_visible()
    for token, message in (
        ("", "needs an access token"),
        ("wrong", "token is wrong"),
        ("密", "token is wrong"),
    ):
        page.fill("#token", token)
        submit(page, ARTICLE)
        expect(page.locator("#error")).to_contain_text(message)
    page.fill("#token", "s3cret")
    page.click("#submit")
    expect(page.locator("#label")).to_have_text("体育")
    expect(page.locator("#error")).to_be_hidden()


def test_a_failure_clears_the_last_answer(open_page, client):
    page = open_page(client)
    expect(page.locator("#token")).to_be_hidden()
    page.evaluate(r"text => { document.getElementById('text').value = '\ud83d' + text }", ARTICLE)
    page.click("#submit")
    expect(page.locator("#label")).to_have_text("体育")
    page.evaluate("document.getElementById('text').value = 'a '.repeat(50001)")
    page.click("#submit")
    expect(page.locator("#error")).to_contain_text("100,000")
    expect(page.locator("#winner")).to_be_hidden()
    page.context.set_offline(True)
    page.click("#sample")
    expect(page.locator("#error")).to_contain_text("does not answer")


PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1180, "height": 720}
LONG = "今天，明天。\n" * 300 + "球赛" + "\n今天，明天。" * 300


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_deciding_words_lead_to_their_place_and_the_answer_stands_beside_it(
    open_page, serve, open_model, viewport
):
    page = open_page(serve(open_model), viewport=viewport)
    submit(page, f"央行{LONG}")
    words = page.locator("#deciding button")
    expect(words).to_contain_text(["球赛 +", "央行 −"])
    expect(page.locator("#about-numbers")).to_contain_text("from your text")
    mark = page.locator("#marked mark", has_text="球赛")
    expect(mark).not_to_be_in_viewport()
    words.first.click()
    expect(mark).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#detail")).to_be_in_viewport(ratio=0.9)
    assert page.text_content("#detail") == words.first.text_content()
    word, answer = mark.bounding_box(), page.locator("#detail").bounding_box()
    assert 0 < answer["y"] - word["y"] - word["height"] < 20
    submit(page, LONG)
    expect(words).to_have_count(1)
    assert page.evaluate("document.getElementById('reading').scrollTop") == 0
    expect(page.locator("#detail")).to_be_hidden()


def test_the_text_is_one_tab_stop_and_arrows_pick_its_words(open_page, serve, open_model):
    page = open_page(serve(open_model))
    submit(page, "球赛，央行。" * 100)
    expect(page.locator("#marked mark")).to_have_count(200)
    page.locator("#deciding button").last.focus()
    page.keyboard.press("Tab")
    for key, word in (("ArrowRight", "球赛"), ("ArrowRight", "央行"), ("ArrowLeft", "球赛")):
        page.keyboard.press(key)
        expect(page.locator("#detail strong")).to_contain_text(word)
    expect(page.locator("#detail")).to_contain_text("100 times")
    page.keyboard.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator("footer a")).to_be_focused()


def test_a_hanging_request_shows_no_old_label_and_times_out(open_page, client):
    page = open_page(client)
    page.clock.install()
    submit(page, ARTICLE)
    expect(page.locator("#label")).to_have_text("体育")
    page.fill("#text", "股市大涨")
    expect(page.locator("#hint")).to_contain_text("text has changed")
    held = []
    page.route("**/v1/explain", lambda route: held.append(route))
    with page.expect_request("**/v1/explain"):
        page.click("#submit")
    expect(page.locator("#hint")).to_have_text("Classifying…")
    expect(page.locator("#winner")).to_be_hidden()
    expect(page.locator("#evidence")).to_be_hidden()
    page.clock.fast_forward(21_000)
    expect(page.locator("#error")).to_contain_text("20 seconds")
    expect(page.locator("#verdict")).to_have_attribute("aria-busy", "false")
    for route in held:
        route.abort()


def answering(status, body):
    return lambda route: route.fulfill(status=status, body=body)


def test_each_failure_is_named(open_page, client):
    page = open_page(client)
    for status, body, message in (
        (502, "<html><h1>Bad Gateway</h1></html>", "HTTP 502"),
        (500, '{"error": "boom"}', "HTTP 500"),
        (403, '{"detail": [{}]}', "HTTP 403"),
        (200, "<html>Log in</html>", "did not come from csnb"),
        (503, '{"detail": "busy"}', "busy. Try again"),
        (422, '{"detail": "<b>why</b>"}', "refused the request: <b>why</b>"),
    ):
        page.route("**/v1/explain", answering(status, body), times=1)
        submit(page, ARTICLE)
        expect(page.locator("#error")).to_contain_text(message)


def test_the_sample_can_be_undone(open_page, client):
    page = open_page(client)
    page.fill("#text", ARTICLE)
    for undo in (lambda: page.press("#text", "ControlOrMeta+z"), lambda: page.click("#restore")):
        page.dblclick("#sample")
        expect(page.locator("#marked")).to_contain_text("央行")
        undo()
        expect(page.locator("#text")).to_have_value(ARTICLE)
        expect(page.locator("#restore")).to_be_hidden()


LINES = """node => {
    const range = new Range();
    return [...node.childNodes].filter((part) => part.data).map((part) => {
        range.selectNode(part);
        return range.getClientRects().length;
    });
}"""


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_long_and_many_labels(open_page, serve, several_model, viewport):
    names = ["news_entertainment", "Telecommunications", "马克思主义理论与思想政治教育", *map(str, range(29))]
    scorer = several_model.scorer
    table = np.tile(-np.arange(32, dtype=np.float16), (len(scorer.table), 1))
    many = replace(
        several_model,
        scorer=replace(scorer, table=table, bias=np.zeros(32)),
        decision=Decision(names, np.full(32, 1 / 32)),
    )
    page = open_page(serve(many), viewport=viewport)
    submit(page, "校队")
    expect(page.locator("#label")).to_have_text(names[0])
    for name in page.locator("#label, #probabilities .name").all():
        assert set(name.evaluate(LINES)) == {1}  # no word is broken
    place = "document.getElementById('submit').offsetTop"
    before = page.evaluate(place)
    page.click("#more summary")
    expect(page.locator("#more .name")).to_have_count(27)
    assert page.evaluate(place) == before
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_words_with_entities_and_tags_inside(open_page, client, model):
    page = open_page(client)
    text = "球&#38431;，冠&#x519b;，联<b>赛</b>，&#29699;员"
    submit(page, text)
    expect(page.locator("#marked mark")).to_have_text(["球&#38431;", "冠&#x519b;", "联<b>赛", "&#29699;员"])
    assert page.text_content("#marked") == text
    listed = {word.split()[0] for word in page.locator("#deciding button").all_text_contents()}
    assert listed == {"球队", "冠军", "联赛", "球员"}
    headings = "、".join(page.locator("#clusters strong").all_text_contents())
    assert set(headings.split("、")) <= listed
    expect(page.locator("#groups")).to_contain_text("A cluster is")


def test_off_topic_texts_levels_and_any_label(open_page, serve, open_model):
    page = open_page(serve(open_model))
    submit(page, "天气")
    expect(page.locator("#winner")).to_have_text("Off topic 70.0%")
    expect(page.locator("#deciding button")).to_contain_text(["天气 +"])
    page.select_option("#subject", "体育")
    expect(page.locator("#subject-probability")).to_have_text("15.0%")
    expect(page.locator("#deciding button")).to_contain_text(["天气 −"])
    expect(page.locator("#label")).to_have_text("Off topic")
    page.select_option("#subject", label="Off topic")
    expect(page.locator("#subject-probability")).to_have_text("70.0%")
    submit(page, "国足")
    expect(page.locator("#winner")).to_have_text("体育 › 足球 85.0%")
    submit(page, "😀")
    expect(page.locator("#hint")).to_contain_text("knows none")


def test_several_labels(open_page, serve, several_model):
    page = open_page(serve(several_model))
    submit(page, "校队")
    expect(page.locator(".winner")).to_have_text(["体育 › 足球 95.3%", "教育 88.1%"])
    expect(page.locator(".given .name")).to_have_text(["体育 › 足球", "教育"])
    page.select_option("#subject", "教育")
    expect(page.locator("#deciding button")).to_have_text(["校队 +2.00"])
