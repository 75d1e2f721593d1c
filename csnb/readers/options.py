"""What a user can say about a file, where the file alone leaves doubt."""

from dataclasses import dataclass
from os import PathLike

from csnb.errors import CsnbError
from csnb.readers.formats.catalog import FORMATS

_TAB_SPELLINGS = ("\\t", "tab", "TAB")  # a shell makes a real one hard to type


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the file. A column is a name, or a number counted from 1."""

    encoding: str | None = None
    text_column: str | None = None  # several, joined by commas, are read in that order
    label_column: str | None = None
    input_format: str | None = None
    sheet: str | None = None
    host_labels: str | PathLike[str] | None = None
    delimiter: str | None = None
    label_names: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *FORMATS):
            raise CsnbError(f"{self.input_format!r} is no input format. Choose from {', '.join(FORMATS)}.")
        if self.delimiter in _TAB_SPELLINGS:
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter is not None and (self.delimiter in ("", '"') or {"\n", "\r"} & set(self.delimiter)):
            raise CsnbError(f"{self.delimiter!r} cannot separate cells. Give a --delimiter such as , or _!_.")


DEFAULTS = ReadOptions()
