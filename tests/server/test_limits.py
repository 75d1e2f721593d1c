import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection

import pytest

import csnb
from csnb.server import answers, body
from csnb.server.lanes import INLINE_BYTES

ARTICLE = "球队在联赛决赛中夺得冠军"
LARGE = json.dumps({"texts": [ARTICLE]}).encode().ljust(15_000_000)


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


def test_an_answer_lists_a_limited_number_of_labels(client, monkeypatch):
    monkeypatch.setattr(answers, "MAX_CHOICES", 6)
    for copies, status in ((2, 200), (3, 422)):  # the model has three labels
        asked = {"texts": [ARTICLE] * copies, "top_k": 100}
        assert client.post("/v1/classify", json=asked).status_code == status


def fill_the_large_lane(client, stack):
    """The service asks for a body only once it has room for it."""
    for _ in range(4):
        sender = stack.enter_context(start_post(client, b"Expect: 100-continue\r\nContent-Length: 16777216"))
        assert sender.recv(100).startswith(b"HTTP/1.1 100")
    return sender


def test_work_beyond_the_bound_is_refused_while_smaller_requests_pass(serve, model):
    client = serve(model)
    with ExitStack() as stack:
        last = fill_the_large_lane(client, stack)
        for content in (LARGE, iter([LARGE])):  # with a length, and chunked
            refused = client.post("/v1/classify", content=content)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
            assert "busy" in refused.json()["detail"]
        assert client.post("/v1/explain", json={"texts": ["字" * 100_000]}).status_code == 503
        for route, copies in (("classify", 1), ("classify", 5000), ("explain", 100)):
            answer = client.post(f"/v1/{route}", json={"texts": [ARTICLE * copies]})
            assert answer.json()["results"][0]["label"] == "体育"
        last.sendall(b"?" * 2**24)
        assert last.recv(100).startswith(b"HTTP/1.1 422")
        for _ in range(2):  # a refused request and an answered one both give their room back
            assert client.post("/v1/classify", content=LARGE).status_code == 200


def test_a_client_that_keeps_no_connection_still_reads_its_refusal(serve, model):
    client = serve(model)
    with ExitStack() as stack:
        fill_the_large_lane(client, stack)
        connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
        stack.callback(connection.close)
        connection.request("POST", "/v1/classify", LARGE, {"Connection": "close"})  # as urllib does
        assert connection.getresponse().status == 503


def test_stalled_senders_lose_their_room(serve, model, monkeypatch):
    client = serve(model)
    with ExitStack() as stack:
        with monkeypatch.context() as patch:
            patch.setattr(body, "SILENCE_SECONDS", 0.2)
            last = fill_the_large_lane(client, stack)
            assert last.recv(100).startswith(b"HTTP/1.1 408")
        assert client.post("/v1/classify", content=LARGE).status_code == 200


@pytest.mark.parametrize(
    "asked",
    [{"texts": [ARTICLE * 10] * (INLINE_BYTES // 100)}, {"texts": ["球队"] * 1000, "top_k": 3}],
    ids=["a long body", "a long answer"],
)
def test_a_long_batch_blocks_neither_health_nor_short_requests(serve, model, asked):
    started, release = threading.Event(), threading.Event()

    class SlowOnBatches(csnb.Model):
        def rank(self, texts, **options):
            if len(texts) > 1:
                started.set()
                assert release.wait(30)
            return super().rank(texts, **options)

    client = serve(SlowOnBatches(model.scorer, model.decision, model.clusters, model.segmenter, model.info))
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(client.post, "/v1/classify", json=asked)
        assert started.wait(30)
        assert client.get("/healthz").json() == {"status": "ok"}
        assert client.post("/v1/classify", json={"texts": [ARTICLE]}).json()["results"][0]["label"] == "体育"
        release.set()
        assert batch.result().json()["results"][0]["label"] == "体育"
