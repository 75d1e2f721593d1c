import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import csnb
from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.scoring import ScanScorer
from csnb.model.several import SeveralLabels
from csnb.scan.lexicon import Lexicon
from csnb.text.segmenting import Segmenter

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


def _made_of(decision, rows):
    """A model whose every term, alone in a text, has exactly its row as the margins."""
    table = np.array(list(rows.values()), np.float16)
    scorer = ScanScorer(Lexicon.of(rows), table, np.ones(len(rows), np.float16), np.zeros(decision.width))
    clusters = TermClusters(np.full(len(rows), -1, np.int16), len(rows), np.zeros((0, decision.width)))
    info = {"method": "plus", "threshold": 0.5, "threshold_source": "a test"}
    return csnb.Model(scorer, decision, clusters, Segmenter(), info)


@pytest.fixture(scope="session")
def open_model():
    """Its margins are the logarithms of its probabilities, nearly. The last column is off topic."""
    decision = Decision(["体育##篮球", "体育##足球", "财经"], np.full(4, 0.25), open_set=True)
    shares = {
        "国足": [5, 85, 5, 5],
        "球赛": [40, 50, 5, 5],
        "央行": [10, 10, 60, 20],
        "天气": [5, 10, 15, 70],
    }
    return _made_of(decision, {word: np.log(np.array(row) / 100) for word, row in shares.items()})


@pytest.fixture(scope="session")
def several_model():
    """Its margins are its log-odds, and its thresholds are one half."""
    classes = ["体育##篮球", "体育##足球", "教育", "教育##考试"]
    decision = SeveralLabels(classes, np.full(4, 0.1), np.ones(4), np.zeros(4), np.zeros(4))
    rows = {
        "校队": [-4, 3, 2, -4],
        "球赛": [0.5, 1, -4, -4],
        "高考": [-4, -4, -1, 2],
        "天气": [-4, -3, -2, -4],
    }
    return _made_of(decision, rows)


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
