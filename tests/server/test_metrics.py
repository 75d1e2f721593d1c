import random

import pytest
from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.parser import text_string_to_metric_families

from csnb.model.results import Ranking
from csnb.server.metrics import PROBABILITIES, Metrics


def samples(families, name):
    found = (sample for family in families for sample in family.samples if sample.name == name)
    return {" ".join(value for _, value in sorted(each.labels.items())): each.value for each in found}


def scraped(client):
    response = client.get("/metrics")
    assert "secret" not in response.text
    return list(text_string_to_metric_families(response.text))


def test_counts_requests_and_texts(serve, open_model):
    client = serve(open_model)
    texts = ["国足 secret", "国足", "球赛", "央行", "天气", "secret"]
    client.post("/v1/classify?secret", json={"texts": texts, "min_probability": 0.65})
    client.post("/v1/classify", json={"texts": texts, "labels": ["secret"]})
    client.post("/v1/explain", json={"texts": texts})
    client.get("/secret")
    families = scraped(client)
    requests = {"/v1/classify 200": 1, "/v1/classify 422": 1, "/v1/explain 200": 1}
    assert samples(families, "csnb_requests_total") == requests
    assert samples(families, "csnb_request_duration_seconds_count") == requests
    assert all(
        0 < seconds < 30 for seconds in samples(families, "csnb_request_duration_seconds_sum").values()
    )
    assert samples(families, "csnb_texts_total") == {"体育##足球": 2, "体育": 1, "体育##篮球": 0, "财经": 0}
    assert samples(families, "csnb_unlabelled_texts_total") == {
        "off topic": 1,
        "unsure": 1,
        "no known word": 1,
    }
    assert samples(families, "csnb_text_probability_sum")["体育##足球"] == pytest.approx(1.7, abs=0.01)
    assert samples(families, "csnb_unlabelled_probability_sum") == pytest.approx(
        {"off topic": 0.7, "unsure": 0.6, "no known word": 0}, abs=0.01
    )
    assert samples(families, "csnb_model_info") == {open_model.fingerprint: 1}


def test_an_ordinary_model_has_reasons_too(serve, model):
    client = serve(model)
    client.post("/v1/classify", json={"texts": ["", "", "今天"], "min_probability": 1})
    unlabelled = samples(scraped(client), "csnb_unlabelled_texts_total")
    assert unlabelled == {"off topic": 0, "unsure": 1, "no known word": 2}


def test_a_text_counts_under_each_of_its_labels(serve, several_model):
    client = serve(several_model)
    client.post("/v1/classify", json={"texts": ["校队", "球赛", ""]})
    counts = samples(scraped(client), "csnb_texts_total")
    assert counts == {"体育": 0, "体育##足球": 2, "体育##篮球": 1, "教育": 1, "教育##考试": 0}


def test_the_sum_over_workers_and_models_equals_prometheus_clients_own_histogram(tmp_path):
    registry, draw = CollectorRegistry(), random.Random(0)
    oracle = Histogram("csnb_text_probability", "", ["label"], registry=registry, buckets=PROBABILITIES)
    workers = [Metrics(["/"], tmp_path) for _ in range(2)]
    for worker in workers:
        for names in (["体育", 'a "b"\\\n'], [7, "体育"], ["体育", 7]):
            labels = draw.choices(names, k=50)
            shares = [draw.choice([draw.random(), 0.5, 1.0]) for _ in labels]
            worker.text_counter(names).count(Ranking(labels, shares, {}, [], []))
            for label, share in zip(labels, shares, strict=True):
                oracle.labels(label).observe(share)
    for worker in workers:
        families = list(text_string_to_metric_families(worker.exposition("abc").decode()))
        for part in ("bucket", "count", "sum"):
            name = f"csnb_text_probability_{part}"
            assert samples(families, name) == pytest.approx(samples(registry.collect(), name))
