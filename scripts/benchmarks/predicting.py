"""The sections that use a trained model: classify, stream, explain and evaluate."""

from collections.abc import Callable
from functools import partial

from benchmarks import peer
from benchmarks.measuring import Cost, call_costs, process_cost, process_costs, python
from benchmarks.tables import Race, race_table
from benchmarks.workbench import Corpus, Workbench, write_lines
from csnb.text.segmenting import Segmenter

STREAM_COPIES = 10
HEADLINE_COPIES = 30
MENU_ITEMS = 12


def batches(texts: list[str], size: int) -> list[list[str]]:
    """Whole batches only."""
    return [texts[start : start + size] for start in range(0, len(texts) - size + 1, size)]


def jieba_cut() -> peer.Cut:
    cut = Segmenter("jieba").tokens
    cut("新闻")  # loading the dictionary is not counted
    return cut


def predict_race(job: str, corpus: Corpus, calls: list[list[str]], repeats: int) -> Race:
    """The mean time of a call."""
    model, peer_model = corpus.model, corpus.peer_model

    def every_call(predict: Callable[[list[str]], object]) -> Callable[[], object]:
        predict(calls[0][:1])  # what loads on first use belongs to start-up
        return lambda: list(map(predict, calls))

    costs = call_costs(
        every_call(partial(model.predict, workers=1)),
        every_call(partial(peer.classify, peer_model)),
        every_call(model.predict),
        repeats=repeats,
    )
    return Race(job, *(Cost(cost.seconds / len(calls)) for cost in costs))


def batch_race(bench: Workbench, kind: str) -> Race:
    corpus = bench.kinds[kind]
    job = f"`predict`, {len(corpus.test_texts):,} {kind}"
    return predict_race(job, corpus, [corpus.test_texts], bench.scale.repeats)


def _page(text: str) -> str:
    menu = '<li><a href="/news/index.html" class="item">新闻</a></li>' * MENU_ITEMS
    paragraphs = "".join(f'<p class="text">{sentence}。</p>\n' for sentence in text.split("。"))
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><style>p{margin:0}</style>'
        "<script>if(a<2){count()}</script></head>"
        f"<body><nav><ul>{menu}</ul></nav><div>{paragraphs}</div><footer>&copy; 2020</footer></body></html>"
    )


def page_race(bench: Workbench) -> Race:
    """The peer is given the bare articles, as if stripping the markup cost it nothing."""
    corpus = bench.articles
    calls = (
        partial(corpus.model.predict, list(map(_page, corpus.test_texts)), workers=1),
        partial(peer.classify, corpus.peer_model, corpus.test_texts),
    )
    return Race("the same as web pages", *call_costs(*calls, repeats=bench.scale.repeats))


def small_batch_race(bench: Workbench, kind: str, size: int) -> Race:
    corpus = bench.kinds[kind]
    calls = batches(corpus.test_texts[: bench.scale.sample], size)
    job = f"`predict`, {size} {kind if size > 1 else kind.removesuffix('s')}"
    return predict_race(job, corpus, calls, bench.scale.repeats)


def start_race(bench: Workbench) -> Race:
    corpus = bench.articles
    ours = python("csnb", "classify", "--model", corpus.ours.path, "--", corpus.typical_text)
    theirs = python("benchmarks.peer", "classify", corpus.theirs.path, corpus.typical_text)
    return Race("a new process, 1 article", *process_costs(ours, theirs, repeats=3 * bench.scale.repeats))


def _classify_command(corpus: Corpus) -> list[str]:
    return python("csnb", "classify", "--model", corpus.ours.path)


def stream_cost(bench: Workbench, copies: int, all_cores: bool = False) -> Cost:
    """thuc13's articles through the sogou9 model, which the peer has too."""
    stdin = [bench.large.lines_file] * copies
    return process_cost(_classify_command(bench.articles), all_cores=all_cores, stdin=stdin)


