import pytest
from playwright.sync_api import expect

import csnb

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
    page.fill("#token", "wrong")
    submit(page, ARTICLE)
    expect(page.locator("#error")).to_contain_text("token")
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
