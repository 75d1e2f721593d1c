"""Standard streams as Windows and unusual callers leave them, by simulation."""

import io
import json
import os
import subprocess
import sys

import pytest

import csnb
from csnb.cli import main, streams
from csnb.progress import progress_bar

TEXT = "国足获胜😀"


def run(*arguments, encoding="utf-8", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-m", "csnb", *arguments], env=environment, **options)
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
    return done


def test_a_gbk_pipe_gets_gbk_and_json_that_reads_either_way():
    label, _, text = run("classify", TEXT, encoding="gbk").stdout.decode("gbk").split("\t")
    assert (label, text) == ("体育", "国足获胜\\U0001f600\n")
    assert run("explain", TEXT, encoding="gbk").stdout.decode("gbk").startswith("体育")
    line = run("classify", TEXT, "--format", "jsonl", encoding="gbk").stdout.decode("ascii")
    assert json.loads(line)["text"] == TEXT
    assert (
        json.loads(run("explain", TEXT, "--json", encoding="gbk").stdout.decode("ascii"))["label"] == "体育"
    )


def test_files_and_pipes_that_hold_no_chinese_get_utf8(tmp_path):
    with (tmp_path / "out").open("wb") as file:
        run("classify", TEXT, encoding="gbk", stdout=file)
    assert TEXT in (tmp_path / "out").read_text("utf-8")
    assert TEXT in run("classify", TEXT, encoding="cp1252").stdout.decode()


@pytest.mark.parametrize("command", [["classify", TEXT], ["info"]])
def test_a_closed_or_full_standard_output_is_one_line(command):
    done = run(*command, preexec_fn=lambda: os.close(1))
    assert (done.returncode, b"Standard output is closed" in done.stderr) == (1, True)
    if os.path.exists("/dev/full"):  # noqa: PTH110
        with open("/dev/full", "wb") as full:  # noqa: PTH123
            assert run(*command, stdout=full).returncode == 1


def test_a_file_is_written_with_no_standard_output(tmp_path):
    assert run("classify", TEXT, "-o", tmp_path / "out", preexec_fn=lambda: os.close(1)).returncode == 0
    assert (tmp_path / "out").read_text("utf-8").startswith("体育")


def test_messages_stay_out_of_the_results_with_no_standard_error(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(TEXT, "utf-8")
    arguments = "classify", "-i", tmp_path / "in.txt", "--output-dir"
    assert b"Wrote 1 files" in run(*arguments, tmp_path / "one").stderr
    done = run(*arguments, tmp_path / "two", preexec_fn=lambda: os.close(2))
    assert (done.returncode, done.stdout) == (0, b"")
    monkeypatch.setattr(sys, "stderr", None)
    with progress_bar("Work", "texts") as bar:
        assert bar.disable


@pytest.mark.parametrize(("platform", "keys"), [("win32", "Ctrl-Z and then Enter"), ("linux", "Ctrl-D")])
def test_the_hint_names_the_keys_that_end_input(monkeypatch, capsys, platform, keys):
    monkeypatch.setattr(sys, "stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    monkeypatch.setattr(sys, "platform", platform)
    streams.prompt_for_texts()
    assert keys in capsys.readouterr().err


def test_running_out_of_memory_is_one_line(monkeypatch):
    monkeypatch.setattr(main, "check_paths", lambda _: bytearray(2**60))
    monkeypatch.setattr(main.signal, "signal", lambda *_: None)
    with pytest.raises(SystemExit, match="out of memory"):
        main.main(["info"])


def test_json_takes_an_invalid_byte_and_a_huge_label(tmp_path):
    argument = "央".encode() + b"\xff" + "行宣布降准".encode()
    assert json.loads(run("explain", "--json", argument).stdout)["words"]
    csnb.train(["国足获胜", "沪指大涨"], [2**70, 1]).save(tmp_path / "model")
    assert json.loads(run("info", "--json", tmp_path / "model").stdout)["labels"] == [1, 2**70]
    assert json.loads(run("explain", "--json", "-m", tmp_path / "model", "国足").stdout)["label"] == 2**70
