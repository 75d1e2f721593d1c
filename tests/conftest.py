import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import csnb

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def require(available, what):
    """Skip on a machine that lacks something, but never in CI."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def needs():
    return require


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    require(folder.is_dir(), "the public corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(path, "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def news():
    """Texts and labels: 60 of the project's own samples for each of three topics."""
    rows = [
        json.loads(line)
        for topic in ("sports", "stocks", "education")
        for line in (ROOT / "corpora" / "news" / f"{topic}.jsonl").read_text("utf-8").splitlines()[::3][:60]
    ]
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def model(news):
    return csnb.train(*news)


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "news.csnb"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def run_csnb():
    """Run the command line as a user would. No run may end in a traceback."""

    def run(*arguments, stdin="", ok=True):
        command = [sys.executable, "-m", "csnb", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run
