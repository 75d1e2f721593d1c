import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby

import httpx
import psutil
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
def running(*options, token="", program=("-m", "csnb")):
    command = [sys.executable, *program, "serve", "--port", "0", *options]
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


def workers_of(process, count):
    """The ids of the next workers to start."""
    started, ready = [], 0
    while ready < count:
        match = read_until(process, r"Started server process \[(\d+)\]|startup complete")
        started += [int(match[1])] if match[1] else []
        ready += not match[1]
    return started


def ask(client, **headers):
    answer = client.post("/v1/classify", json={"texts": ["国足 球队"]}, headers=headers)
    assert answer.status_code == 200
    return answer.json()["model"]


def ask_each(client, workers):
    """With the others paused, a new connection can go to only one of them."""
    fingerprints = []
    for worker in workers:
        others = [psutil.Process(other) for other in workers if other != worker]
        for other in others:
            other.suspend()
        try:
            with httpx.Client(
                base_url=client.base_url, headers=client.headers, trust_env=False, timeout=30
            ) as new:
                fingerprints.append(ask(new))
        finally:
            for other in others:
                other.resume()
    return fingerprints


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has no SIGHUP")
@pytest.mark.parametrize("count", [1, 2])
def test_sighup_reloads_and_drops_no_request(model, open_model, tmp_path, count):
    path, done = tmp_path / "live.csnb", threading.Event()
    model.save(path)

    def keep_asking(client, **headers):
        seen = [ask(client, **headers)]
        while not done.is_set():
            seen.append(ask(client, **headers))
        return [*seen, ask(client, **headers)]

    with running("--model", path, "--workers", str(count)) as (process, client), ThreadPoolExecutor() as pool:
        workers = workers_of(process, count) if count > 1 else [process.pid]
        callers = [pool.submit(keep_asking, client, Connection=kind) for kind in ("keep-alive", "close")]
        try:
            path.write_bytes(path.read_bytes()[:-100])
            process.send_signal(signal.SIGHUP)
            read_until(process, f"still serving model {model.fingerprint}.*live.csnb is damaged")
            assert ask_each(client, workers) == [model.fingerprint] * count
            open_model.save(path)
            for pid in {process.pid, *workers}:  # as when it is sent to the whole group
                os.kill(pid, signal.SIGHUP)
            read_until(process, f"now serving model {open_model.fingerprint}")
            assert ask_each(client, workers) == [open_model.fingerprint] * count
        finally:
            done.set()
        answers = [caller.result() for caller in callers]
        for seen in answers:
            assert [name for name, _ in groupby(seen)] == [model.fingerprint, open_model.fingerprint]
        total = sum(map(len, answers)) + 2 * count
        assert (
            f'csnb_requests_total{{route="/v1/classify",status="200"}} {total}.0'
            in client.get("/metrics").text
        )


def test_workers_share_one_model_and_die_with_the_parent(model, open_model, tmp_path, monkeypatch):
    path = tmp_path / "live.csnb"
    model.save(path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with running("--model", path, "--workers", "2", token="s3cret") as (process, client):
        workers = workers_of(process, 2)
        assert client.get("/v1/model").status_code == 401
        client.headers["Authorization"] = "Bearer s3cret"
        assert ask_each(client, workers) == [model.fingerprint] * 2
        open_model.save(path)
        psutil.Process(workers.pop()).kill()
        workers += workers_of(process, 1)
        assert ask_each(client, workers) == [model.fingerprint] * 2
        counted = client.get("/metrics", headers={"Connection": "close"}).text
        assert 'csnb_texts_total{label="体育"} 4.0' in counted  # the dead worker's too
        assert list(tmp_path.glob("csnb-serve-*"))
        process.kill()
        log = process.communicate(timeout=30)[1]  # the pipe closes when the last worker has gone
        assert log.count("Finished server process") == 2
        assert not list(tmp_path.glob("csnb-serve-*"))


def test_starts_where_there_is_no_sighup():
    start = "import signal; vars(signal).pop('SIGHUP', None); from csnb.cli.main import main; main()"
    with running(program=("-c", start)) as (_, client):
        assert client.get("/healthz").status_code == 200


def test_failures_to_start_are_plain(run_csnb, model_path, tmp_path):
    assert "token" in run_csnb("serve", "--token", "", ok=False).stderr
    assert (
        "gone.csnb" in run_csnb("serve", "--model", tmp_path / "gone.csnb", "--workers", 2, ok=False).stderr
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_csnb("serve", "--model", model_path, "--port", taken.getsockname()[1], ok=False)
    assert "already in use" in done.stderr
