import threading

import numpy as np
import orjson
import pytest

import csnb
from csnb import CsnbError
from csnb.training import crew, shelf
from csnb.training.crew import Crew
from csnb.training.plus import recipe
from csnb.training.shelf import Shelf


@pytest.fixture(scope="module")
def on_one_thread(all_news):
    return csnb.train(*all_news, workers=1)


def test_any_number_of_threads_gives_the_same_model(all_news, on_one_thread):
    """These texts make several runs to scan, two folds, and two sets of lanes."""
    assert csnb.train(*all_news, workers=4).fingerprint == on_one_thread.fingerprint


def test_the_seed_matters(model, news):
    assert (csnb.train(*news, seed=1).scorer.table != model.scorer.table).any()


def test_a_path_streamed_through_no_memory_gives_the_same_model(
    all_news, on_one_thread, tmp_path, monkeypatch
):
    rows = ({"text": text, "label": label} for text, label in zip(*all_news, strict=True))
    (tmp_path / "news.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    monkeypatch.setattr(shelf, "MOST_BYTES", 0)
    streamed = csnb.train(tmp_path / "news.jsonl")
    del streamed.info["sources"]
    assert streamed.fingerprint == on_one_thread.fingerprint


def test_small_parts_of_a_sorted_file_and_a_short_survey_cost_little(all_news, on_one_thread, monkeypatch):
    monkeypatch.setattr(shelf, "_PART_TEXTS", 300)
    monkeypatch.setattr(recipe, "_MOST_SURVEYED", sum(map(len, all_news[0])) // 3)
    assert csnb.train(*all_news).info["held_out_f1"] > on_one_thread.info["held_out_f1"] - 0.01


def test_a_shelf_gives_back_what_it_spilled(monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 5)
    items = ["新闻", "\ud800", "太长的一条", "", "短"]
    held = Shelf(len, items[:-1])
    assert held[2] == items[2]
    held.append(items[-1])
    assert (list(held), held._held) == (items, items[:2])


def test_no_scratch_space_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(shelf, "MOST_BYTES", 0)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(CsnbError, match="TMPDIR"):
        Shelf(len, ["新闻"])


@pytest.mark.parametrize("failure", [KeyboardInterrupt, MemoryError])
@pytest.mark.parametrize("failing", [0, 1])
def test_one_failure_stops_the_other_jobs_and_is_the_one_reported(failure, failing):
    running, steps = threading.Event(), []

    def job(number, crew):
        if number == failing:
            running.wait()
            raise failure
        for step in crew.steps(range(500)):
            running.set()
            steps.append(step)
            crew.stopped.wait(0.01)

    with pytest.raises(failure):
        Crew(2).map(job, [0, 1])
    assert len(steps) < 500


def test_only_slow_work_shows_a_bar(capsys, monkeypatch):
    assert list(Crew(1, True).steps(range(3), "Fitting", 3)) == [0, 1, 2]
    assert capsys.readouterr().err == ""
    late = Crew(1, True, started=-np.inf)
    list(late.steps(range(3), "Fitting", 3))
    assert capsys.readouterr().err == ""  # a log gets no line for a short step of a long run
    monkeypatch.setattr(crew, "is_terminal", lambda: True)
    list(late.steps(range(3), "Fitting", 3))
    assert "3/3" in capsys.readouterr().err
