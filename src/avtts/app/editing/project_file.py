"""Opening and saving a document, with the checks that keep a save from destroying other work."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from avtts.app.editing.document import Document, ProjectFile
from avtts.app.editing.media_collection import collect_media, iter_numbered_paths
from avtts.errors import InputError
from avtts.project.model import Project, SceneConfig
from avtts.project.reader import read_project
from avtts.project.writer import format_project, write_project
from avtts.storage.atomic_write import check_writable, wrap_os_errors, write_bytes_atomically
from avtts.storage.text_file import read_bytes, read_text


class SaveResult(NamedTuple):
    project: Project  #: with the paths of its copied media
    file: ProjectFile
    backup_path: Path | None  #: a copy of the replaced file, if that had comments


def open_document(path: Path) -> Document:
    """Read the project at `path`, even if its files are missing. Raises `InputError`."""
    file = ProjectFile(path, compute_digest(path))
    project = read_project(path, validate=False)
    return Document(replace(project, scenes=project.scenes or (SceneConfig(),)), file)


def has_changed_on_disk(file: ProjectFile) -> bool:
    """Return whether `file` exists with other content than its digest records."""
    return compute_digest(file.path) not in ("", file.digest)


def save_project(project: Project, path: Path) -> SaveResult:
    """Write `project` to `path`, and copy its files from elsewhere beside it.

    Raises:
        OutputError: The project, a media file or the backup cannot be written.
    """
    with wrap_os_errors(path):
        path.parent.stat()
        check_writable(path)
    project, backup_path = collect_media(project, path.parent), None
    with suppress(InputError):  # there is no such file, or it is not text
        if _find_comments(read_text(path)) - _find_comments(format_project(project, path.parent)):
            candidates = iter_numbered_paths(path.with_stem(f"{path.stem}-original"))
            backup_path = next(item for item in candidates if not os.path.lexists(item))
            write_bytes_atomically(backup_path, read_bytes(path))
    write_project(project, path)
    return SaveResult(project, ProjectFile(path, compute_digest(path)), backup_path)


def compute_digest(path: Path) -> str:
    """Return the SHA-256 digest of the file at `path`, or an empty string if it is unreadable."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _find_comments(text: str) -> set[str]:
    """Return the comments of the YAML `text`. After a syntax error, any `#` starts one."""
    gaps, position = [], 0
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, yaml.SafeLoader):
            if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                start = token.start_mark.index
                if token.style in ("|", ">"):  # the header of a block may end in a comment
                    start = text.find("\n", start)
                gaps.append(text[position:start])
                position = token.end_mark.index
    return set(re.findall("#.*", "\n".join([*gaps, text[position:]])))
