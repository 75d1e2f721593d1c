"""The options of every command that reads users' files."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from csnb.readers.options import FORMATS, ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", "Needed only where a file leaves doubt.")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, gb18030, big5 or utf-16")
    group.add_argument(
        "--text-column", metavar="COLUMN", help="a name, or a number from 1; join several with commas"
    )
    group.add_argument("--label-column", metavar="COLUMN", help="a name, or a number from 1")
    group.add_argument(
        "--input-format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"one of {', '.join(FORMATS)}; lines is a text a line, article a text a file",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read in a workbook")
    group.add_argument("--host-labels", metavar="FILE", help="for Sogou dumps: a host and its label a line")


def reading_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{option.name: getattr(arguments, option.name) for option in fields(ReadOptions)})
