"""Classify a stream of batches in order and in flat memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from csnb.bulk.results import ClassifySettings, classify_batch
from csnb.bulk.rows import Rows
from csnb.model.model import Model
from csnb.readers import Batch
from csnb.threads import map_as_they_arrive, map_in_threads, worker_count

# Reading and writing take one thread, which cannot feed more than these; more would only take memory.
MOST_THREADS = 4
_BATCHES_AHEAD = 12  # so that scoring has work while the one thread that reads is writing


@dataclass
class Tally:
    read: int = 0
    kept: int = 0
    text_columns: set[tuple[str, ...]] = field(default_factory=set)

    def reading(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self.read += len(batch)
            self.text_columns.add(batch.text_columns)
            yield batch


def classify_batches(
    model: Model, settings: ClassifySettings, batches: Iterable[Batch], tally: Tally, *, live: bool = False
) -> Iterator[Rows]:
    """Scoring overlaps reading. If `live`, no answer waits for the next batch to arrive.

    With no input there is still one empty batch, which gives a table its header.
    """
    threads = min(worker_count(settings.workers), MOST_THREADS)
    mapped = map_as_they_arrive if live else partial(map_in_threads, ahead=_BATCHES_AHEAD)
    classified = partial(classify_batch, model, replace(settings, workers=1))
    for rows in mapped(classified, tally.reading(batches), threads):
        tally.kept += len(rows.given)
        yield rows
    if not tally.read:
        yield classified(Batch([], columns={}))
