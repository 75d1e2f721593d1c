"""What the commands that describe a model share: their options and their JSON."""

from argparse import ArgumentParser

from csnb.cli.streams import ascii_json, output_is_utf8

MODEL_HELP = "a model file (default: the starter model)"


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, on one line")


def print_json(content: object) -> None:
    from csnb.serialising import to_json

    line = to_json(content).decode()
    print(line if output_is_utf8() else ascii_json(line))
