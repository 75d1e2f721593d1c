import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import csnb
from csnb.server import schemas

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
    assert answer == {"results": [asdict(model.explain(text)) for text in texts], "model": model.fingerprint}
    schemas.Explanations.model_validate(answer)


def test_answers_name_their_model(client, model):
    assert client.post("/v1/classify", json={"texts": []}).json() == {
        "results": [],
        "model": model.fingerprint,
    }


def test_labels_narrow_the_choice(client, model):
    asked = {"texts": [ARTICLE], "labels": ["教育", "股票"]}
    shares = dict(zip(model.labels, model.predict_proba([ARTICLE])[0].tolist(), strict=True))
    best = max(asked["labels"], key=shares.get)
    for route in ("classify", "explain"):
        answer = client.post(f"/v1/{route}", json=asked).json()
        assert answer["model"] == model.fingerprint
        assert answer["results"][0]["label"] == best
        assert answer["results"][0]["probability"] == pytest.approx(shares[best])
    assert classify(client, [ARTICLE], labels=None)[0]["label"] == "体育"


def near(number):
    return pytest.approx(number, abs=0.002)


def test_an_open_set_with_levels(serve, open_model):
    client = serve(open_model)
    assert classify(client, ["国足", "球赛", "央行", "天气", "😀"], min_probability=0.65) == [
        {"label": "体育##足球", "probability": near(0.85), "reason": None},
        {"label": "体育", "probability": near(0.9), "reason": None},
        {"label": None, "probability": near(0.6), "reason": "unsure"},
        {"label": None, "probability": near(0.7), "reason": "off topic"},
        {"label": None, "probability": 0, "reason": "no known word"},
    ]
    assert classify(client, ["球赛"], labels=["体育##篮球"])[0]["label"] == "体育##篮球"
    assert client.get("/v1/model").json()["open_set"] is True


def test_several_labels(serve, several_model):
    client = serve(several_model)
    [found] = classify(client, ["校队"], top_k=2)
    assert found == {
        "label": "体育##足球",
        "probability": near(0.953),
        "labels": ["体育##足球", "教育"],
        "probabilities": [near(0.953), near(0.881)],
        "reason": None,
        "top": [
            {"label": "体育##足球", "probability": near(0.953)},
            {"label": "教育", "probability": near(0.881)},
        ],
    }
    assert client.get("/v1/model").json()["label_thresholds"]["教育"] == 0.5


def test_explains_any_named_label(serve, open_model):
    client = serve(open_model)
    for label, probability in ((None, 0.7), ("财经", 0.15), ("体育", 0.15), ("体育##篮球", 0.05)):
        answer = client.post("/v1/explain", json={"texts": ["天气"], "label": label}).json()
        [found] = schemas.Explanations.model_validate(answer).results
        assert (found.label, found.probability, found.reason) == (label, near(probability), "off topic")
    refused = client.post("/v1/explain", json={"texts": ["天气"], "label": "secret"})
    assert refused.status_code == 422
    assert "财经" in refused.text
    assert "secret" not in refused.text


def test_integer_labels(serve, news):
    client = serve(csnb.train(news[0], [int(label == "体育") for label in news[1]]))
    assert classify(client, [ARTICLE])[0]["label"] == 1
    [explanation] = client.post("/v1/explain", json={"texts": [ARTICLE]}).json()["results"]
    assert list(explanation["probabilities"]) == ["1", "0"]
    assert sorted(client.get("/v1/model").json()["labels"]) == [0, 1]
    assert classify(client, [ARTICLE], labels=[0, "1"])[0]["label"] == 1
    assert (
        client.post("/v1/explain", json={"texts": [ARTICLE], "label": 0}).json()["results"][0]["label"] == 0
    )


def test_model_facts_and_openapi(client):
    facts = client.get("/v1/model").json()
    assert set(facts["labels"]) == {"体育", "股票", "教育"}
    assert (facts["method"], facts["limits"]["texts"]) == ("plus", 10_000)
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/v1/classify", "/v1/explain", "/v1/model", "/metrics", "/healthz"}
    body = paths["/v1/classify"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["properties"]["texts"]["maxItems"] == 10_000
    assert set(body["properties"]) == {"texts", "labels", "top_k", "min_probability"}
    assert "Retry-After" in paths["/v1/classify"]["post"]["responses"]["503"]["headers"]
    assert client.get("/v1/classify").status_code == 405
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
    "unknown label": (b'{"texts": [], "labels": ["secret", "a"]}', "Its labels are 体育"),
    "one label": ('{"texts": ["secret"], "labels": ["体育"]}', "at least two"),
    "labels in a string": (b'{"texts": [], "labels": "secret,a"}', "list"),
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


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("LocalHost:8000", 200),
        ("[::1]:8000", 200),
        ("127.0.0.1", 200),
        ("example.com", 400),
        ("localhost.example.com", 400),
        ("127a0b0c1", 400),
        ("", 400),
    ],
)
def test_loopback_answers_only_to_its_own_names(client, host, status):
    for path in ("/v1/model", "/metrics", "/"):
        assert client.get(path, headers={"Host": host}).status_code == status


def test_token_guards_the_api_but_not_health_or_the_page(serve, model):
    client = serve(model, token="s3cret")
    for route in ("POST /v1/classify", "POST /v1/explain", "GET /v1/model", "GET /metrics"):
        method, path = route.split()
        for header in (b"", b"Bearer s3cre", b"Bearer s3cret2", b"Basic s3cret", "Bearer 密".encode()):
            assert client.request(method, path, headers={"Authorization": header}).status_code == 401
        headers = {"Authorization": "Bearer s3cret", "Host": "news.example.com"}
        assert client.request(method, path, json={"texts": []}, headers=headers).status_code == 200
    assert client.get("/openapi.json").json()["paths"]["/v1/classify"]["post"]["security"] == [{"token": []}]
    for path in ("/", "/healthz", "/openapi.json"):
        response = client.get(path)
        assert response.status_code == 200
        assert "s3cret" not in response.text
