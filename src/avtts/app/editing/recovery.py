"""The recovery file: the open project, with the editor's state as JSON in a comment on line 1.

It is an ordinary project file, so one atomic write covers both and a user can also open it.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from avtts.app.editing.document import Document, ProjectFile
from avtts.app.editing.media_collection import iter_numbered_paths
from avtts.app.editing.project_file import has_changed_on_disk, open_document
from avtts.errors import InputError
from avtts.project.writer import format_project
from avtts.storage.atomic_write import wrap_os_errors, write_bytes_atomically
from avtts.storage.text_file import read_bytes

FORMAT_VERSION = 1


class _State(msgspec.Struct):
    version: int
    path: bytes = b""  #: of the project's own file, as `os.fsencode` gives it; empty if untitled
    digest: str = ""
    is_modified: bool = True
    scene_index: int = 0


def write_recovery_file(document: Document, path: Path) -> None:
    """Write `document` to `path` atomically. Raises `OutputError`."""
    state = _State(FORMAT_VERSION, b"", "", document.is_modified, document.scene_index)
    if file := document.file:
        state.path, state.digest = os.fsencode(file.path), file.digest
    content = format_project(document.project, path.parent, is_fast=True).encode()
    write_bytes_atomically(path, b"# %s\n%s" % (msgspec.json.encode(state), content))


def read_recovery_file(path: Path) -> Document | None:
    """Return the document in `path`, or None if there is no such file.

    Without unsaved changes, a project that another program has changed is read from its own file.

    Raises:
        InputError: The file is not valid. It is renamed, so that the next write keeps it.
    """
    if not path.is_file():
        return None
    try:
        project = open_document(path).project
    except InputError as error:
        candidates = iter_numbered_paths(path.with_stem(f"{path.stem}-unreadable"))
        new_path = next(item for item in candidates if not os.path.lexists(item))
        with wrap_os_errors(new_path):
            path.rename(new_path)
        raise InputError(
            "cannot restore the last project ({cause}); it is kept as {path}",
            code="unreadable_recovery_file",
            cause=error,
            path=new_path,
        ) from error
    state = _read_state(path)
    file = ProjectFile(Path(os.fsdecode(state.path)), state.digest) if state.path else None
    is_modified = state.is_modified
    if file and not is_modified and (has_changed_on_disk(file) or not os.path.lexists(file.path)):
        with suppress(InputError):
            return open_document(file.path)
        is_modified = True  # this is the only readable copy
    return Document(project, file, is_modified=is_modified, scene_index=state.scene_index)


def _read_state(path: Path) -> _State:
    """Return the state in `path`, or that of an unsaved project if it is of another version."""
    with suppress(msgspec.DecodeError):
        header = read_bytes(path).partition(b"\n")[0].removeprefix(b"#")
        if (state := msgspec.json.decode(header, type=_State)).version == FORMAT_VERSION:
            return state
    return _State(FORMAT_VERSION)
