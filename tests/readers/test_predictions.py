"""What `csnb classify` writes is never read as the truth."""

import pandas as pd
import pytest

from csnb import CsnbError, read_labelled
from csnb.cli.main import main
from csnb.readers import read_dataset, read_texts

TRUTH = ["甲", "乙", "甲", "乙"]
NAMED = ["csv", "jsonl", "xlsx", "parquet"]


@pytest.fixture
def classified(tmp_path, expected):
    def classify(ending, *options, source=None, **columns):
        if source is None:
            source = tmp_path / "in.csv"
            pd.DataFrame({"标题": expected[0], **columns}).to_csv(source, index=False)
        output = tmp_path / f"{source.stem}-out.{ending}"
        assert not main(["classify", "-i", str(source), "-o", str(output), *options])
        return output

    return classify


@pytest.mark.parametrize("ending", [*NAMED, "txt", "tsv"])
@pytest.mark.parametrize("options", [(), ("--top-k", "3"), ("--min-probability", "1")])
def test_predictions_alone_are_refused(classified, expected, ending, options):
    output = classified(ending, *options)
    with pytest.raises(CsnbError, match=r"csnb's own predictions.*--label-column"):
        read_labelled(output)
    assert list(read_texts(output)) == expected[0]


@pytest.mark.parametrize("ending", NAMED)
@pytest.mark.parametrize(("name", "kept_as"), [("label", "input_label"), ("类别", "类别")])
def test_the_inputs_own_label_is_the_truth(classified, ending, name, kept_as):
    once = classified(ending, "--top-k", "2", **{name: TRUTH})
    assert f"Texts from 标题; labels from {kept_as}." in read_dataset(once).report()
    assert read_labelled(once)[1] == read_labelled(classified(ending, source=once))[1] == TRUTH


@pytest.mark.parametrize("ending", NAMED)
def test_earlier_predictions_are_no_truth_either(classified, ending):
    with pytest.raises(CsnbError, match="csnb's own predictions"):
        read_labelled(classified(ending, source=classified(ending)))


@pytest.mark.parametrize("position", [0, 1, 3])
def test_a_reviewers_column(classified, tmp_path, position):
    def reviewed(name, **columns):
        table = pd.read_csv(classified("csv", **columns))
        table.insert(position, name, TRUTH)
        table.to_excel(tmp_path / "reviewed.xlsx", index=False)
        return tmp_path / "reviewed.xlsx"

    assert read_labelled(reviewed("人工标签"))[1] == TRUTH
    with pytest.raises(CsnbError, match=r"label holds csnb's own predictions.*我改的"):
        read_labelled(reviewed("我改的"))
    assert read_labelled(reviewed("我改的"), label_column="我改的")[1] == TRUTH
    with pytest.raises(CsnbError, match="several columns could be the label: input_label, 人工标签"):
        read_labelled(reviewed("人工标签", label=TRUTH[::-1]))


@pytest.mark.parametrize(
    "shares", [("0.93", "1", "0.5", "0"), ("93%", "100%", "50.25%", "0%"), ("1.0000",) * 4]
)
def test_headerless_output_as_excel_saves_it(write, rows, shares):
    lines = [
        f"{label}\t{share}\t{text}\t{true}\n"
        for (label, text), share, true in zip(rows, shares, TRUTH, strict=True)
    ]
    path = write("out.txt", "".join(lines), "utf-16")
    with pytest.raises(CsnbError, match="csnb's own predictions"):
        read_labelled(path)
    assert read_labelled(path, label_column="4") == ([text for _, text in rows], TRUTH)


def test_a_label_corrected_in_place_can_be_named(write):
    path = write("a.csv", "label,probability,text\n体育,0.4,国足出线\n")
    assert read_labelled(path, label_column="label")[1] == ["体育"]
