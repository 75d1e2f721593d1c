"""The names of files, as any system spells them."""

import re

_COMPRESSED = (".gz", ".bz2", ".xz")


def readable_name(name: str) -> str:
    """Unpacking a Windows archive elsewhere leaves GBK names, which Python hands over as surrogates."""
    if not name.isascii() and re.search("[\udc80-\udcff]", name):
        return name.encode("utf-8", "surrogateescape").decode("gb18030", "replace")
    return name


def stem_and_suffix(path: str) -> tuple[str, str]:
    """For a/news.CSV.gz or a\\news.CSV.gz: news and csv."""
    name = path.rpartition("/")[2].rpartition("\\")[2]
    if name.lower().endswith(_COMPRESSED):
        name = name.rpartition(".")[0]
    stem, dot, suffix = name.rpartition(".")
    return (stem, suffix.lower()) if dot else (name, "")
