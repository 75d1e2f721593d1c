"""Train and test one system on one split, with its times."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from csnb.comparison.corpus import Corpus
from csnb.comparison.splits import Split
from csnb.comparison.store import Json, Store, digest
from csnb.comparison.systems.system import System, word_vectors
from csnb.comparison.timing import timed
from csnb.training.metrics import calibration_error
from csnb.training.settings import Settings


def _tuning(system: System, corpus: Corpus, split: Split, settings: Settings) -> Json:
    if system.tune is None:
        return {"chosen": {}, "seconds": [0.0, 0.0]}
    corpus.preparation_seconds(system.trains_on, split.tuning)
    chosen, seconds = timed(partial(system.tune, corpus, split.tuning, settings))
    return {"chosen": chosen, "seconds": seconds.tolist()}


def _outcome(
    system: System, corpus: Corpus, split: Split, settings: Settings, tuning: Json, sized: bool
) -> Json:
    """Times run from raw text: a system pays its share of the segmenting and counting that all reuse."""
    before_training = corpus.preparation_seconds(system.trains_on, split.train)
    before_predicting = corpus.preparation_seconds(system.predicts_from, split.test)
    seeded = replace(settings, seed=split.seed)
    fitted, training = timed(lambda: system.fit(corpus, split.train, seeded, **tuning["chosen"]))
    (predicted, confidence), predicting = timed(lambda: fitted.predict(split.test))
    correct = predicted == corpus.y[split.test]
    return {
        "predicted": predicted.tolist(),
        "calibration_error": None if confidence is None else calibration_error(confidence, correct),
        "training_seconds": (before_training + training).tolist(),
        "predicting_seconds": (before_predicting + predicting).tolist(),
        "model_bytes": fitted.size() if sized else None,
        "tuning": tuning,
    }


@dataclass(frozen=True)
class Runner:
    systems: Mapping[str, System]
    store: Store
    progress: bool

    def outcomes(
        self, corpus: Corpus, splits: Sequence[Split], settings: Settings, title: str
    ) -> dict[str, list[Json]]:
        """For each system, what each split gave."""
        outcomes: dict[str, list[Json]] = {name: [] for name in self.systems}
        interval = 0.1 if sys.stderr.isatty() else 20
        bar = tqdm(
            total=len(splits) * len(outcomes), unit="fit", mininterval=interval, disable=not self.progress
        )
        with bar, threadpool_limits(settings.workers):
            for name in self.systems:
                bar.set_description(f"{title}, {name}")
                for split in splits:
                    outcomes[name].append(self._recalled(name, corpus, split, settings, split is splits[0]))
                    bar.update()
        return outcomes

    def _recalled(self, name: str, corpus: Corpus, split: Split, settings: Settings, sized: bool) -> Json:
        system = self.systems[name]
        # The bundled vectors and stop words count by their content too.
        actual = replace(settings, vectors=word_vectors(settings), stop_words=corpus.segmenter.stop_words)
        used = {key: getattr(actual, key) for key in (*system.uses, "seed", "workers")}
        if system.reads_class_names:
            used["labels"] = corpus.labels
        task = digest(corpus.fingerprint, system.version(), used, split.tuning)

        def run() -> Json:
            tuning = self.store.recall(name, task, lambda: _tuning(system, corpus, split, settings))
            return _outcome(system, corpus, split, settings, tuning, sized)

        return self.store.recall(name, digest(task, split.train, split.test, split.seed, sized), run)
