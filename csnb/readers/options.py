"""What a user can say about a file, where the file alone leaves doubt."""

from dataclasses import dataclass
from os import PathLike

from csnb.errors import CsnbError
from csnb.readers.formats.catalog import FORMATS

_TAB_SPELLINGS = ("\\t", "tab", "TAB")  # a shell makes a real one hard to type
NO_SEPARATOR = "none"


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the file. A column is a name, or a number counted from 1."""

    encoding: str | None = None
    text_column: str | None = None  # several, joined by commas, are read in that order
    label_column: str | None = None  # several are levels from the top, or classes if they hold 0 and 1
    input_format: str | None = None
    sheet: str | None = None
    host_labels: str | PathLike[str] | None = None
    delimiter: str | None = None
    label_names: str | PathLike[str] | None = None
    label_separator: str | None = None  # "none" keeps every label whole
    folder_levels: int | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *FORMATS):
            raise CsnbError(f"{self.input_format!r} is no input format. Choose from {', '.join(FORMATS)}.")
        for name in ("delimiter", "label_separator"):
            if getattr(self, name) in _TAB_SPELLINGS:
                object.__setattr__(self, name, "\t")
        if self.label_separator == "":
            object.__setattr__(self, "label_separator", NO_SEPARATOR)
        if self.folder_levels is not None and not (
            type(self.folder_levels) is int and self.folder_levels > 0
        ):
            raise CsnbError(f"--folder-levels is {self.folder_levels!r}. Give a whole number from 1.")
        if self.delimiter is not None and (self.delimiter in ("", '"') or {"\n", "\r"} & set(self.delimiter)):
            raise CsnbError(f"{self.delimiter!r} cannot separate cells. Give a --delimiter such as , or _!_.")


DEFAULTS = ReadOptions()
