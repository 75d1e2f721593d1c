import json
from dataclasses import replace
from pathlib import PureWindowsPath

import pytest

import csnb
from csnb.bulk.results import ClassifySettings
from csnb.bulk.shards import ShardClassifier, classify_shards, shard_names
from csnb.files import sole_writer
from csnb.readers import ReadOptions

NAMES = ("2023/news.jsonl", "2024/news.jsonl", "2024/news.ndjson")


@pytest.fixture
def work(model):
    return ShardClassifier(model, ClassifySettings("jsonl"), ReadOptions())


@pytest.fixture
def raw(news, tmp_path):
    for number, name in enumerate(NAMES):
        path = tmp_path / "raw" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in news[0][number::3]))
    return tmp_path / "raw"


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_each_file_gets_its_own_output_although_names_repeat(work, raw, news, tmp_path):
    assert classify_shards(work, [raw / name for name in NAMES], tmp_path / "out") == (3, 0)
    for number, name in enumerate(NAMES):
        texts = news[0][number::3]
        written = [(row["label"], row["text"]) for row in rows(tmp_path / "out" / f"{name}.jsonl")]
        assert written == list(zip(work.model.predict(texts), texts, strict=True))


def test_a_plain_file_in_a_folder_stays_one_article(work, tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "1.txt").write_text("国足\n世界杯", "utf-8")
    classify_shards(work, [tmp_path / "raw"], tmp_path / "out")
    assert [row["file"] for row in rows(tmp_path / "out" / "1.txt.jsonl")] == [
        str(tmp_path / "raw" / "1.txt")
    ]


def test_a_rerun_skips_all_but_changed_inputs_and_changed_outputs(work, raw, tmp_path):
    out = tmp_path / "out"
    classify_shards(work, [raw], out)
    assert classify_shards(replace(work, settings=ClassifySettings("jsonl", workers=1)), [raw], out) == (0, 3)
    (raw / NAMES[0]).write_text('{"text": "股票"}\n', "utf-8")
    assert classify_shards(work, [raw], out) == (1, 2)
    assert [row["text"] for row in rows(out / f"{NAMES[0]}.jsonl")] == ["股票"]
    (out / f"{NAMES[0]}.jsonl").unlink()
    (out / f"{NAMES[1]}.jsonl").write_text("")
    assert classify_shards(work, [raw], out) == (2, 1)


def test_another_model_or_option_finishes_nothing(work, raw, news, tmp_path):
    for other in (
        replace(work, model=csnb.train(news[0][::2], news[1][::2])),
        replace(work, model=work.model.narrowed(work.model.labels[:2])),
        replace(work, settings=ClassifySettings("jsonl", top_k=2)),
        replace(work, settings=ClassifySettings("jsonl", min_probability=0.9)),
        replace(work, reading=ReadOptions(input_format="lines")),
    ):
        classify_shards(work, [raw], tmp_path / "out")
        assert classify_shards(other, [raw], tmp_path / "out") == (3, 0)


def test_a_bad_file_leaves_no_output_and_the_finished_ones_stay(work, raw, tmp_path):
    good = (raw / NAMES[1]).read_text()
    (raw / NAMES[1]).write_text(good + '{"text": \n')
    with pytest.raises(csnb.CsnbError, match=r"2024/news\.jsonl"):
        classify_shards(work, [raw], tmp_path / "out")
    assert not (tmp_path / "out" / f"{NAMES[1]}.jsonl").exists()
    (raw / NAMES[1]).write_text(good)
    assert classify_shards(work, [raw], tmp_path / "out") == (2, 1)


def test_inputs_in_the_output_folder_are_refused(work, raw):
    with pytest.raises(csnb.CsnbError, match="lies in the output folder"):
        classify_shards(work, [raw], raw)


def test_no_shard_replaces_another_input_or_a_read_only_file(work, raw, tmp_path):
    shard = tmp_path / "out" / f"{NAMES[2]}.jsonl"
    shard.parent.mkdir(parents=True)
    shard.write_text("old")
    with pytest.raises(csnb.CsnbError, match="part of the input"):
        classify_shards(work, [raw], tmp_path / "out", other_inputs=[shard])
    shard.chmod(0o444)
    with pytest.raises(csnb.CsnbError, match="read-only"):
        classify_shards(work, [raw], tmp_path / "out")
    assert [path.read_text() for path in (tmp_path / "out").glob("20*/*")] == ["old"]


def test_a_second_run_leaves_the_first_alone(work, raw, tmp_path):
    classify_shards(work, [raw], tmp_path / "out")
    with (
        sole_writer(tmp_path / "out" / ".csnb", "out"),
        pytest.raises(csnb.CsnbError, match="Another csnb run"),
    ):
        classify_shards(work, [raw], tmp_path / "out")


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        ([r"C:\news\a\1.csv", r"c:\NEWS\b\1.csv"], ["a/1.csv", "b/1.csv"]),
        ([r"C:\a\1.csv", r"D:\a\1.csv", r"\\nas\news\1.csv"], ["C/a/1.csv", "D/a/1.csv", "nas/news/1.csv"]),
    ],
)
def test_windows_paths_get_names_inside_the_output_folder(sources, names):
    paths = list(map(PureWindowsPath, sources))
    assert [name.as_posix() for name in shard_names(paths, [path.parent for path in paths])] == names
