import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import csnb

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture(scope="module")
def folder(news, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    for name, part in (("train", slice(0, None, 2)), ("test", slice(1, None, 2))):
        rows = (
            json.dumps({"text": text, "label": label}) for text, label in list(zip(*news, strict=True))[part]
        )
        (folder / f"sogou-{name}.jsonl").write_text("\n".join(rows))
    return folder


def script(name, *arguments):
    return subprocess.run(
        [sys.executable, SCRIPTS / name, *arguments], capture_output=True, encoding="utf-8", check=True
    )


def test_a_draw_takes_the_next_rows_of_each_class(folder, news):
    drawn = runpy.run_path(str(SCRIPTS / "tasks.py"))["draws"](folder, "sogou9@2")
    assert len(drawn) == 3
    assert drawn[1][0] == [news[0][row] for row in (4, 6, 64, 66, 124, 126)]
    assert drawn[1][2] == news[0][1::2]


def test_the_accuracy_table_holds_what_compare_measures(folder, news):
    table = script(
        "accuracy_table.py", folder, "-o", folder / "runs", "--tasks", "sogou9", "--systems", "nb,csnb"
    )
    header, _, row = (line.strip("| ").split(" | ") for line in table.stdout.splitlines())
    texts, labels = news
    found = csnb.compare(
        texts[::2], labels[::2], test=(texts[1::2], labels[1::2]), systems=["nb", "csnb"]
    ).systems
    assert header == ["task", "nb", "csnb", "csnb calibration error"]
    assert row[1:3] == [f"{100 * figures['macro_f1']['mean']:.2f}" for figures in found.values()]


def test_compare_fasttext_runs_the_papers_systems(folder):
    script("compare_fasttext.py", folder / "sogou-train.jsonl", "-o", folder / "report", "--runs", "1")
    systems = json.loads((folder / "report" / "results.json").read_text("utf-8"))["systems"]
    assert list(systems) == ["csnb", "csnb-paper", "nb", "fasttext"]
    assert all(figures["macro_f1"]["mean"] > 0.5 for figures in systems.values())
