"""csnb clusters"""

from argparse import ArgumentParser, Namespace

from csnb.cli.printing import MODEL_HELP, add_json_option, print_json
from csnb.cli.tables import format_table, printable
from csnb.errors import CsnbError
from csnb.model.loading import load

WORDS_SHOWN = 6


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("--top", type=int, default=10, metavar="N", help="clusters a class (%(default)s)")
    add_json_option(parser)


def _first_words(words: list[str]) -> str:
    rest = len(words) - WORDS_SHOWN
    return " ".join(words[:WORDS_SHOWN]) + (f" (+{rest:,})" if rest > 0 else "")


def run(arguments: Namespace) -> None:
    if arguments.top < 1:
        raise CsnbError(f"--top must be 1 or more, not {arguments.top}.")
    model = load(arguments.model)
    strongest = model.strongest_clusters(arguments.top)
    threshold, source = model.info["threshold"], model.info["threshold_source"]
    if arguments.json:
        classes = [{"label": label, "clusters": clusters} for label, clusters in strongest.items()]
        print_json({"threshold": threshold, "threshold_source": source, "classes": classes})
        return
    print(printable(f"threshold {threshold:.3f}: {source}"), end="\n\n")
    rows = [
        (label, cluster.id, _first_words(cluster.keywords), _first_words(cluster.expansion))
        for label, clusters in strongest.items()
        for cluster in clusters
    ]
    print(format_table([("class", "cluster", "keywords", "added by expansion"), *rows], "<><<"))
