"""A real cluster on 127.0.0.1: the scheduler in this process, each worker and client in its own."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from distributed import Client, LocalCluster

from csnb import CsnbError
from csnb.bulk import cluster
from csnb.vectors import corpus
from csnb.vectors.settings import EmbedSettings


@pytest.fixture(scope="module")
def address():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=0, **options) as scheduler:
        yield scheduler.scheduler_address


@pytest.fixture(scope="module")
def workers(address, tmp_path_factory):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
    command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    folder = tmp_path_factory.mktemp("workers")
    started = [subprocess.Popen([*command, "--local-directory", folder], cwd=folder) for _ in range(2)]
    try:
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


@pytest.fixture
def raw(news, tmp_path):
    (tmp_path / "raw").mkdir()
    for number in range(6):
        lines = (json.dumps({"text": text}) + "\n" for text in news[0][number::6])
        (tmp_path / "raw" / f"{number}.jsonl").write_text("".join(lines))
    return tmp_path / "raw"


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def writer_of(shard, workers):
    for worker in workers:
        if any(shard in file.path for file in psutil.Process(worker.pid).open_files()):
            return worker
    return None


def test_classifying_equals_the_local_run_and_either_finishes_the_other(
    run_csnb, model_path, address, workers, raw, tmp_path
):
    classify = partial(run_csnb, "classify", "--model", model_path, "--input", raw, "--format", "csv")
    classify("--output-dir", tmp_path / "local")
    classify("--output-dir", tmp_path / "remote", "--scheduler", address)
    assert len(outputs(tmp_path / "local")) == 6
    assert outputs(tmp_path / "remote") == outputs(tmp_path / "local")
    assert "6 were finished already" in classify("--output-dir", tmp_path / "remote").stderr
    (raw / "3.jsonl").write_text('{"text": "a"}\n{"text": \n')
    assert "3.jsonl" in classify("--output-dir", tmp_path / "remote", "--scheduler", address, ok=False).stderr


def test_segmenting_equals_the_local_run(run_csnb, address, workers, raw, tmp_path, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr(corpus, "SHARD_BYTES", 1)
    segmented = []
    for name, mapper in {"local": None, "remote": partial(cluster.map_on_cluster, address)}.items():
        (tmp_path / name).mkdir()
        segmented.append(corpus.segment_files([raw], tmp_path / name, EmbedSettings(), mapper))
    assert len(segmented[1].shards) == 6
    assert list(segmented[1]) == list(segmented[0])
    embed = partial(run_csnb, "embed", raw, "--size", 8, "--epochs", 1, "--workers", 1)
    embed("-o", tmp_path / "local.bin")
    embed("-o", tmp_path / "remote.bin", "--scheduler", address)
    assert (tmp_path / "remote.bin").read_bytes() == (tmp_path / "local.bin").read_bytes()


def test_a_workers_warnings_reach_the_user_every_time(run_csnb, model_path, address, workers, raw, tmp_path):
    (raw / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    for number in range(3):  # so one of the two workers meets the file twice
        options = ["--output-dir", tmp_path / str(number), "--scheduler", address]
        assert "photo.jpg" in run_csnb("classify", "-m", model_path, "-i", raw, *options).stderr


def test_a_worker_killed_inside_a_shard_changes_nothing(
    run_csnb, model_path, address, workers, raw, tmp_path
):
    files = sorted(raw.iterdir())
    classify = partial(run_csnb, "classify", "--model", model_path, "--format", "csv", "--input", *files)
    classify("--output-dir", tmp_path / "local")
    files[2].rename(tmp_path / "whole")
    os.mkfifo(files[2])  # it holds one worker inside its shard for as long as the test needs
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(classify, "--output-dir", tmp_path / "remote", "--scheduler", address)
        while (victim := writer_of("2.jsonl.csv", workers)) is None:
            assert not run.done(), run.result()
            time.sleep(0.05)
        with files[2].open("wb"):  # opens once the worker reads
            (tmp_path / "whole").replace(files[2])
            victim.kill()
            victim.wait()
        run.result()
    assert outputs(tmp_path / "remote") == outputs(tmp_path / "local")
    assert not list((tmp_path / "remote").rglob("*.part"))


def test_a_silent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # the test's own port, on which nothing listens
        with pytest.raises(CsnbError, match="No Dask scheduler answers"):
            list(cluster.map_on_cluster(f"tcp://127.0.0.1:{closed.getsockname()[1]}", print, [1]))
