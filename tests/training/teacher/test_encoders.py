import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from csnb.errors import CsnbError
from csnb.training.teacher import folders
from csnb.training.teacher.encoders import ModelEncoder, encoder_for

TEXTS = [f"第{number}条" + "新闻" * (number % 50) for number in range(200)]


def shape_of(texts):
    return np.array([[len(text), int(text[1 : text.index("条")]), 1 / 3] for text in texts])


def encode(teacher, texts=TEXTS, shows_progress=False):
    return encoder_for(teacher).encode(texts, 1, shows_progress)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A model's folder, with no need of torch."""
    monkeypatch.setattr(folders, "find_spec", lambda name: True)
    (folder := tmp_path / "my-bert").mkdir()
    for name in ("config.json", "model.safetensors"):
        (folder / name).write_text("{}")
    return folder


@pytest.fixture
def read(monkeypatch):
    """The texts that reached the model."""
    seen = []
    monkeypatch.setattr(ModelEncoder, "_load", lambda *_: lambda texts: seen.extend(texts) or shape_of(texts))
    return seen


def test_a_functions_vectors_come_back_in_the_texts_order(cache_folder):
    np.testing.assert_allclose(encode(shape_of, TEXTS * 2), shape_of(TEXTS * 2))
    assert not cache_folder.exists()


def test_a_teacher_reads_plain_text():
    seen = []
    encode(lambda texts: seen.extend(texts) or [[1]], ["<p>国足&amp;\n\n女排\ud83d</p><script>x</script>"])
    assert seen == ["国足& 女排"]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: None, "one vector per text"),
        (lambda texts: texts, "array of numbers"),
        (lambda texts: [[1] * len(text) for text in texts], "array of numbers"),
        (lambda texts: np.ones(len(texts)), "one vector per text"),
        (lambda texts: np.ones((len(texts) + 1, 4)), "one vector per text"),
        (lambda texts: np.ones((len(texts), 0)), "one vector per text"),
        (lambda texts: np.ones((len(texts), 5, 4)), "one vector per text"),
        (lambda texts: np.eye(len(texts)), "must not depend on the other texts"),
        (lambda texts: np.full((len(texts), 4), np.nan), "NaN"),
        (True, "not bool"),
    ],
)
def test_a_bad_function_is_refused(function, message):
    with pytest.raises(CsnbError, match=message):
        encode(function)


def test_progress_shows_the_time_left(capsys):
    encode(shape_of)
    assert capsys.readouterr().err == ""
    encode(shape_of, shows_progress=True)
    shown = capsys.readouterr().err
    assert "The teacher reads 200 texts: 100%" in shown
    assert "<00:00" in shown


def test_only_new_texts_are_encoded_and_the_vectors_are_the_same(folder, read):
    first = encode(folder, TEXTS[:150])
    read.clear()
    second = encode(folder)
    assert sorted(read) == sorted(TEXTS[150:])
    np.testing.assert_array_equal(second[:150], first)
    np.testing.assert_allclose(second, shape_of(TEXTS), rtol=1e-3)


def test_a_full_cache_needs_no_model(folder, read, monkeypatch):
    first = encode(folder)
    monkeypatch.delattr(ModelEncoder, "_load")
    np.testing.assert_array_equal(encode(folder), first)


def test_changed_weights_are_not_answered_from_the_cache(folder, read):
    encode(folder)
    (folder / "model.safetensors").write_text("other weights")
    encode(folder)
    assert len(read) == 2 * len(TEXTS)


def test_an_interrupted_run_keeps_its_work(folder, monkeypatch):
    batches = []

    def model(texts):
        batches.append(texts)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return shape_of(texts)

    monkeypatch.setattr(ModelEncoder, "_load", lambda *_: model)
    with pytest.raises(KeyboardInterrupt):
        encode(folder)
    encode(folder)
    assert sorted(text for batch in batches[:2] + batches[3:] for text in batch) == sorted(TEXTS)


def test_runs_may_overlap(folder, read):
    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(encode, [folder] * 4):
            np.testing.assert_allclose(vectors, shape_of(TEXTS), rtol=1e-3)


def test_the_cache_is_private_and_holds_no_text(folder, read, cache_folder):
    encode(folder)
    [file] = cache_folder.iterdir()
    assert "新闻".encode() not in file.read_bytes()
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (cache_folder, file)] == [0o700, 0o600]


def test_an_unusable_cache_says_what_to_do(folder, read, cache_folder, monkeypatch):
    encode(folder)
    [file] = cache_folder.iterdir()
    file.write_text("damaged " * 100)
    with pytest.raises(CsnbError, match=f"{file.name} cannot be used.*Delete it"):
        encode(folder)
    monkeypatch.setenv("CSNB_CACHE", str(file / "below"))
    with pytest.raises(CsnbError, match="Set CSNB_CACHE"):
        encode(folder)


def test_a_folder_is_named_without_its_path(folder):
    assert encoder_for(folder).name == encoder_for(f"{folder}/").name == "my-bert"


@pytest.mark.parametrize("name", ["", "./models/bert", "/no/such", "a/b/c", "新闻.csv", Path("bert")])
def test_what_cannot_be_a_name_is_not_sent_to_the_hub(name):
    with pytest.raises(CsnbError, match="neither a model's folder nor a Hugging Face name"):
        encoder_for(name)


def test_pickled_weights_are_refused(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(CsnbError, match="safetensors"):
        encoder_for(folder)


def test_a_missing_extra_is_named_before_any_download(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CsnbError, match=r"torch is not installed.*\[teacher\]"):
        encoder_for("google-bert/bert-base-chinese")


def test_a_name_is_downloaded_once_and_a_failure_is_explained(folder, monkeypatch):
    requests = []

    def snapshot_download(name, local_files_only=False, **patterns):
        if not local_files_only:
            requests.append(name)
        if name != "some/bert" or not requests:
            raise OSError("404 Client Error.\nMore lines")
        return str(folder)

    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(snapshot_download=snapshot_download))
    assert encoder_for("some/bert") == encoder_for("some/bert") == ModelEncoder("some/bert", folder)
    assert requests == ["some/bert"]
    with pytest.raises(CsnbError, match=r"cannot be downloaded from Hugging Face \(404 Client Error\)"):
        encoder_for("some/typo")
