import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

ARTICLE = "球队在联赛决赛中夺得冠军"


def read_until(process, pattern):
    log = ""
    for line in process.stderr:
        if match := re.search(pattern, line):
            return match
        log += line
    pytest.fail(log)


@contextmanager
def running(*options, token=""):
    command = [sys.executable, "-m", "csnb", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env={**os.environ, "CSNB_TOKEN": token}, **pipes) as process:
        try:
            address = read_until(process, r"http://127\.0\.0\.1:\d+")[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                yield process, client
        finally:
            process.terminate()


def test_shutdown_finishes_a_request_in_flight(model_path):
    body = json.dumps({"texts": [ARTICLE] * 2000}).encode()
    head = (
        b"POST /v1/classify HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    )
    with (
        running("--model", model_path) as (process, client),
        socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30) as connection,
    ):
        connection.sendall(head % len(body))
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        process.terminate()
        read_until(process, "Shutting down")
        connection.sendall(body)
        answer = json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])
        assert [result["label"] for result in answer["results"]] == ["体育"] * 2000
        assert "Traceback" not in process.communicate(timeout=30)[1]


def test_logs_hold_no_text_and_no_traceback(model_path):
    with running("--model", model_path) as (process, client):
        client.post("/v1/classify?text=secret", json={"texts": ["secret"]})
        client.post("/v1/explain", json={"texts": "secret"})
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as leaves_midway:
            leaves_midway.sendall(
                b"POST /v1/classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nsecret"
            )
        client.get("/healthz")
        process.terminate()
        output, log = process.communicate(timeout=30)
    assert output == ""
    assert "secret" not in log
    assert "Traceback" not in log


def test_workers_get_the_model_and_the_token(model_path, model):
    with running("--model", model_path, "--workers", "2", token="s3cret") as (process, client):
        for _ in range(2):
            read_until(process, "startup complete")
        retrying = httpx.HTTPTransport(retries=5)  # the workers start to listen just after that line
        with httpx.Client(base_url=client.base_url, transport=retrying) as patient:
            assert patient.get("/v1/model").status_code == 401
        facts = client.get("/v1/model", headers={"Authorization": "Bearer s3cret"}).json()
    assert facts["fingerprint"] == model.fingerprint


def test_failures_to_start_are_plain(run_csnb, model_path, tmp_path):
    assert "token" in run_csnb("serve", "--token", "", ok=False).stderr
    assert (
        "gone.csnb" in run_csnb("serve", "--model", tmp_path / "gone.csnb", "--workers", 2, ok=False).stderr
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_csnb("serve", "--model", model_path, "--port", taken.getsockname()[1], ok=False)
    assert "already in use" in done.stderr
