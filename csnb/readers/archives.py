"""The files in a zip or tar, read where they lie. Nothing is unpacked to the disk."""

import re
from collections.abc import Iterator
from io import BufferedReader, BytesIO

from csnb.errors import CsnbError
from csnb.readers.decoding import BLOCK_SIZE, detect_encoding
from csnb.readers.limits import Allowance
from csnb.readers.streams import guarded, naming_damage

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a zip entry's flags
_TAR_BLOCK = 512

Entries = Iterator[tuple[tuple[str, ...], BufferedReader | None]]  # None: a link, with no content


def readable_name(name: str) -> str:
    """Unpacking a Windows archive elsewhere leaves GBK names, which Python hands over as surrogates."""
    if re.search("[\udc80-\udcff]", name):
        return name.encode("utf-8", "surrogateescape").decode("gb18030", "replace")
    return name


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def _zip_entries(stream: BufferedReader, name: str, allowance: Allowance) -> Entries:
    from zipfile import ZipFile

    archive = ZipFile(stream if stream.seekable() else BytesIO(stream.read()))
    entries = archive.infolist()
    allowance.spend(sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise CsnbError(f"{name} needs a password. Unpack it first.")
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise CsnbError(f"{name} is an office document. If it is a workbook, give --input-format excel.")
    # macOS leaves UTF-8 names unmarked, just as Windows does GBK ones.
    unmarked = {
        entry: entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _UTF8_NAME
    }
    encoding = detect_encoding(b"\n".join(unmarked.values()), ("utf_8", "gb18030")) or "gb18030"
    paths = {
        entry: unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
        for entry in entries
    }
    for entry in sorted(entries, key=lambda entry: _parts(paths[entry])):
        if not paths[entry].endswith(("/", "\\")):
            is_link = entry.external_attr >> 28 == 0xA
            content = guarded(archive.open(entry), name, Allowance(name, entry.file_size))
            yield _parts(paths[entry]), None if is_link else content


def _tar_entries(stream: BufferedReader, name: str, allowance: Allowance) -> Entries:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with the archive
            if not entry.isdir():
                content = guarded(archive.extractfile(entry), name, allowance) if entry.isfile() else None
                yield _parts(readable_name(entry.name)), content
        # tarfile takes a broken header for the end, and stops short of the compressor's checksum.
        if archive.fileobj.read(_TAR_BLOCK) != bytes(_TAR_BLOCK):
            raise EOFError("its end is missing")
        while stream.read(BLOCK_SIZE):
            pass


def archive_entries(stream: BufferedReader, name: str, allowance: Allowance) -> Entries:
    with naming_damage(name):
        yield from (_zip_entries if stream.peek(2).startswith(b"PK") else _tar_entries)(
            stream, name, allowance
        )


def is_archive(stream: BufferedReader) -> bool:
    start = stream.peek(_TAR_BLOCK)
    return start.startswith((b"PK\3\4", b"PK\5\6")) or start[257:263] in (b"ustar\0", b"ustar ")
