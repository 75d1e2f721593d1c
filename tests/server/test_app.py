import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import csnb
from csnb.server import schemas
from csnb.server.app import INLINE_BYTES

ARTICLE = "球队在联赛决赛中夺得冠军"


def classify(client, texts, **options):
    response = client.post("/v1/classify", json={"texts": texts, **options})
    assert response.status_code == 200, response.text
    schemas.Results.model_validate(response.json())
    return response.json()["results"]


@pytest.mark.parametrize("copies", [0, 1, 20])
def test_same_answers_as_python(client, model, news, copies):
    texts = [*news[0][::3], "", "两\n行", "\0", "😀"] * copies
    expected = [{"label": found.label, "probability": found.probability} for found in model.classify(texts)]
    assert classify(client, texts) == expected


def test_top_k_and_min_probability(client, model):
    shares = dict(zip(model.labels, model.predict_proba([ARTICLE])[0].tolist(), strict=True))
    ranked = sorted(shares, key=shares.get, reverse=True)
    found, empty = classify(client, [ARTICLE, ""], top_k=2)
    assert found["top"] == [
        {"label": label, "probability": pytest.approx(shares[label])} for label in ranked[:2]
    ]
    assert empty == {"label": None, "probability": 0, "top": []}
    assert len(classify(client, [ARTICLE], top_k=1e30)[0]["top"]) == 3
    assert classify(client, ["今天"], min_probability=1)[0]["label"] is None


def test_explain_equals_python(client, model):
    texts = [f"😀<b>{ARTICLE}</b>", ""]
    answer = client.post("/v1/explain", json={"texts": texts}).json()
    assert answer == {"results": [asdict(model.explain(text)) for text in texts]}
    schemas.Explanations.model_validate(answer)


def test_integer_labels(serve, news):
    client = serve(csnb.train(news[0], [int(label == "体育") for label in news[1]]))
    assert classify(client, [ARTICLE])[0]["label"] == 1
    [explanation] = client.post("/v1/explain", json={"texts": [ARTICLE]}).json()["results"]
    assert list(explanation["probabilities"]) == ["1", "0"]
    assert sorted(client.get("/v1/model").json()["labels"]) == [0, 1]


def test_model_facts_and_openapi(client):
    facts = client.get("/v1/model").json()
    assert set(facts["labels"]) == {"体育", "股票", "教育"}
    assert (facts["method"], facts["limits"]["texts"]) == ("plus", 10_000)
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/v1/classify", "/v1/explain", "/v1/model", "/healthz"}
    body = paths["/v1/classify"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["properties"]["texts"]["maxItems"] == 10_000
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


BAD_BODIES = {
    "empty": (b"", "JSON"),
    "cut short": (b'{"texts": ["secret', "JSON"),
    "GBK": ('{"texts": ["secret新闻"]}'.encode("gbk"), "UTF-8"),
    "lone surrogate": (rb'{"texts": ["secret\ud83d"]}', "surrogate"),
    "NaN": (b'{"texts": ["secret"], "min_probability": NaN}', "JSON"),
    "infinity": (b'{"texts": ["secret"], "min_probability": 1e999}', "JSON"),
    "deep": (b"[" * 100_000, "JSON"),
    "no object": (b'["secret"]', "object"),
    "no texts": (b"{}", "texts"),
    "stray field": (b'{"texts": [], "secret": 1}', "no fields but texts"),
    "lone string": (b'{"texts": "secret"}', "list"),
    "null text": (b'{"texts": ["secret", null]}', "texts.1"),
    "top_k": (b'{"texts": ["secret"], "top_k": 0}', "top_k"),
    "min_probability": (b'{"texts": ["secret"], "min_probability": 2}', "min_probability"),
    "many texts": (json.dumps({"texts": ["secret"] * 10_001}), "10000"),
    "long text": (json.dumps({"texts": ["secret" * 1_700_000]}), "10,000,000"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_bad_bodies_are_refused_without_an_echo(client, case):
    body, message = BAD_BODIES[case]
    response = client.post("/v1/classify", content=body)
    assert response.status_code == 422
    assert message in response.json()["detail"]
    assert "secret" not in response.text


def test_explain_has_its_own_limits(client):
    for texts in (["字" * 50_001] * 2, ["字"] * 101):
        assert client.post("/v1/explain", json={"texts": texts}).status_code == 422


@given(
    st.lists(st.text(st.characters(exclude_categories=())), max_size=3),
    st.sampled_from(["classify", "explain"]),
)
def test_no_text_breaks_the_service(client, texts, route):
    response = client.post(f"/v1/{route}", content=json.dumps({"texts": texts}))
    assert response.status_code == 422 or len(response.json()["results"]) == len(texts)


def start_post(client, header):
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30)
    connection.sendall(b"POST /v1/classify HTTP/1.1\r\nHost: localhost\r\n%b\r\n\r\n" % header)
    return connection


def test_an_oversized_body_is_refused_before_it_is_sent(client):
    with start_post(client, b"Content-Length: 1000000000000") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_endless_chunked_body_is_refused_at_the_limit(client):
    with start_post(client, b"Transfer-Encoding: chunked") as connection:
        connection.sendall(b"100000\r\n%b\r\n" % (b" " * 2**20) * 17)  # with no last chunk
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_sends_it_all_learns_the_limit(client):
    response = client.post("/v1/explain", content=b" " * (16 * 2**20 + 1))
    assert response.status_code == 413
    assert "16,777,216" in response.json()["detail"]


def test_a_long_batch_blocks_neither_health_nor_short_requests(serve, model):
    started, release = threading.Event(), threading.Event()

    def slow_classify(texts, **options):
        if len(texts) > 1:
            started.set()
            assert release.wait(30)
        return model.classify(texts, **options)

    client = serve(SimpleNamespace(classify=slow_classify))
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(classify, client, [ARTICLE * 10] * (INLINE_BYTES // 100))
        assert started.wait(30)
        assert client.get("/healthz").json() == {"status": "ok"}
        assert classify(client, [ARTICLE])[0]["label"] == "体育"
        release.set()
        assert batch.result()[0]["label"] == "体育"


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:8000", 200), ("127.0.0.1", 200), ("example.com", 400)],
)
def test_loopback_answers_only_to_its_own_names(client, host, status):
    assert client.get("/v1/model", headers={"Host": host}).status_code == status


def test_token_guards_the_api_but_not_health_or_the_page(serve, model):
    client = serve(model, token="s3cret")
    for method, path in (("POST", "/v1/classify"), ("POST", "/v1/explain"), ("GET", "/v1/model")):
        for header in (b"", b"Bearer s3cre", b"Bearer s3cret2", b"Basic s3cret", "Bearer 密".encode()):
            assert client.request(method, path, headers={"Authorization": header}).status_code == 401
        headers = {"Authorization": "Bearer s3cret", "Host": "news.example.com"}
        assert client.request(method, path, json={"texts": []}, headers=headers).status_code == 200
    assert client.get("/openapi.json").json()["paths"]["/v1/classify"]["post"]["security"] == [{"token": []}]
    for path in ("/", "/healthz", "/openapi.json"):
        response = client.get(path)
        assert response.status_code == 200
        assert "s3cret" not in response.text
