"""The options of every command that reads users' files."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from csnb.readers.formats.catalog import FORMATS
from csnb.readers.options import ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", "Needed only where a file leaves doubt.")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, gb18030, big5 or utf-16")
    group.add_argument(
        "--text-column",
        metavar="COLUMN",
        help="a name, a path such as data.text, or a number from 1; join several with commas",
    )
    group.add_argument(
        "--label-column",
        metavar="COLUMN",
        help="a name, a path, or a number from 1; join levels, or columns of 0 and 1, with commas",
    )
    group.add_argument(
        "--label-separator", metavar="STRING", help="what separates a text's labels; none keeps them whole"
    )
    group.add_argument(
        "--folder-levels", metavar="N", type=int, help="read N levels of folders as topics within topics"
    )
    group.add_argument("--delimiter", metavar="STRING", help="what separates the cells, such as _!_ or tab")
    group.add_argument(
        "--label-names", metavar="FILE", help="for numbered classes: one name per line, from 0"
    )
    group.add_argument(
        "--input-format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"one of {', '.join(FORMATS)}; lines is one text per line, article one per file",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read in a workbook")
    group.add_argument("--host-labels", metavar="FILE", help="for Sogou dumps: a host and its label per line")


def reading_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{option.name: getattr(arguments, option.name) for option in fields(ReadOptions)})
