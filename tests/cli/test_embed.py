import re
import subprocess
import sys
from pathlib import Path

import pytest

KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors

QUICK = ("--size", 8, "--epochs", 2, "--workers", 1)
SCRIPT = Path(__file__).parents[2] / "scripts" / "train_embeddings.py"


@pytest.fixture
def raw(news, tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("\n".join(news[0]), "utf-8")
    return path


def test_the_command_and_the_script_write_the_same_vectors(run_csnb, raw, tmp_path):
    done = run_csnb("embed", raw, "-o", tmp_path / "a.bin", *QUICK)
    assert done.stdout == ""
    assert re.search(r"s in gensim's training, [\d.]+ s outside it", done.stderr)
    assert KeyedVectors.load_word2vec_format(str(tmp_path / "a.bin"), binary=True).vector_size == 8
    script = [sys.executable, SCRIPT, "-", "-o", tmp_path / "b.bin", *map(str, QUICK)]
    subprocess.run(script, input=raw.read_bytes(), check=True, capture_output=True)
    assert (tmp_path / "a.bin").read_bytes() == (tmp_path / "b.bin").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"raw.txt", "a.bin", "b.bin"}


def test_stop_words_and_user_words_count(run_csnb, tmp_path):
    for name, text in {"raw": "云原生平台的股票\n" * 5, "stop": "股票\n", "user": "云原生\n"}.items():
        (tmp_path / name).write_bytes(text.encode())
    words = ("--stop-words", tmp_path / "stop", "--user-words", tmp_path / "user")
    run_csnb("embed", tmp_path / "raw", "-o", tmp_path / "v.vec", *words, *QUICK)
    assert set(KeyedVectors.load_word2vec_format(str(tmp_path / "v.vec")).index_to_key) == {
        "云原生",
        "平台",
        "的",
    }


def test_a_stopped_run_keeps_the_old_vectors_and_resumes(run_csnb, raw, tmp_path):
    output = tmp_path / "v.bin"
    output.write_text("old")
    endless = [
        sys.executable,
        "-m",
        "csnb",
        "embed",
        raw,
        "-o",
        output,
        "--epochs",
        "10000",
        "--workers",
        "1",
    ]
    with subprocess.Popen(endless, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert any(line.startswith("Training") for line in process.stderr)
        process.terminate()
    assert output.read_text() == "old"
    assert "Resuming: 1 of 1" in run_csnb("embed", raw, "-o", output, *QUICK).stderr


def test_the_search_writes_its_best_candidate(run_csnb, raw, tmp_path):
    (tmp_path / "raw").write_text(raw.read_text("utf-8") + "\n上涨 上升" * 5, "utf-8")
    (tmp_path / "synonyms").write_text("上涨 上升\n", "utf-8")
    search = ("--search", "--synonyms", tmp_path / "synonyms", "--epochs", 5)
    done = run_csnb("embed", tmp_path / "raw", "-o", tmp_path / "v.vec", *search)
    cosines = [float(cosine) for cosine in re.findall(r"synonym cosine (\S+)", done.stderr)]
    written = KeyedVectors.load_word2vec_format(str(tmp_path / "v.vec"))
    assert len(cosines) == 4
    assert written.similarity("上涨", "上升") == pytest.approx(max(cosines), abs=1e-4)


def test_bad_input_is_refused_before_any_work(run_csnb, raw, tmp_path):
    for arguments, message in [
        ((raw, "-o", raw), "part of the input"),
        ((tmp_path, "-o", raw), "part of the input"),
        ((raw, "-o", tmp_path / "no" / "v.bin"), "does not exist"),
        ((raw, tmp_path / "missing", "-o", tmp_path / "v.bin"), "no such file"),
        ((raw, "-o", tmp_path / "v.bin", "--synonyms", raw), "Add --search"),
    ]:
        assert message in run_csnb("embed", *arguments, ok=False).stderr
    assert list(tmp_path.iterdir()) == [raw]
