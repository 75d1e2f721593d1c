"""A kernel is one source, which must be right both compiled and interpreted."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import csnb

ROOT, PACKAGE = Path(__file__).parent.parent, Path(csnb.__file__).parent
KERNELS = [path for path in sorted(PACKAGE.rglob("*.py")) if path.read_bytes().startswith(b"# cython:")]
ORACLE_TESTS = [
    "tests/training/test_solver.py",
    "tests/model/test_decisions.py",
    "tests/scan",
    "tests/text/test_markup.py",
    "tests/text/test_spacing.py",
]


@pytest.mark.parametrize("source", KERNELS, ids=lambda source: source.name)
def test_the_other_tests_run_todays_kernels_compiled(source, needs):
    name = ".".join(source.relative_to(PACKAGE.parent).with_suffix("").parts)
    compiled = Path(import_module(name).__file__)
    needs(compiled != source, "Python's headers, to compile the kernels")
    assert compiled.stat().st_mtime >= source.stat().st_mtime - 60, 'Run pip install -e ".[dev]" again.'


@pytest.fixture(scope="module")
def run_interpreted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interpreted")
    shutil.copytree(PACKAGE, folder / "csnb", ignore=shutil.ignore_patterns("*.so", "*.pyd"))

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(folder)}
        command = [sys.executable, "-m", *map(str, arguments)]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")

    return run


def test_the_oracles_agree_with_the_interpreted_kernels(run_interpreted):
    done = run_interpreted("pytest", "-q", "-p", "no:cacheprovider", *(ROOT / path for path in ORACLE_TESTS))
    assert done.returncode == 0, done.stdout[-3000:]
    assert "without its compiled scan" in done.stdout


def test_interpreted_it_gives_the_same_answers_and_says_once_how_to_be_fast(run_interpreted, run_csnb):
    model = ROOT / "tests/model/saved/format-1-articles.csnb"
    arguments = "classify", "--top-k", 2, "-m", model, "球队夺冠", "<p>股市大涨", "？"
    done = run_interpreted("csnb", *arguments)
    assert done.stdout == run_csnb(*arguments).stdout
    assert done.stderr.count("headers") == 1
