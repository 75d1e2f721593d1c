import json
import re
from dataclasses import asdict

import pytest

ARTICLE = "球队在联赛决赛中夺得冠军"


def test_json_has_a_line_for_each_line_of_input(run_csnb, model_path, model):
    texts = [ARTICLE, "", "😀沪指大涨"]
    done = run_csnb("explain", "--model", model_path, "--json", stdin="\n".join(texts) + "\n")
    assert list(map(json.loads, done.stdout.splitlines())) == [asdict(model.explain(text)) for text in texts]


def test_the_table_adds_up_although_it_is_cut_short(run_csnb, model_path):
    output = run_csnb("explain", "--model", model_path, ARTICLE * 10).stdout
    assert output.startswith("体育")
    assert "more)" in output
    *parts, score = map(float, re.findall(r"[+-]\d+\.\d{3}", output))
    assert sum(parts) == pytest.approx(score, abs=0.01)


def test_no_evidence_and_terminal_escapes(run_csnb, model_path):
    output = run_csnb("explain", "--model", model_path, "", f"\x1b[2J{ARTICLE}\udcff").stdout
    assert output.startswith("no label")
    assert "体育" in output
    assert "\x1b" not in output
