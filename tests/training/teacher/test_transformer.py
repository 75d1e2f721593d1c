"""These need the teacher extra: pytest -m torch."""

import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import csnb
from csnb.errors import CsnbError
from csnb.training.teacher.encoders import encoder_for
from csnb.training.teacher.folders import DEFAULT_TEACHER

pytestmark = pytest.mark.torch
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"国足夺冠"]


@pytest.fixture
def tiny(tmp_path):
    """A model with random weights, and its folder."""
    from transformers import BertConfig, BertModel, BertTokenizer

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    model, folder = BertModel(BertConfig(vocab_size=len(WORDS), **sizes)).eval(), tmp_path / "tiny"
    model.save_pretrained(folder)
    BertTokenizer({word: number for number, word in enumerate(WORDS)}).save_pretrained(folder)
    return model, folder


def encode(folder, texts=("国足",)):
    return encoder_for(folder).encode(texts, 1, False)


def edit_config(folder, **changes):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))


def test_a_vector_is_the_mean_of_the_last_layer_whatever_the_padding(tiny):
    import torch

    model, folder = tiny
    texts = ["国足", "", "国足夺冠" * 500, "夺冠夺冠"]
    numbers = [[2, *map(WORDS.index, text[:126]), 3] for text in texts]
    expected = [model(torch.tensor([row])).last_hidden_state[0].mean(0).tolist() for row in numbers]
    np.testing.assert_allclose(encode(folder, texts), expected, atol=2e-3)


def test_a_models_own_code_is_not_run(tiny, tmp_path):
    _, folder = tiny
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit_config(folder, model_type="own", auto_map={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    with pytest.raises(CsnbError, match="custom code"):
        encode(folder)
    assert not (tmp_path / "ran").exists()


def test_missing_weights_are_not_made_up(tiny):
    edit_config(tiny[1], num_hidden_layers=2)
    with pytest.raises(CsnbError, match="lacks some weights"):
        encode(tiny[1])


def test_a_missing_tokenizer_is_not_made_up(tiny):
    for path in [*tiny[1].glob("tokenizer*"), *tiny[1].glob("vocab*")]:
        path.unlink()
    with pytest.raises(CsnbError, match="tokenizer"):
        encode(tiny[1])


def test_damaged_weights_are_named(tiny):
    (tiny[1] / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(CsnbError, match="cannot be loaded"):
        encode(tiny[1])


def test_the_default_teacher_knows_topics_and_a_rerun_needs_no_torch(news, run_csnb, tmp_path):
    rows = [(text.partition("\n")[0][:16], label) for text, label in zip(*news, strict=True)]
    few, raw, model = tmp_path / "few.jsonl", tmp_path / "raw.txt", tmp_path / "model.csnb"
    few.write_text("\n".join(json.dumps({"text": text, "label": label}) for text, label in rows[::4]))
    raw.write_text("\n".join(text for text, _ in rows), "utf-8")
    arguments = ["train", few, "--unlabelled", raw, "--teacher", "-o", model]
    said = run_csnb(*arguments).stderr
    assert "The teacher reads" in said
    assert f"The teacher {DEFAULT_TEACHER} " in said
    first = csnb.load(model)

    # Its vectors tell the topics: most texts lie nearest to another of their own.
    texts, labels = map(np.array, zip(*rows, strict=True))
    vectors = encode(DEFAULT_TEACHER, texts.tolist())
    nearest = cosine_similarity(vectors - vectors.mean(axis=0)).argsort(axis=1)[:, -2]
    assert np.mean(labels[nearest] == labels) > 0.8

    program = "import sys; from csnb.cli.main import main; main(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    assert csnb.load(model).fingerprint == first.fingerprint
