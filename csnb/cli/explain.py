"""csnb explain"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from csnb.cli.paths import refuse_file_names
from csnb.cli.printing import MODEL_HELP, add_json_option, print_json
from csnb.cli.streams import prompt_for_texts
from csnb.cli.tables import format_table, printable
from csnb.model.loading import load
from csnb.model.results import OFF_TOPIC, Explanation, MonitorExplanation

WORDS_SHOWN = 15
KEYWORDS_SHOWN = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="default: standard input, one text a line")
    parser.add_argument("--model", "-m", help=MODEL_HELP)
    parser.add_argument(
        "--label", metavar="NAME", help="explain this label (default: the one that the text gets)"
    )
    add_json_option(parser)


def _described(explanation: Explanation) -> str:
    if explanation.label is None and not explanation.words:
        return "no label: the model knows none of these words"
    keywords = {cluster.id: " ".join(cluster.keywords[:KEYWORDS_SHOWN]) for cluster in explanation.clusters}
    rows = [("word", "position", "contribution", "cluster")]
    for word in explanation.words[:WORDS_SHOWN]:
        cluster = "" if word.cluster is None else f"{word.cluster}: {keywords[word.cluster]}"
        note = " (through similar words)" if word.via_similar else ""
        rows.append((word.word, f"{word.start}-{word.end}", f"{word.contribution:+.3f}", cluster + note))
    if rest := explanation.words[WORDS_SHOWN:]:
        rows.append((f"({len(rest):,} more)", "", f"{sum(word.contribution for word in rest):+.3f}", ""))
    rows += [("(bias)", "", f"{explanation.bias:+.3f}", ""), ("(score)", "", f"{explanation.score:+.3f}", "")]
    name = OFF_TOPIC if explanation.label is None else str(explanation.label)
    heading = f"{printable(name)}  {explanation.probability:.3f}"
    if isinstance(explanation, MonitorExplanation) and len(explanation.labels) > 1:
        heading += f"  (its labels: {printable(', '.join(map(str, explanation.labels)))})"
    return f"{heading}\n{format_table(rows, '<>><')}"


def _typed_texts() -> Iterator[str]:
    from csnb.readers import read_texts

    prompt_for_texts()
    return read_texts("-")


def run(arguments: Namespace) -> None:
    refuse_file_names(arguments.texts, "< {}", "explain")
    model = load(arguments.model)
    texts = arguments.texts or _typed_texts()
    for number, explanation in enumerate(model.explain(text, arguments.label) for text in texts):
        if arguments.json:
            print_json(explanation)
        else:
            print(("\n" if number else "") + _described(explanation))
