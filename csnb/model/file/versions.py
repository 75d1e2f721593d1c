"""Open a model file of any version."""

from importlib import import_module

from csnb.model.file.checking import check
from csnb.model.file.container import damaged, unseal
from csnb.model.parts import Parts

_READERS = {1: "format_1", 2: "format_2"}  # modules with an `unpack`, loaded when a file needs them


def read_parts(content: bytes, name: str) -> Parts:
    """A right checksum is no proof of right contents, so nothing in the file is trusted."""
    contents = unseal(content, name)
    try:
        parts: Parts = import_module(f"csnb.model.file.{_READERS[contents.version]}").unpack(contents)
        check(parts)
    except ValueError as error:
        raise damaged(name, error) from error
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise damaged(name, "a part is missing or of the wrong kind") from error
    return parts
