"""What the commands that describe a model share: their options and their JSON."""

from argparse import ArgumentParser

import orjson

MODEL_HELP = "a model file (default: the starter model)"


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, on one line")


def print_json(content: object) -> None:
    # Labels, which are keys in places, may be integers.
    print(orjson.dumps(content, option=orjson.OPT_NON_STR_KEYS).decode())
