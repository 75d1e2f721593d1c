"""The speeds and sizes that csnb holds itself to."""

from sklearn.metrics import f1_score

from benchmarks import peer
from benchmarks.predicting import batch_race, small_batch_race, start_race, stream_cost
from benchmarks.tables import MIB, Race, duration, markdown
from benchmarks.workbench import Corpus, Workbench

MB = 10**6
HEADER = ("", "csnb", "rjieba + fastText", "csnb's speed", "floor", "goal", "meets")


def _verdict(meets_floor: bool, meets_goal: bool) -> str:
    return "goal" if meets_goal else "floor" if meets_floor else "**neither**"


def _speed(race: Race, floor: int, goal: int) -> tuple[str, ...]:
    assert race.theirs
    ratio = race.theirs.seconds / race.ours.seconds
    times = duration(race.ours), duration(race.theirs), f"{ratio:.2f}×"
    return race.job, *times, f"{floor}×", f"{goal}×", _verdict(ratio >= floor, ratio >= goal)


def _size(
    job: str, ours: int | None, theirs: int | None, floor: int, goal: int, unit: int
) -> tuple[str, ...]:
    assert ours
    name = "MB" if unit == MB else "MiB"
    sizes = [f"{size / unit:,.1f} {name}" if size else "" for size in (ours, theirs)]
    verdict = _verdict(ours <= floor * unit, ours <= goal * unit)
    return job, *sizes, "", f"{floor:,} {name}", f"{goal:,} {name}", verdict


def _accuracy(kind: str, corpus: Corpus) -> tuple[str, ...]:
    ours = list(map(str, corpus.model.predict(corpus.test_texts)))
    theirs = [label for label, _ in peer.classify(corpus.peer_model, corpus.test_texts)]
    labels = sorted(set(corpus.test_labels))
    scores = (f1_score(corpus.test_labels, found, labels=labels, average="macro") for found in (ours, theirs))
    return (
        f"macro-F1 of the timed models, {kind}",
        *(f"{100 * score:.1f}" for score in scores),
        "",
        "",
        "",
        "",
    )


def floors(bench: Workbench) -> str:
    ours, theirs = bench.articles.ours, bench.articles.theirs
    rows = [
        _speed(batch_race(bench, "articles"), 4, 10),
        _speed(batch_race(bench, "headlines"), 3, 10),
        _speed(small_batch_race(bench, "articles", 1), 2, 5),
        _speed(start_race(bench), 1, 2),
        _speed(Race("training on sogou9, from file to file", ours.cost, theirs.cost), 1, 3),
        _size("the sogou9 model file", ours.path.stat().st_size, theirs.path.stat().st_size, 15, 5, MB),
        _size("peak memory, training on thuc13", bench.large_training.peak_bytes, None, 3072, 1536, MIB),
        _size(
            "peak memory, `csnb classify` on thuc13",
            stream_cost(bench, 1, True).peak_bytes,
            None,
            300,
            150,
            MIB,
        ),
        *(_accuracy(kind, corpus) for kind, corpus in bench.kinds.items()),
    ]
    return f"{markdown(HEADER, rows)}\n\nPeak memory is measured with the default, all cores."
