"""suggest, audit and evaluate write sheets, and train reads them back."""

import csv
import json

import openpyxl
import pytest

import csnb
from csnb.bulk.sheets import save_sheet
from csnb.evaluation.questions import Question
from csnb.readers import read_dataset


def save(path, texts, labels=None):
    rows = zip(texts, labels, strict=True) if labels else ((text, None) for text in texts)
    path.write_text("".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows))
    return path


def answer(path, choose):
    """Fills a sheet in with other programs than the one that wrote it, and gives its rows."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header, *cells = book.active.values
        rows = [dict(zip(header, row, strict=True)) for row in cells]
        for number, row in enumerate(rows):
            book.active.cell(number + 2, 1).value = choose(number, row)
        book.save(path)
        return rows
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))
    filled = [row | {"label": choose(number, row)} for number, row in enumerate(rows)]
    if path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, filled)))
        return rows
    with path.open("w", encoding="gb18030", newline="") as file:  # as Excel does on Chinese Windows
        csv.writer(file).writerows([rows[0], *(row.values() for row in filled)])
    return rows


def test_a_round_of_labelling(run_csnb, news, tmp_path):
    truth = dict(zip(*news, strict=True))
    first = save(tmp_path / "first.jsonl", news[0][::20], news[1][::20])
    pool, sheet, model = save(tmp_path / "pool.jsonl", news[0]), tmp_path / "round.xlsx", tmp_path / "m.csnb"
    run_csnb("suggest", pool, "--skip", first, "-n", 12, "-o", sheet)
    rows = answer(sheet, lambda number, row: truth[row["text"]] if number < 9 else None)
    assert len(rows) == 12 and not {row["text"] for row in rows} & set(news[0][::20])
    for row in rows:
        assert row["label"] is None and row["guess"] == csnb.load().predict([row["text"]])[0]
        assert row["source"] == f"{pool}, line {news[0].index(row['text']) + 1}"
        assert row["words"] and all(word in row["text"] for word in row["words"].split())
    assert "already holds answers (9)" in run_csnb("suggest", pool, "-o", sheet, ok=False).stderr
    assert "Skipped 3, no label" in run_csnb("train", first, sheet, "-o", model).stderr
    assert csnb.load(model).info["sources"] == {"first.jsonl": 9, "round.xlsx": 9}
    assert tmp_path.name.encode() not in model.read_bytes()
    done = run_csnb("evaluate", model, save(tmp_path / "all.jsonl", *news), "--json")
    assert json.loads(done.stdout)["trained_on"] == 18 and "trained on 18 of these 180" in done.stderr


@pytest.mark.parametrize("format", ["xlsx", "csv", "jsonl"])
def test_texts_come_back_whole(tmp_path, format):
    texts = [
        "国足出线。" * 14_000,
        "国" * 32_766 + "=1+1",
        "=SUM(A1) 央行",
        '甲,"乙"\n丙\t丁',
        "😀股" * 20_000,
        "未答",
    ]
    path = tmp_path / f"sheet.{format}"
    save_sheet([Question(text, "a", "财经", "体育", 0.5, []) for text in texts], ["01", "02"], path, format)
    with pytest.raises(csnb.CsnbError, match="no row has a label"):
        read_dataset(path)
    rows = answer(path, lambda number, _: "01" if number < 5 else "")
    assert format == "jsonl" or max(len(str(cell)) for row in rows for cell in row.values()) <= 32_767
    dataset = read_dataset(path)
    assert (dataset.texts, dataset.labels) == (texts[:5], ["01"] * 5)


@pytest.mark.parametrize("answers", [["体育", "财经"], ["甲,乙", "丙"], [f"第{n}类" for n in range(300)]])
def test_the_drop_down_lists_every_label(tmp_path, answers):
    path = tmp_path / "sheet.xlsx"
    save_sheet([Question("国足出线", "a", "", "体育", 0.5, [])] * 3, answers, path, "xlsx")
    book = openpyxl.load_workbook(path)
    [rule] = book.active.data_validations.dataValidation
    assert str(rule.sqref) == "A2:A4" and not rule.showErrorMessage
    name, _, cells = rule.formula1.partition("!")
    listed = [cell.value for [cell] in book[name.strip("'")][cells]] if cells else name.strip('"').split(",")
    assert listed == answers
    answer(path, lambda *_: "体育")
    assert read_dataset(path).notes == []


def test_an_audit_corrects_the_data(run_csnb, news, tmp_path):
    texts, labels = [*news[0], news[0][70]], [*news[1], news[1][0]]
    labels[3] = labels[-2]
    data, sheet = save(tmp_path / "data.jsonl", texts, labels), tmp_path / "audit.csv"
    shown = run_csnb("audit", data, "-o", sheet).stdout
    assert (
        f"conflicting labels: 1.\n  {labels[70]} in {data}, line 71; {labels[0]} in {data}, line 181" in shown
    )
    rows = answer(sheet, lambda number, row: row["guess"] if number < 2 else "")
    assert {(row["text"], row["given"]) for row in rows[:2]} == {
        (texts[row], labels[row]) for row in (3, 180)
    }
    dataset = read_dataset([data, sheet])
    assert set(zip(dataset.texts, dataset.labels, strict=True)) == set(zip(*news, strict=True))


def test_evaluate_lists_all_its_mistakes(run_csnb, model_path, news, tmp_path):
    data = save(tmp_path / "data.jsonl", [*news[0][:30], "ⅩⅩ"], [news[1][-1]] * 31)
    found = json.loads(run_csnb("evaluate", model_path, data, "--json", "--mistakes", "all").stdout)
    assert sorted(row["index"] for row in found["mistakes"]) == list(range(31))
    found = json.loads(run_csnb("evaluate", model_path, data, "--json", "-o", tmp_path / "a.jsonl").stdout)
    assert (len(found["mistakes"]), len(answer(tmp_path / "a.jsonl", lambda *_: ""))) == (10, 31)


def test_faults_are_named(run_csnb, tmp_path):
    pool = save(tmp_path / "pool.jsonl", ["国足出线", "。"], ["体育", "财经"])
    for arguments, message in [
        (["suggest", pool, "-o", tmp_path / "a.txt"], "end a sheet's name in .xlsx"),
        (["suggest", pool, "--skip", pool, "-o", tmp_path / "a.csv"], "nothing new to label"),
        (["audit", pool], "two classes with two different texts"),
    ]:
        assert message in run_csnb(*arguments, ok=False).stderr
