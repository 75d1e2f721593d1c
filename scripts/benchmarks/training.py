"""The sections that train: models with both methods, and word vectors."""

from functools import partial
from random import Random
from unittest.mock import patch

import csnb
from benchmarks import peer
from benchmarks.measuring import call_costs, process_cost, python
from benchmarks.predicting import jieba_cut
from benchmarks.tables import Race, duration, markdown, peak, race_table
from benchmarks.workbench import Workbench, write_jsonl, write_lines
from csnb.training import shelf
from csnb.training.examples import MOST_CLASSES
from csnb.training.plus import recipe
from csnb.training.settings import METHODS
from csnb.vectors.settings import PRESETS

SMALL, LARGE_COPIES = 200, 10


def _python_races(bench: Workbench, kind: str, cut: peer.Cut) -> list[Race]:
    corpus = bench.kinds[kind]
    texts, labels = corpus.train_texts[: bench.scale.sample], corpus.train_labels[: bench.scale.sample]
    [theirs] = call_costs(partial(peer.train, zip(texts, labels, strict=True), cut))
    calls = (partial(csnb.train, texts, labels, method=method, workers=1) for method in METHODS)
    costs = call_costs(*calls)
    return [
        Race(f"`csnb.train`, {method}, {len(texts):,} {kind}", cost, theirs)
        for method, cost in zip(METHODS, costs, strict=True)
    ]


def train(bench: Workbench) -> str:
    races = []
    for kind, corpus in bench.kinds.items():
        size, theirs = f"{len(corpus.train_texts):,} {kind}", corpus.theirs.cost
        races.append(
            Race(f"`csnb train`, plus, {size}", corpus.ours.cost, theirs, corpus.train(all_cores=True).cost)
        )
        races.append(Race(f"`csnb train`, paper, {size}", corpus.train("paper").cost, theirs))
        call = partial(csnb.train, corpus.train_texts, corpus.train_labels, workers=1)
        races.append(Race(f"`csnb.train`, plus, {size}", *call_costs(call)))
    cut = jieba_cut()
    slow_races = [race for kind in bench.kinds for race in _python_races(bench, kind, cut)]
    large = bench.large_training
    return (
        f"{race_table(races)}\n\nOn thuc13's {len(bench.large.train_texts):,} articles and all cores, "
        f"`csnb train` takes {duration(large)} and {peak(large)}.\n\n"
        f"{race_table(slow_races, 'jieba + fastText')}"
    )


def _race(bench: Workbench, job: str, texts: list[str], labels: list[str]) -> Race:
    """From a file to a saved model, in a new process."""
    data = write_jsonl(bench.scratch / "race.jsonl", texts, labels)
    ours = python("csnb", "train", data, "-o", bench.scratch / "race.csnb")
    theirs = python("benchmarks.peer", "train", data, bench.scratch / "race.bin")
    return Race(job, process_cost(ours), process_cost(theirs), process_cost(ours, all_cores=True))


def train_small(bench: Workbench) -> str:
    texts, labels = bench.headlines.train_texts[:SMALL], bench.headlines.train_labels[:SMALL]
    ours = partial(csnb.train, texts, labels, workers=1)
    again = call_costs(ours, lambda: peer.train(zip(texts, labels, strict=True)), repeats=2)
    first = _race(bench, f"`csnb train`, {len(texts)} headlines", texts, labels)
    return race_table([first, Race("`csnb.train`, the same, called a second time", *again)])


def _in_classes(bench: Workbench, classes: int) -> Race:
    """Each class is one headline, and its three texts are pieces of that and of another."""
    random, headlines = Random(0), bench.headlines.train_texts
    pieces = [[text[start : start + 4] for start in range(0, 16, 4)] for text in headlines[:classes]] * 3
    texts = ["".join(random.sample(own, 3)) + random.choice(headlines)[:6] for own in pieces]
    labels = [f"c{row % (len(texts) // 3)}" for row in range(len(texts))]
    return _race(bench, f"`csnb train`, {len(texts):,} texts in {len(texts) // 3:,} classes", texts, labels)


def train_classes(bench: Workbench) -> str:
    return race_table([_in_classes(bench, 1000)])


def train_most_classes(bench: Workbench) -> str:
    return race_table([_in_classes(bench, MOST_CLASSES)])


def _thuc13_f1(bench: Workbench) -> str:
    large = bench.large
    model = csnb.train(large.train_file)
    return f"{100 * csnb.evaluate(model, large.test_texts, large.test_labels).macro_f1:.2f}"


def train_budget(bench: Workbench) -> str:
    """What streaming costs, where memory and the search for candidate terms take a tenth of the data."""
    tenth = sum(map(len, bench.large.train_texts)) // 10
    with patch.object(shelf, "MOST_BYTES", 2 * tenth), patch.object(recipe, "_MOST_SURVEYED", tenth):
        forced = _thuc13_f1(bench)
    rows = [("the default", _thuc13_f1(bench)), ("a tenth of the data", forced)]
    return markdown(("budget", "thuc13's macro-F1"), rows)


def train_large(bench: Workbench) -> str:
    """Each copy has its sentences in another order, since training would drop exact repeats."""
    random = Random(0)
    sentences = [text.split("。") for text in bench.large.train_texts] * LARGE_COPIES
    texts = [f"{'。'.join(random.sample(parts, len(parts)))} {row}" for row, parts in enumerate(sentences)]
    data = write_jsonl(bench.scratch / "large.jsonl", texts, bench.large.train_labels * LARGE_COPIES)
    cost = process_cost(python("csnb", "train", data, "-o", bench.scratch / "large.csnb"), all_cores=True)
    job = f"`csnb train`, {len(texts):,} articles (thuc13, {LARGE_COPIES} times over)"
    return markdown(("", "all cores", "peak"), [(job, duration(cost), peak(cost))])


def train_large_peer(bench: Workbench) -> str:
    """On thuc13 once over. Ten times over, the peer would take a quarter of an hour."""
    large = bench.large
    job = f"`csnb train`, {len(large.train_texts):,} articles"
    return race_table([Race(job, large.ours.cost, large.theirs.cost, bench.large_training)])


def embed(bench: Workbench) -> str:
    texts = bench.articles.train_texts[: 2 * bench.scale.sample]
    raw = write_lines(bench.scratch / "raw.txt", texts)
    # Each preset's passes over a large corpus. Left alone, the default makes many more over a small one.
    epochs = {preset: parameters["epochs"] for preset, parameters in PRESETS.items()}
    size = f"{len(texts):,} articles"
    call = partial(csnb.embed, texts, epochs=epochs["default"], workers=1)
    races = [Race(f"`csnb.embed`, {epochs['default']} epochs, {size}", *call_costs(call))]
    for preset, passes in epochs.items():
        options = f"--preset {preset} --epochs {passes}"
        command = python("csnb", "embed", raw, "-o", bench.scratch / f"{preset}.bin", *options.split())
        costs = process_cost(command), None, process_cost(command, all_cores=True)
        races.append(Race(f"`csnb embed {options}`, {size}", *costs))
    return race_table(races)
