import copy
import json
import pickle
import struct
from functools import reduce
from operator import getitem
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import csnb
from csnb import CsnbError
from csnb.model.file import container, format_2
from csnb.model.model import from_bytes

SAVED = Path(__file__).parent / "saved"
SAVED_MODELS = sorted(path.stem for path in SAVED.glob("*.csnb"))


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


@pytest.mark.parametrize("name", SAVED_MODELS)
def test_saved_files_give_the_answers_of_the_release_that_wrote_them(name):
    version, _, kind = name.rpartition("-")
    pinned = json.loads((SAVED / f"{version}-answers.json").read_text("utf-8"))
    texts, expected = pinned["texts"], pinned["models"][kind]
    opened = csnb.load(SAVED / f"{name}.csnb")
    for model in opened, pickle.loads(pickle.dumps(opened)):
        assert (model.labels, model.info) == (expected["labels"], expected["info"])
        np.testing.assert_allclose(model.predict_proba(texts), expected["probabilities"], atol=2e-6)
        if "predicted" in expected:
            assert model.predict(texts) == expected["predicted"]
        strongest = [cluster for clusters in model.strongest_clusters(2).values() for cluster in clusters]
        assert [[c.keywords[:3], c.expansion[:3]] for c in strongest] == expected["strongest"]
        words = model.explain(texts[3] + texts[5]).words
        assert sorted([w.word, w.start, w.contribution, w.cluster, w.via_similar] for w in words) == [
            pytest.approx(word, abs=1e-4) for word in sorted(expected["explained"])
        ]


def places(entry, path=()):
    """The path to every value in a header, with only the first two items of each list."""
    yield path
    items = entry.items() if isinstance(entry, dict) else enumerate(entry[:2]) if type(entry) is list else ()
    for key, value in items:
        yield from places(value, (*path, key))


def opens_and_works_or_is_refused(content):
    try:
        model = from_bytes(content)
    except CsnbError as error:
        assert "damaged" in str(error)
        return False
    texts = ["本报记者 球队夺冠，股市大涨 NBA", ""]
    assert np.isfinite(model.predict_proba(texts)).all()
    for answer in model.predict(texts):
        assert set(answer if isinstance(answer, list) else [answer]) <= {*model.labels, None}
    assert model.explain(texts[0]).label == model.classify(texts, top_k=2)[0].label
    assert list(model.strongest_clusters(2)) == model.labels
    assert from_bytes(format_2.pack(model)).labels == model.labels
    return True


WRONG_VALUES = [
    None,
    -1,
    0,
    1,
    7,
    16,
    2**31,
    10**30,
    0.5,
    float("nan"),
    "",
    "a\n",
    "<f8",
    "|O",
    [],
    [3],
    [[]],
    {},
]


@pytest.mark.parametrize("name", SAVED_MODELS)
def test_a_wrong_header_under_a_right_checksum_is_refused_or_harmless(name):
    version, header, body = container.unseal((SAVED / f"{name}.csnb").read_bytes(), name)
    random, opened = Random(0), []
    for *path, last in list(places(header))[1:]:
        for value in random.sample(WRONG_VALUES, 3):
            changed = copy.deepcopy(header)
            reduce(getitem, path, changed)[last] = value
            opened.append(opens_and_works_or_is_refused(container.seal(version, changed, bytes(body))))
    assert 0 < sum(opened) < len(opened)


@pytest.mark.parametrize("name", SAVED_MODELS)
def test_wrong_arrays_under_a_right_checksum_are_refused_or_harmless(name):
    version, header, body = container.unseal((SAVED / f"{name}.csnb").read_bytes(), name)
    random, opened = Random(0), []
    for path in places(header):
        for filler in (0, 1, 0x7C, 0xFF, None) if path[-1:] == ("offset",) else ():
            changed, start = bytearray(body), reduce(getitem, path, header) + random.choice([0, 8])
            changed[start : start + 8] = random.randbytes(8) if filler is None else bytes([filler] * 8)
            opened.append(opens_and_works_or_is_refused(container.seal(version, header, bytes(changed))))
    assert 0 < sum(opened) < len(opened)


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
        (container.SIGNATURE + struct.pack("<II", container.NEWEST + 1, 0), "Upgrade csnb"),
        (container.seal(1, {"$": "eval", "source": "1"}, b""), "damaged"),
        (container.seal(2, [1], b""), "damaged"),
        (container.seal(0, {}, b""), "damaged"),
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
