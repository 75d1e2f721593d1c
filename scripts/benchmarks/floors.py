"""The speeds and sizes that csnb holds itself to."""

from sklearn.metrics import f1_score

from benchmarks import peer
from benchmarks.predicting import batch_race, file_race, page_race, predict_race, small_batch_race, start_race
from benchmarks.tables import MIB, Race, duration, markdown
from benchmarks.workbench import Corpus, Workbench

MB = 10**6
HEADER = ("", "csnb", "rjieba + fastText", "csnb's speed", "floor", "goal", "meets")


def _verdict(meets_floor: bool, meets_goal: bool) -> str:
    return "goal" if meets_goal else "floor" if meets_floor else "**neither**"


def _speed(race: Race, floor: float, goal: float) -> tuple[str, ...]:
    assert race.theirs
    ratio = race.theirs.seconds / race.ours.seconds
    times = duration(race.ours), duration(race.theirs), f"{ratio:.2f}×"
    return race.job, *times, f"{floor}×", f"{goal}×", _verdict(ratio >= floor, ratio >= goal)


def _second_core(race: Race) -> tuple[str, ...]:
    assert race.all_cores
    job, ours, _, *rest = _speed(
        Race("the same on all cores, against one", race.all_cores, race.ours), 1.5, 1.9
    )
    return job, ours, "", *rest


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
    many, articles, headlines = (
        bench.many_classes,
        file_race(bench, "articles"),
        file_race(bench, "headlines"),
    )
    many_job = f"the same in {len(many.model.labels)} classes"
    rows = [
        _speed(batch_race(bench, "articles"), 10, 20),
        _speed(page_race(bench), 6, 12),
        _speed(batch_race(bench, "headlines"), 6, 12),
        _speed(predict_race(many_job, many, [many.test_texts], bench.scale.repeats), 5, 12),
        _speed(small_batch_race(bench, "articles", 1), 8, 20),
        _speed(small_batch_race(bench, "headlines", 1), 2, 8),
        _speed(articles, 6, 10),
        _second_core(articles),
        _speed(headlines, 1.5, 4),
        _second_core(headlines),
        _speed(start_race(bench), 1.7, 3),
        _speed(Race("training on sogou9, from file to file", ours.cost, theirs.cost), 3, 6),
        _size("the sogou9 model file", ours.path.stat().st_size, theirs.path.stat().st_size, 15, 5, MB),
        _size(
            "peak memory, `csnb classify` on thuc13",
            articles.all_cores.peak_bytes if articles.all_cores else None,
            None,
            300,
            150,
            MIB,
        ),
        *(_accuracy(kind, corpus) for kind, corpus in bench.kinds.items()),
    ]
    return f"{markdown(HEADER, rows)}\n\nPeak memory is measured with the default, all cores."
