"""Classify a stream of records in order and in flat memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from csnb.bulk.results import ClassifySettings, Results, classify_batch
from csnb.model.model import Model
from csnb.readers import Batch
from csnb.threads import map_in_threads, worker_count

# Reading and writing take one thread, which cannot feed more than these; more would only take memory.
MOST_THREADS = 4


def classify_records(
    model: Model, batches: Iterable[Batch], settings: ClassifySettings, *, live: bool = False
) -> Iterator[Results]:
    """Scoring overlaps reading, unless `live`: then each batch is answered before the next is awaited."""
    threads = 1 if live else min(worker_count(settings.workers), MOST_THREADS)
    each = settings if live else replace(settings, workers=1)

    def classified(batch: Batch) -> Results:
        return classify_batch(model, each, batch.texts, batch.rows)

    return map_in_threads(classified, filter(None, batches), threads)
