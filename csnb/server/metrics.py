"""What /metrics says. Every series is named by the service or the model, never by a request."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, InfoMetricFamily
from prometheus_client.registry import Collector

from csnb.aliases import FloatArray, Label
from csnb.model.results import NO_KNOWN_WORD, OFF_TOPIC, UNSURE, Ranking
from csnb.server.tally import Series, Tallies, Tally
from csnb.text.levels import lineage

MEDIA_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
STATUSES = (200, 400, 401, 408, 413, 422, 500, 503)
SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)
PROBABILITIES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class TextCounter:
    labelled: Tally
    unlabelled: Tally

    def count(self, ranking: Ranking) -> None:
        labels, confidence, details = ranking.labels, ranking.confidence, ranking.details
        given: Iterable[tuple[Hashable, float]] = zip(labels, confidence, strict=False)
        if None in labels:
            reasons = details.get("reason") or [UNSURE if share else NO_KNOWN_WORD for share in confidence]
            rows = zip(labels, reasons, confidence, strict=True)
            self.unlabelled.add((reason, share) for label, reason, share in rows if label is None)
            given = (pair for pair in given if pair[0] is not None)
        if "labels" in details:
            each = map(zip, details["labels"], details["probabilities"])
            given = (pair for pairs in each for pair in pairs)
        self.labelled.add(given)


def _counter(name: str, about: str, labels: list[str], rows: dict[Series, FloatArray]) -> Metric:
    family = CounterMetricFamily(name, about, labels=labels)
    for series, row in rows.items():
        family.add_metric(series, row[:-1].sum())
    return family


def _histogram(
    name: str, about: str, labels: list[str], rows: dict[Series, FloatArray], bounds: Sequence[float]
) -> Metric:
    family = HistogramMetricFamily(name, about, labels=labels)
    for series, row in rows.items():
        family.add_metric(
            series, list(zip([*map(str, bounds), "+Inf"], row[:-1].cumsum(), strict=True)), row[-1]
        )
    return family


@dataclass
class _Snapshot(Collector):
    families: list[Metric]

    def collect(self) -> list[Metric]:
        return self.families


class Metrics:
    """`folder` is where several workers meet."""

    def __init__(self, routes: Iterable[str], folder: Path | None) -> None:
        self._requests = Tallies("requests", SECONDS, folder)
        self._labelled = Tallies("labelled", PROBABILITIES, folder)
        self._unlabelled = Tallies("unlabelled", PROBABILITIES, folder)
        self.requests = self._requests.tally(
            {(route, status): (route, str(status)) for route in routes for status in STATUSES}
        )

    def text_counter(self, labels: list[Label]) -> TextCounter:
        return TextCounter(
            self._labelled.tally({name: (str(name),) for label in labels for name in lineage(label)}),
            self._unlabelled.tally({reason: (reason,) for reason in (OFF_TOPIC, NO_KNOWN_WORD, UNSURE)}),
        )

    def _families(self, fingerprint: str) -> Iterator[Metric]:
        yield InfoMetricFamily("csnb_model", "The model in service.", {"fingerprint": fingerprint})
        rows = {series: row for series, row in self._requests.totals().items() if row.any()}
        yield _counter("csnb_requests", "Requests answered.", ["route", "status"], rows)
        about = "Seconds from a request's headers to its answer."
        yield _histogram("csnb_request_duration_seconds", about, ["route", "status"], rows, SECONDS)
        rows = self._labelled.totals()
        yield _counter("csnb_texts", "Texts that got the label.", ["label"], rows)
        yield _histogram("csnb_text_probability", "The label's probability.", ["label"], rows, PROBABILITIES)
        rows = self._unlabelled.totals()
        yield _counter("csnb_unlabelled_texts", "Texts that got no label.", ["reason"], rows)
        about = "The probability in the result of a text that got no label."
        yield _histogram("csnb_unlabelled_probability", about, ["reason"], rows, PROBABILITIES)

    def exposition(self, fingerprint: str) -> bytes:
        return generate_latest(_Snapshot(list(self._families(fingerprint))))