def _command_race(job: str, corpus: Corpus, source: Corpus) -> Race:
    stdin = [source.lines_file]
    return Race(
        f"`csnb classify`, {len(source.train_texts) + len(source.test_texts):,} {job}",
        process_cost(_classify_command(corpus), stdin=stdin),
        process_cost(python("benchmarks.peer", "classify", corpus.theirs.path), stdin=stdin),
        process_cost(_classify_command(corpus), all_cores=True, stdin=stdin),
    )


def file_race(bench: Workbench, kind: str) -> Race:
    """A large file with a text on each line: thuc13's articles, or the headlines many times over."""
    corpus, source, copies = bench.kinds[kind], bench.large, 1
    if kind == "headlines":
        source, copies = corpus, HEADLINE_COPIES
    texts = (source.train_texts + source.test_texts) * copies
    path = write_lines(bench.scratch / f"{kind}.txt", texts)
    ours = [*_classify_command(corpus), "--input", str(path)]
    rounds = [(process_cost(ours), process_cost(ours, all_cores=True)) for _ in range(bench.scale.repeats)]
    one_core, all_cores = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True))
    theirs = process_cost(python("benchmarks.peer", "classify", corpus.theirs.path), stdin=[path])
    return Race(f"`csnb classify`, a file of {len(texts):,} {kind}", one_core, theirs, all_cores)


def _jieba_race(bench: Workbench, kind: str, cut: peer.Cut) -> Race:
    corpus = bench.kinds[kind]
    texts = corpus.test_texts[: bench.scale.sample]
    # The two segmenters give the same words, so the peer's model serves both.
    calls = (
        partial(corpus.model.predict, texts, workers=1),
        partial(peer.classify, corpus.peer_model, texts, cut),
    )
    return Race(f"`predict`, {len(texts):,} {kind}", *call_costs(*calls))


def classify(bench: Workbench) -> str:
    races = [start_race(bench)]
    for kind, corpus in bench.kinds.items():
        races += [
            small_batch_race(bench, kind, 1),
            small_batch_race(bench, kind, 64),
            batch_race(bench, kind),
        ]
        races.append(_command_race(kind, corpus, corpus))
    cut = jieba_cut()
    slow_races = [_jieba_race(bench, kind, cut) for kind in bench.kinds]
    return f"{race_table(races)}\n\n{race_table(slow_races, 'jieba + fastText')}"


def stream(bench: Workbench) -> str:
    once = _command_race("articles (thuc13)", bench.articles, bench.large)
    many = Race(f"the same, {STREAM_COPIES} times over", stream_cost(bench, STREAM_COPIES))
    return race_table([once, many])


def explain(bench: Workbench) -> str:
    races = []
    for kind, corpus in bench.kinds.items():
        texts, model = corpus.test_texts[: bench.scale.sample], corpus.model
        model.explain(corpus.typical_text)
        [total] = call_costs(partial(list, map(model.explain, texts)))
        races.append(Race(f"`explain`, 1 {kind.removesuffix('s')}", Cost(total.seconds / len(texts))))
        command = python("csnb", "explain", "--model", corpus.ours.path, "--json")
        lines = write_lines(corpus.folder / "explained.txt", texts)
        races.append(Race(f"`csnb explain`, {len(texts):,} {kind}", process_cost(command, stdin=[lines])))
    return race_table(races)


def evaluate(bench: Workbench) -> str:
    races = []
    for kind, corpus in bench.kinds.items():
        ours = python("csnb", "evaluate", corpus.ours.path, corpus.test_file)
        theirs = python("benchmarks.peer", "evaluate", corpus.theirs.path, corpus.test_file)
        costs = process_cost(ours), process_cost(theirs), process_cost(ours, all_cores=True)
        races.append(Race(f"`csnb evaluate`, {len(corpus.test_texts):,} {kind}", *costs))
    return race_table(races)
