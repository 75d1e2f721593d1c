"""The section that reads the same labelled texts from each format."""

import bz2
import csv
import gzip
import lzma
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
import orjson
import pyarrow
import pyarrow.parquet
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

import csnb
from benchmarks.measuring import call_costs, process_cost, python
from benchmarks.tables import duration, markdown, peak
from benchmarks.workbench import Corpus, Workbench, write_jsonl, write_lines

Rows = list[tuple[str, str]]  # text, label
Writer = Callable[[Path, Rows], object]


def _jsonl(path: Path, rows: Rows) -> Path:
    return write_jsonl(path, [text for text, _ in rows], [label for _, label in rows])


def _compressed(codec: Any, path: Path, rows: Rows) -> None:
    path.write_bytes(codec.compress(_jsonl(path, rows).read_bytes()))


def _json_array(path: Path, rows: Rows) -> None:
    path.write_bytes(orjson.dumps([{"text": text, "label": label} for text, label in rows]))


def _csv(encoding: str, path: Path, rows: Rows) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])


def _xlsx(path: Path, rows: Rows) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for text, label in [("text", "label"), *rows]:
        sheet.append((ILLEGAL_CHARACTERS_RE.sub("", text).lstrip("="), label))
    book.save(path)


def _parquet(path: Path, rows: Rows) -> None:
    texts, labels = zip(*rows, strict=True)
    pyarrow.parquet.write_table(pyarrow.table({"text": texts, "label": labels}), path)


def _lines(pattern: str, path: Path, rows: Rows) -> None:
    write_lines(path, [pattern.format(label, " ".join(text.split())) for text, label in rows])


def _sogou_dump(path: Path, rows: Rows) -> None:
    hosts = {
        label: f"topic{number}.example.com" for number, label in enumerate(sorted({row[1] for row in rows}))
    }
    records = (
        f"<doc>\n<url>http://{hosts[label]}/{number}</url>\n<docno>{number}</docno>\n"
        f"<contenttitle></contenttitle>\n<content>{' '.join(text.split())}</content>\n</doc>\n"
        for number, (text, label) in enumerate(rows)
    )
    path.write_text("".join(records), "gb18030")


def _folders(
    path: Path, rows: Rows, encoding: str = "utf-8", suffix: str = "txt", pattern: str = "{}"
) -> None:
    for number, (text, label) in enumerate(rows):
        (path / label).mkdir(parents=True, exist_ok=True)
        (path / label / f"{number}.{suffix}").write_text(pattern.format(text), encoding)


def _archive(kind: str, path: Path, rows: Rows) -> None:
    _folders(path.with_name("packed"), rows)
    shutil.make_archive(str(path.with_name("news")), kind, path.with_name("packed"))


FORMATS: dict[str, Writer] = {
    "news.jsonl": _jsonl,
    "news.jsonl.gz": partial(_compressed, gzip),
    "news.jsonl.bz2": partial(_compressed, bz2),
    "news.jsonl.xz": partial(_compressed, lzma),
    "news.json": _json_array,
    "news.csv": partial(_csv, "utf-8"),
    "news-gb18030.csv": partial(_csv, "gb18030"),
    "news.xlsx": _xlsx,
    "news.parquet": _parquet,
    "news.tsv": partial(_lines, "{}\t{}"),
    "news-toutiao.txt": partial(_lines, "{}_!_{}"),
    "news-fasttext.txt": partial(_lines, "__label__{} {}"),
    "news-sogou.dat": _sogou_dump,
    "folders": _folders,
    "folders-gb18030": partial(_folders, encoding="gb18030"),
    "folders-html": partial(_folders, suffix="html", pattern="<html><body><p>{}</p></body></html>"),
    "news.zip": partial(_archive, "zip"),
    "news.tar.gz": partial(_archive, "gztar"),
}


def _measure(path: Path, corpus: Corpus, repeats: int) -> tuple[str, ...]:
    texts, _ = csnb.read_labelled(path)
    [call] = call_costs(partial(csnb.read_labelled, path), repeats=repeats)
    process = process_cost(python("csnb", "classify", "--model", corpus.ours.path, "--input", path))
    rate = sum(map(len, texts)) / call.seconds / 1e6
    return (
        f"`{path.name}`",
        f"{len(texts):,}",
        duration(call),
        f"{rate:.1f}",
        duration(process),
        peak(process),
    )


def readers(bench: Workbench) -> str:
    corpus = bench.articles
    rows = list(zip(corpus.test_texts, corpus.test_labels, strict=True))[: 4 * bench.scale.sample]
    folder = bench.scratch / "formats"
    folder.mkdir()
    for name, write in FORMATS.items():
        write(folder / name, rows)
    header = ("", "articles", "`read_labelled`", "Mchar/s", "`csnb classify --input`", "its peak")
    return markdown(header, [_measure(folder / name, corpus, bench.scale.repeats) for name in FORMATS])
