"""csnb embed: word vectors from a raw corpus."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from time import perf_counter

from csnb.bulk.cluster import map_on_cluster
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.word_options import add_segmenter_options, chosen_synonyms, segmenter_settings
from csnb.errors import CsnbError
from csnb.vectors.corpus import Corpus, corpus_folder, segment_files
from csnb.vectors.settings import PRESETS, EmbedSettings
from csnb.vectors.word2vec import Training, check_gensim, train_word2vec

_say = partial(print, file=sys.stderr)
_OVERRIDES = {
    "size": "numbers in a vector",
    "window": "words of context on each side",
    "epochs": "passes over the corpus",
    "min_count": "leave out rarer words",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("raw", nargs="+", metavar="RAW", help="files or folders of text; - is standard input")
    add(
        "-o", "--output", required=True, metavar="VECTORS", help="word2vec binary, or text if it ends in .vec"
    )
    add(
        "--preset", choices=PRESETS, default="default", help="default is skip-gram; paper is the paper's CBOW"
    )
    for name, meaning in _OVERRIDES.items():
        add(f"--{name.replace('_', '-')}", type=int, metavar="N", help=f"{meaning} (default: the preset's)")
    add("--search", action="store_true", help="choose window and size by the mean cosine of synonyms")
    add(
        "--synonyms",
        metavar="FILE",
        help="for --search: Cilin, or one group per line (default: the bundled ones)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add("--workers", type=int, metavar="N", help="threads (default: all cores); 1 reproduces a run")
    add("--scheduler", metavar="ADDRESS", help="segment the files on this Dask cluster")
    add_segmenter_options(parser)
    add_reading_options(parser)


def _settings(arguments: Namespace) -> EmbedSettings:
    chosen = {name: getattr(arguments, name) for name in (*_OVERRIDES, "preset", "seed", "workers")}
    return EmbedSettings(
        **chosen, **segmenter_settings(arguments), reading=reading_options(arguments), progress=True
    )


def _check(arguments: Namespace) -> None:
    if arguments.synonyms and not arguments.search:
        raise CsnbError("--synonyms is for choosing window and size. Add --search.")
    if arguments.scheduler and "-" in arguments.raw:
        raise CsnbError("A cluster cannot read standard input. Name files that its workers can see.")


def _search(corpus: Corpus, settings: EmbedSettings, synonyms: list[list[str]]) -> tuple[Training, float]:
    """The best candidate, and the seconds that all of them took to train."""
    from csnb.semantics.search import search_window_and_size

    best, seconds = None, 0.0
    for cosine, training in search_window_and_size(corpus, settings, synonyms):
        _say(
            "window {window}, size {vector_size}:".format(**training.parameters),
            f"synonym cosine {cosine:.4f}",
        )
        seconds += training.seconds
        if best is None or cosine > best[0]:
            best = cosine, training
    assert best is not None
    return best[1], seconds


def run(arguments: Namespace) -> None:
    started = perf_counter()
    _check(arguments)
    check_gensim()
    settings = _settings(arguments)
    if arguments.search:
        from csnb.semantics.threshold import synonym_groups

        synonyms = synonym_groups(chosen_synonyms(arguments))
    cluster = partial(map_on_cluster, arguments.scheduler) if arguments.scheduler else None
    with corpus_folder(arguments.output) as folder:
        corpus = segment_files(arguments.raw, folder, settings, cluster)
        if corpus.reused:
            _say(f"Resuming: {corpus.reused:,} of {len(corpus.shards):,} shards were segmented already.")
        if arguments.search:
            training, seconds = _search(corpus, settings, synonyms)
        else:
            training = train_word2vec(corpus, settings)
            seconds = training.seconds
        training.vectors.save(arguments.output)
    outside = perf_counter() - started - seconds
    used = "size {vector_size}, window {window}, epochs {epochs}, min-count {min_count}"
    _say(
        f"Wrote {len(training.vectors.words):,} vectors to {arguments.output}, from "
        f"{corpus.word_counts.total():,} words ({used.format(**training.parameters)}).\n"
        f"{seconds:.1f} s in gensim's training, "
        f"{outside:.1f} s outside it ({outside / (outside + seconds):.0%})."
    )
