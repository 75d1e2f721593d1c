"""csnb info"""

from argparse import ArgumentParser, Namespace

from csnb.cli.printing import MODEL_HELP, add_json_option, print_json
from csnb.cli.tables import format_table
from csnb.model.loading import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help=MODEL_HELP)
    add_json_option(parser)


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:.4g}"
    return f"{value:,}" if type(value) is int else "none" if value is None else str(value)


def run(arguments: Namespace) -> None:
    facts = load(arguments.model).facts
    if arguments.json:
        print_json(facts)
    else:
        print(format_table([(name.replace("_", " "), _shown(value)) for name, value in facts.items()], "<<"))
