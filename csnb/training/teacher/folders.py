"""From a teacher's name to the folder that holds its files."""

import os
import re
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from csnb.aliases import StrPath
from csnb.errors import CsnbError, needs_extra

DEFAULT_TEACHER = "google-bert/bert-base-chinese"
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]  # no pickle and no code
_HUB_NAME = r"\w[\w.-]*(/\w[\w.-]*)?"


def _check_extra() -> None:
    """Before any download, and without importing: a rerun from the cache never loads torch."""
    with needs_extra("teacher"):
        for library in ("torch", "transformers"):
            if find_spec(library) is None:
                raise ModuleNotFoundError(name=library)


def _downloaded(name: str) -> Path:
    """A whole earlier download is used as it is, with no request."""
    with needs_extra("teacher"):
        from huggingface_hub import snapshot_download

    download = partial(snapshot_download, name, allow_patterns=_FILES, ignore_patterns="*/*")
    with suppress(OSError, ValueError):
        return Path(download(local_files_only=True))
    try:
        return Path(download())
    except Exception as error:  # the client passes on the errors of its HTTP library
        raise CsnbError(
            f"The teacher {name} is not a folder, and cannot be downloaded from Hugging Face "
            f"({first_line(error)}). Check the name, set HF_ENDPOINT to a mirror, or give the model's folder."
        ) from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def model_folder(teacher: StrPath) -> Path:
    name = os.fspath(teacher)
    is_local = bool(name) and Path(name).is_dir()
    is_name = isinstance(teacher, str) and re.fullmatch(_HUB_NAME, name, re.ASCII) and not Path(name).exists()
    if not is_local and not is_name:
        raise CsnbError(
            f"The teacher {name!r} is neither a model's folder nor a Hugging Face name "
            f"such as {DEFAULT_TEACHER}."
        )
    _check_extra()
    folder = Path(name) if is_local else _downloaded(name)
    if not (folder / "config.json").is_file() or not any(folder.glob("*.safetensors")):
        raise CsnbError(
            f"The teacher {name} needs a config.json and weights in a .safetensors file. "
            "Other weight files can run code, so csnb does not load them. Choose another model."
        )
    return folder


def folder_id(folder: Path, *settings: object) -> str:
    """Changes with the model's files and the settings. Unlike `stamp`, it outlives a release of csnb."""
    files = sorted(path.resolve() for pattern in _FILES for path in folder.glob(pattern) if path.is_file())
    facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return sha256(ascii((facts, settings)).encode()).hexdigest()[:32]
