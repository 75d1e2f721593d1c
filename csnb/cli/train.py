"""csnb train"""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from csnb.cli.reading import unlabelled_texts
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.word_options import (
    add_segmenter_options,
    add_vector_options,
    chosen_synonyms,
    chosen_vectors,
    segmenter_settings,
)
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.readers import LabelledStream, ReadOptions, read_seed_words
from csnb.readers.dataset import LabelledBatch
from csnb.semantics.keywords import SELECTORS
from csnb.training.settings import METHODS
from csnb.training.teacher.folders import DEFAULT_TEACHER
from csnb.training.train import train


class _TracedStream(LabelledStream):
    """Notes where each text came from as training reads it, so that the summary need not read again."""

    def __init__(self, path: list[str], options: ReadOptions, off_topic: bool) -> None:
        super().__init__(path, options, off_topic=off_topic)
        self.sources: list[str] = []

    def __iter__(self) -> Iterator[LabelledBatch]:
        self.sources = []
        for batch in super().__iter__():
            self.sources += batch.sources
            yield batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="*",
        metavar="DATA",
        help="folders, tables, sheets...; a later one's label for a text wins",
    )
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    parser.add_argument(
        "--seed-words", metavar="FILE", help="beside or in place of DATA: a class and its words on each line"
    )
    parser.add_argument(
        "--unlabelled", nargs="+", metavar="RAW", help="texts without labels, to learn from too"
    )
    parser.add_argument(
        "--open-set", action="store_true", help="give no label to a text on none of the classes"
    )
    parser.add_argument(
        "--teacher",
        nargs="?",
        const=DEFAULT_TEACHER,
        metavar="NAME",
        help="an encoder that helps to label RAW: a Hugging Face name or a folder (default: %(const)s)",
    )
    parser.add_argument("--method", choices=METHODS, default=METHODS[0], help="default: %(default)s")
    parser.add_argument(
        "--synonyms", metavar="FILE", help="Cilin, or one group per line; they set the threshold"
    )
    parser.add_argument(
        "--threshold", type=float, help="the cosine at which words merge, in place of synonyms"
    )
    parser.add_argument("--keywords", type=int, metavar="N", help="how many keywords to keep")
    parser.add_argument(
        "--selector", choices=SELECTORS, default="mi", help="of keywords (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, metavar="N", help="threads (default: all cores)")
    add_vector_options(parser)
    add_segmenter_options(parser)
    add_reading_options(parser)


def _summary(model: Model, sources: Sequence[object]) -> list[str]:
    info = model.info
    lines = [
        f"{len(model.labels)} classes; {info['keywords']:,} keywords and {info['similar_words']:,} similar "
        f"words; {info['clusters']:,} clusters at threshold {info['threshold']:.2f}."
    ]
    if info["repeats"] and sources:
        lines.append(
            f"Repeats: {info['repeats']:,}; texts with conflicting labels: {info['conflicting_repeats']:,}."
        )
        for rows in info["first_conflicts"]:
            places = (str(sources[row]) if row < len(sources) else "a seed word" for row in rows)
            lines.append(f"  conflict: {' = '.join(places)}")
    if info["held_out_f1"] is None:
        return [
            *lines,
            "No held-out F1, and probabilities are estimates: no labelled text was spare.",
        ]
    return [*lines, f"Held-out macro-F1: {info['held_out_f1']:.3f}, on {info['held_out_texts']:,} texts."]


def _stream_summary(model: Model, has_stream: bool) -> list[str]:
    used, share = model.info.get("unlabelled_used"), model.info.get("share_on_topic")
    if share:
        return [f"Learnt from {used:,} unlabelled texts, of which about {share:.1%} are on topic."]
    if model.decision.open_set and not used:
        too_small = "The unlabelled texts were too few, or too few held a seed word. " if has_stream else ""
        return [f"{too_small}With --open-set --unlabelled, csnb learns from your stream what is off topic."]
    hint = "Every text will get a label. If your stream holds other topics, train with --open-set."
    lines = [] if model.decision.open_set else [hint]
    if has_stream:
        lines.insert(
            0,
            f"Learnt from {used:,} unlabelled texts."
            if used
            else "The unlabelled text did not help, so it was left out.",
        )
    return lines


def _teacher_summary(info: dict[str, Any]) -> list[str]:
    if "teacher" not in info:
        return []
    name, weight, is_checked = info["teacher"], info["teacher_weight"], info["teacher_checked"]
    if not weight:
        reason = "held-out labels showed no gain" if is_checked else "it added nothing to csnb's guesses"
        return [f"The teacher {name} was left out: {reason}."]
    reason = "chosen on held-out labels" if is_checked else "not checked on labels"
    return [f"The teacher {name} helped to label the texts, with weight {weight} ({reason})."]


def run(arguments: Namespace) -> None:
    started = time.perf_counter()
    if not arguments.data and arguments.seed_words is None:
        raise CsnbError("Give labelled DATA, --seed-words FILE, or both.")
    output = Path(arguments.output)

    names = ("method", "threshold", "keywords", "selector", "seed", "workers", "open_set", "teacher")
    settings: dict[str, Any] = {name: getattr(arguments, name) for name in names}
    settings |= {
        "progress": True,
        "vectors": chosen_vectors(arguments),
        "synonyms": chosen_synonyms(arguments),
        **segmenter_settings(arguments),
    }
    if arguments.unlabelled:
        settings["unlabelled"] = unlabelled_texts(arguments.unlabelled, reading_options(arguments))
    if arguments.seed_words is not None:
        settings["seed_words"] = read_seed_words(arguments.seed_words, arguments.words_encoding)
    sources: Sequence[object] = ()
    if not arguments.data:
        model = train([], [], **settings)
    else:
        stream = _TracedStream(arguments.data, reading_options(arguments), arguments.open_set)
        print(stream.report(), file=sys.stderr)
        model, sources = train(stream, **settings), stream.sources
    model.save(output)

    lines = _summary(model, sources) + _teacher_summary(model.info)
    lines += _stream_summary(model, has_stream=bool(arguments.unlabelled))
    size = f" ({output.stat().st_size / 1e6:.1f} MB)" if output.is_file() else ""
    lines.append(f"Saved {output}{size} in {time.perf_counter() - started:.1f} s.")
    print("\n".join(lines), file=sys.stderr)
