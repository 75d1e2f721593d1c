import json

import csnb


def test_json(run_csnb, model_path):
    facts = json.loads(run_csnb("info", model_path, "--json").stdout)
    assert (facts["method"], facts["texts"]) == ("plus", 180)
    assert set(facts["labels"]) == {"体育", "股票", "教育"}


def test_the_starter_model_says_what_its_method_is(run_csnb):
    output = run_csnb("info").stdout
    assert "SVM" in output
    assert all(label in output for label in csnb.load().labels)


def test_a_file_that_is_no_model(run_csnb, tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    assert "notes.txt" in run_csnb("info", tmp_path / "notes.txt", ok=False).stderr
