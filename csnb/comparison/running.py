"""Train and test one system on one split, with its times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from csnb.comparison.corpus import Corpus
from csnb.comparison.installation import installation
from csnb.comparison.splits import Split
from csnb.comparison.store import Json, Store, digest
from csnb.comparison.systems.system import System, Tuned, word_vectors
from csnb.comparison.timing import timed
from csnb.progress import is_terminal, progress_bar
from csnb.training.metrics import calibration_error
from csnb.training.settings import Settings


@dataclass(frozen=True)
class Outcome:
    """What one system gave on one split. Seconds are by the wall clock and the CPU's."""

    predicted: list[Any]  # for each test text, a class or a list of classes
    calibration_error: float | None
    training_seconds: list[float]
    predicting_seconds: list[float]
    tuning_seconds: list[float]
    model_bytes: int  # measured in the first run only
    chosen: Tuned


def _tuning(system: System, corpus: Corpus, split: Split, settings: Settings) -> Json:
    if system.tune is None:
        return {"chosen": {}, "seconds": [0.0, 0.0]}
    corpus.preparation_seconds(system.trains_on, split.tuning)
    chosen, seconds = timed(partial(system.tune, corpus, split.tuning, settings))
    return {"chosen": chosen, "seconds": seconds.tolist() if chosen else [0.0, 0.0]}


def _outcome(
    system: System, corpus: Corpus, split: Split, settings: Settings, tuning: Json, sized: bool
) -> Outcome:
    """Times run from raw text: a system pays its share of the segmenting and counting that all reuse."""
    before_training = corpus.preparation_seconds(system.trains_on, split.train)
    before_predicting = corpus.preparation_seconds(system.predicts_from, split.test)
    seeded = replace(settings, seed=split.seed)
    fitted, training = timed(lambda: system.fit(corpus, split.train, seeded, **tuning["chosen"]))
    (predicted, confidence), predicting = timed(lambda: fitted.predict(split.test))
    error = None if confidence is None else calibration_error(confidence, corpus.y[split.test] == predicted)
    return Outcome(
        predicted=predicted.tolist() if isinstance(predicted, np.ndarray) else predicted,
        calibration_error=error,
        training_seconds=(before_training + training).tolist(),
        predicting_seconds=(before_predicting + predicting).tolist(),
        tuning_seconds=tuning["seconds"],
        model_bytes=fitted.size() if sized else 0,
        chosen=tuning["chosen"] | fitted.chosen,
    )


@dataclass(frozen=True)
class Runner:
    systems: Mapping[str, System]
    store: Store
    progress: bool

    def outcomes(
        self, corpus: Corpus, splits: Sequence[Split], settings: Settings, title: str
    ) -> dict[str, list[Outcome]]:
        """For each system, what each split gave."""
        outcomes: dict[str, list[Outcome]] = {name: [] for name in self.systems}
        bar = progress_bar(title if self.progress else None, "fits", len(splits) * len(outcomes))
        with bar, threadpool_limits(settings.workers):
            for name in self.systems:
                bar.set_description(f"{title}, {name}", refresh=is_terminal())
                for split in splits:
                    outcomes[name].append(self._recalled(name, corpus, split, settings, split is splits[0]))
                    bar.update()
        return outcomes

    def _recalled(self, name: str, corpus: Corpus, split: Split, settings: Settings, sized: bool) -> Outcome:
        system = self.systems[name]
        # The bundled vectors and stop words count by their content too.
        actual = replace(settings, vectors=word_vectors(settings), stop_words=corpus.segmenter.stop_words)
        used = {key: getattr(actual, key) for key in (*system.uses, "seed", "workers")}
        if system.reads_class_names:
            used["labels"] = corpus.labels
        task = digest(corpus.fingerprint, installation(), system.version(), used, split.tuning)

        def run() -> Json:
            tuning = self.store.recall(name, task, lambda: _tuning(system, corpus, split, settings))
            return vars(_outcome(system, corpus, split, settings, tuning, sized))

        return Outcome(
            **self.store.recall(name, digest(task, split.train, split.test, split.seed, sized), run)
        )
