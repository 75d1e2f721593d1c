import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import csnb
from csnb import CsnbError
from csnb.model import storage
from csnb.model.model import from_bytes

SAVED = Path(__file__).parent / "saved"


@pytest.mark.parametrize("method", ["plus", "paper"])
def test_a_saved_model_is_the_same_model(news, tmp_path, method):
    texts, labels = news
    model = csnb.train(
        texts,
        [len(label.encode()) + ord(label[0]) for label in labels],
        method=method,
        stop_words=["高考"],
        held_out=False,
    )
    model.save(tmp_path / "m")
    loaded = csnb.load(tmp_path / "m")
    np.testing.assert_array_equal(loaded.predict_proba(texts), model.predict_proba(texts))
    assert (loaded.labels, loaded.info, loaded.segmenter) == (model.labels, model.info, model.segmenter)
    assert loaded.explain(texts[0]) == model.explain(texts[0])


@pytest.mark.parametrize("method", ["plus", "paper"])
def test_format_1_still_opens_whole(method):
    model = csnb.load(SAVED / f"format-1-{method}.csnb")
    assert model.predict(["球队夺冠", "股市大涨", "天气"]) == ["体育", "财经", None]
    assert model.explain("股市大涨").words[0].word == "股市"
    assert model.strongest_clusters(1)["体育"][0].keywords
    assert model.segmenter.user_words == {"涨停板"}


@given(st.data())
def test_a_cut_or_altered_file_is_refused(data):
    content = bytearray((SAVED / "format-1-plus.csnb").read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[place:]
    else:
        content[place] ^= data.draw(st.integers(1, 255))
    with pytest.raises(CsnbError, match=r"damaged|not a csnb model|newer"):
        from_bytes(bytes(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a csnb model"),
        (pickle.dumps({"labels": list(range(50))}), "not a csnb model"),
        (storage.SIGNATURE + struct.pack("<II", storage.VERSION + 1, 0), "Upgrade csnb"),
        (storage.pack({"$": "eval", "source": "1"}), "damaged"),
        (storage.pack([1]), "damaged"),
    ],
)
def test_foreign_and_newer_files_are_named(tmp_path, content, message):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(CsnbError, match=message):
        csnb.load(tmp_path / "m")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(model, tmp_path, monkeypatch, failure):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[:1000])
        raise failure

    (tmp_path / "m").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(type(failure)):
        model.save(tmp_path / "m")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("m", "old")]
