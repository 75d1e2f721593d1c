import random
import re
import subprocess
import sys
from pathlib import Path

import orjson
import pytest

SCRIPT = Path(__file__).parent.parent / "scripts" / "benchmark.py"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark pins processes to cores")


def benchmark(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, encoding="utf-8")


def test_quick_run_fills_its_tables(news, tmp_path):
    rows = [orjson.dumps({"text": text, "label": label}) for text, label in zip(*news, strict=True)]
    random.Random(0).shuffle(rows)
    for corpus in ("sogou", "thucnews", "titles"):
        (tmp_path / f"{corpus}-train.jsonl").write_bytes(b"\n".join(rows[:110]))
        (tmp_path / f"{corpus}-test.jsonl").write_bytes(b"\n".join(rows[110:]))

    done = benchmark(tmp_path, "--quick", "--only", "floors,readers,http,soak")

    assert done.returncode == 0, done.stderr
    sections = dict(re.findall(r"## (\w+)\n(.*?)(?=\n## |\Z)", done.stdout, re.DOTALL))
    assert len(re.findall(r"\| (?:goal|floor|\*\*neither\*\*) \|\n", sections["floors"])) == 14
    assert set(re.findall(r"` \| (\d+) \|", sections["readers"])) == {"70"}  # every format gave every text
    assert len(re.findall(r"\d×", sections["http"])) == 8
    assert "| errors | 0 |" in sections["soak"]


@pytest.mark.parametrize(
    ("section", "message"), [("flors", "no section flors"), ("floors", "holds no sogou-train.jsonl")]
)
def test_bad_arguments_are_named(tmp_path, section, message):
    done = benchmark(tmp_path, "--only", section)
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
