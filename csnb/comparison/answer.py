"""What a comparison found, in a sentence: the corpus, who won, and whether the gap is clear."""

from collections.abc import Iterator

from csnb.comparison.formats import percent, shortened
from csnb.comparison.records import Experiment, Lead, PairStudy

_MOST_NAMED = 4


def _corpus(results: Experiment, name: str | None) -> str:
    *first, last = (shortened(str(label)) for label in results.labels)
    classes = f"{', '.join(first)} and {last}" if len(first) < _MOST_NAMED else f"{len(first) + 1} classes"
    texts = f"{results.train_total + results.test_total:,} texts in {classes}"
    return f"{name} ({texts})" if name else texts


def _verdict(lead: Lead, measure: str) -> str:
    score = f"a {measure} of {percent(lead.score)}%"
    if lead.gap is None:
        return f"{lead.winner}, the only system run, scored {score}"
    if abs(lead.gap.mean) < 1e-12:
        return f"{lead.winner} and {lead.runner_up} tied for first place with {score}"
    return (
        f"{lead.winner} scored best, with {score}, and its lead of {percent(lead.gap.mean)} points over "
        f"{lead.runner_up} is {'clear' if lead.gap.low > 0 else 'not clear'} "
        f"(95% interval: {percent(lead.gap.low)} to {percent(lead.gap.high)})"
    )


def answer(results: Experiment | PairStudy, name: str | None) -> Iterator[str]:
    if isinstance(results, PairStudy):
        for kind, pair in results.pairs.items():
            which = "" if kind == "pair" else f"the {kind} pair{' of' if name else ','} "
            yield f"On {which}{_corpus(pair, name)}, {_verdict(pair.lead, pair.measure)}."
        return
    yield f"On {_corpus(results, name)}, {_verdict(results.lead, results.measure)}."
    if results.curve and len(results.curve) > 1:
        first = results.curve[0]
        yield f"With only {first.train_total:,} training texts, {_verdict(first.lead, results.measure)}."
