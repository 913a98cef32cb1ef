"""Recognizing a presentation. Every input file is tested, so this loads no heavy library."""

from contextlib import suppress
from pathlib import Path

_SUFFIXES = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm", ".ppt", ".pps", ".odp", ".key")


def is_presentation(path: Path) -> bool:
    """Return whether the extension or the content of `path` is that of a presentation.

    It may be in a format that `open_pptx` rejects. A pipe is not read.
    """
    if path.suffix.lower() in _SUFFIXES:
        return True
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        if file.read(2) == b"PK":
            import zipfile

            with suppress(ValueError, RuntimeError, zipfile.BadZipFile):
                return "ppt/presentation.xml" in zipfile.ZipFile(file).namelist()
    return False
