"""As on Python 3.14."""

import sys

import numpy as np
import pytest

import csnb
from csnb.vectors.word_vectors import WordVectors


def test_what_needs_gensim_says_so_before_any_work(tmp_path, monkeypatch):
    for name in ("gensim", "gensim.models", "gensim.utils"):
        monkeypatch.setitem(sys.modules, name, None)
    (tmp_path / "v.vec").write_text("a 1 2\n")
    for call in (
        lambda: csnb.embed(tmp_path / "missing.txt", output=tmp_path / "new.bin"),
        lambda: csnb.load_vectors(tmp_path / "v.vec"),
        lambda: WordVectors(["a"], np.arange(1), np.ones((1, 2))).save(tmp_path / "new.bin"),
    ):
        with pytest.raises(csnb.CsnbError, match=r"needs gensim.*Python 3\.14"):
            call()
    assert [path.name for path in tmp_path.iterdir()] == ["v.vec"]
