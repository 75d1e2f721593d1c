"""The files and subfolders that are never read as part of a folder."""

_JUNK = ("__macosx", "__pycache__", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "_success")
_NOTES = ("readme", "license", "licence")


def is_junk(name: str) -> bool:
    name = name.lower()
    is_model = name.endswith(".csnb")
    return is_model or name.startswith((".", "~$")) or name in _JUNK or name.partition(".")[0] in _NOTES
