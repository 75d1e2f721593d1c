"""The files in a zip or tar, read where they lie. Nothing is unpacked to the disk."""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.limits import Allowance
from csnb.readers.sources.decoding import BLOCK_SIZE
from csnb.readers.sources.encodings import readings
from csnb.readers.sources.names import readable_name
from csnb.readers.sources.streams import SMALL_FILE, Held, Stream, guarded, naming_damage, seekable

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a zip entry's flags
_UNICODE_PATH = 0x7075  # an extra field
_TAR_BLOCK = 512

Entries = Iterator[tuple[tuple[str, ...], Stream | None]]  # None: a link, with no content


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def _content(file: Any, size: int, name: str, allowance: Allowance) -> Stream:
    if size >= SMALL_FILE:
        return guarded(file, name, allowance)
    allowance.spend(size)
    return Held(file.read())


def _marked_path(entry: Any) -> str | None:
    """WinRAR and others store a name twice: in the system's encoding, and as Unicode."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum shows that no older program has renamed the entry since.
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(_name_bytes(entry))):
            return field[5:].decode("utf-8", "replace") or None
    return None


def _name_bytes(entry: Any) -> bytes:
    return entry.orig_filename.encode("cp437")


def _zip_paths(entries: list[Any]) -> dict[Any, str]:
    """macOS leaves UTF-8 names unmarked, just as Windows does GBK ones. In doubt they are GBK."""
    marked = {entry: _marked_path(entry) for entry in entries}
    unmarked = b"\n".join(_name_bytes(entry) for entry in entries if not marked[entry])
    found = [] if unmarked.isascii() else list(readings(unmarked))
    encoding = found[0] if len(found) == 1 else "gb18030"
    return {entry: marked[entry] or _name_bytes(entry).decode(encoding, "replace") for entry in entries}


def _zip_entries(stream: Stream, name: str, allowance: Allowance) -> Entries:
    from zipfile import ZipFile

    archive = ZipFile(seekable(stream))
    entries = archive.infolist()
    allowance.spend(sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise CsnbError(f"{name} needs a password. Unpack it first.")
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise CsnbError(f"{name} is an office document. If it is a workbook, give --input-format excel.")
    paths = _zip_paths(entries)
    for entry in sorted(entries, key=lambda entry: _parts(paths[entry])):
        if not paths[entry].endswith(("/", "\\")):
            is_link = entry.external_attr >> 28 == 0xA
            content = _content(archive.open(entry), entry.file_size, name, Allowance(name, entry.file_size))
            yield _parts(paths[entry]), None if is_link else content


def _tar_entries(stream: Stream, name: str, allowance: Allowance) -> Entries:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with the archive
            if not entry.isdir():
                file = archive.extractfile(entry) if entry.isfile() else None
                content = _content(file, entry.size, name, allowance) if file else None
                yield _parts(readable_name(entry.name)), content
        # tarfile takes a broken header for the end, and stops short of the compressor's checksum.
        if archive.fileobj.read(_TAR_BLOCK) != bytes(_TAR_BLOCK):
            raise EOFError("its end is missing")
        while stream.read(BLOCK_SIZE):
            pass


def archive_entries(stream: Stream, name: str, allowance: Allowance) -> Entries:
    with naming_damage(name):
        yield from (_zip_entries if stream.peek(2).startswith(b"PK") else _tar_entries)(
            stream, name, allowance
        )


def is_archive(stream: Stream) -> bool:
    start = stream.peek(_TAR_BLOCK)
    return start.startswith((b"PK\3\4", b"PK\5\6")) or start[257:263] in (b"ustar\0", b"ustar ")
