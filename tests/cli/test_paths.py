"""No output replaces an input."""

import argparse
import shlex
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

import csnb
from csnb.cli.main import COMMANDS
from csnb.cli.paths import INPUTS
from csnb.readers import ReadOptions

ROWS = '{"text": "国足获胜", "label": "体育"}\n{"text": "沪指大涨", "label": "股票"}\n'


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("d/a.jsonl", "d/results.json", "linked.jsonl", "far/b.jsonl", "w.txt", "a.jsonl"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(ROWS, "utf-8")
    with zipfile.ZipFile("corpus.zip", "w") as archive:
        archive.writestr("train/a.jsonl", ROWS)
    links = {"d/link.jsonl": "../linked.jsonl", "d/sub": "../far", "d/later.csv": "../later.csv"}
    for name, target in {**links, "d/up": ".", "soft.jsonl": "a.jsonl", "alias": "d"}.items():
        Path(name).symlink_to(target)
    Path("hard.jsonl").hardlink_to("d/a.jsonl")


def in_shell(line):
    command = f"{shlex.quote(sys.executable)} -m csnb {line}"
    return subprocess.run(command, shell=True, input="", capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "train corpus.zip/train -o corpus.zip",
        "train d -o d/a.jsonl",
        "train a.jsonl -o soft.jsonl",
        "train a.jsonl --unlabelled w.txt d -o hard.jsonl",
        "train - -o a.jsonl < a.jsonl",
        "embed d --stop-words w.txt -o w.txt",
        "embed d -o d/vectors.bin",
        "compare d/results.json -o d",
        "compare a.jsonl --test d/results.json -o alias",
        "compare d -o d/report",
        "classify -i d -o linked.jsonl",
        "classify -i d -o hard.jsonl",
        "classify -i d -o later.csv",
        "classify -i d -o far/new.csv",
        "classify -i d -o alias/new.csv",
        "classify -i d --output-dir d/out",
        "classify -i a.jsonl --host-labels w.txt -o w.txt",
        "classify -o w.txt < w.txt",
        "classify -i a.jsonl >> soft.jsonl",
        "classify -i a.jsonl -o /dev/stdout >> a.jsonl",
        "classify -i d >> d/a.jsonl",
        "explain < w.txt >> w.txt",
        "info w.txt >> w.txt",
    ],
)
def test_the_command_is_refused_and_nothing_changes(line):
    before, done = snapshot(), in_shell(line)
    assert (done.returncode, "part of the input" in done.stderr) == (1, True), done.stderr
    assert snapshot() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_every_argument_that_names_a_file_is_guarded(command):
    parser = argparse.ArgumentParser()
    import_module(f"csnb.cli.{command}").add_arguments(parser)
    naming = {"FILE", "DATA", "RAW", "PATH", "MODEL", "VECTORS", "FOLDER"}
    names = {action.dest for action in parser._actions if action.metavar in naming}
    assert names <= {*INPUTS, "output", "output_dir"}


def test_python_calls_are_guarded_too():
    before = snapshot()
    for call in (
        lambda: csnb.embed("d", output="hard.jsonl"),
        lambda: csnb.embed(iter(["w.txt", "a.jsonl"]), output="soft.jsonl"),
        lambda: csnb.embed(["国足获胜"], output="w.txt", reading=ReadOptions(host_labels="w.txt")),
        lambda: csnb.compare([], [], vectors="d/results.json", output="d"),
    ):
        with pytest.raises(csnb.CsnbError, match="part of the input"):
            call()
    assert snapshot() == before


def test_outputs_that_harm_nothing_are_written():
    Path("log").write_text("old\n")
    assert in_shell("classify -i a.jsonl -o /dev/stdout >> log").returncode == 0
    assert [line.split("\t")[0] for line in Path("log").read_text("utf-8").splitlines()] == [
        "old",
        "体育",
        "股票",
    ]
    assert in_shell("classify -o /dev/null < /dev/null").returncode == 0
    assert in_shell("train far -o far/model.csnb").returncode == 0


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("classify w.txt", "csnb classify --input w.txt"),
        ("classify 国足获胜 d", "csnb classify --input d"),
        ("classify mistyped.csv", "csnb classify --input mistyped.csv"),
        ("classify -", "give no text"),
        ("explain w.txt", "csnb explain < w.txt"),
    ],
)
def test_a_file_name_is_no_text(line, hint):
    done = in_shell(line)
    assert (done.returncode, done.stdout, hint in done.stderr) == (1, "", True)
