"""Copying a project's files into its directory, so that the directory can move to any computer."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from avtts.app.editing.missing_files import is_missing
from avtts.project.files import iter_file_dependencies, list_project_files, replace_project_paths
from avtts.project.model import Project
from avtts.storage.atomic_write import (
    commit_files,
    create_staging_directory,
    resolve_links,
    wrap_os_errors,
)

#: Beside the project file.
MEDIA_DIRECTORY_NAME = "media"


def collect_media(project: Project, directory: Path) -> Project:
    """Copy the files of `project` from outside `directory` into it, and return the new project.

    An identical copy is reused, no file is replaced, and the path of a missing file is kept.

    Raises:
        OutputError: A file cannot be copied.
    """
    new_paths = {
        path: _copy_with_dependencies(path, directory / MEDIA_DIRECTORY_NAME)
        for path in list_project_files(project)
        if not (is_missing(path) or _is_inside(path, directory))
    }
    return replace_project_paths(project, new_paths)


def iter_numbered_paths(path: Path) -> Iterator[Path]:
    """Yield `path`, and then the same path with -2, -3 and so on after its stem."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def _is_inside(path: Path, directory: Path) -> bool:
    """Return whether `path` moves with `directory`, which a link to elsewhere does not."""
    is_target_inside = resolve_links(path).is_relative_to(resolve_links(directory))
    return is_target_inside and Path(os.path.normpath(path)).is_relative_to(directory)


def _copy_with_dependencies(path: Path, media_directory: Path) -> Path:
    """Copy the file or directory `path` to a free or identical location, and return that.

    A file with dependencies gets a subdirectory, since they find each other by their names.
    """
    files = list(dict.fromkeys(iter_file_dependencies(path)))
    is_single_file = files == [path]
    root = Path(os.path.commonpath([path.parent, *files])) if path.is_file() else path
    name = path.name if is_single_file else path.stem
    for destination in iter_numbered_paths(media_directory / name):
        new_paths = (
            {path: destination}
            if is_single_file
            else {file: destination / file.relative_to(root) for file in files}
        )
        with wrap_os_errors(destination):
            if not os.path.lexists(destination):
                _copy_files(new_paths)
            elif not all(
                new.is_file() and filecmp.cmp(old, new, shallow=False)
                for old, new in new_paths.items()
            ):
                continue
        break
    return new_paths.get(path, destination)


def _copy_files(new_paths: Mapping[Path, Path]) -> None:
    for old_path, new_path in new_paths.items():
        new_path.parent.mkdir(parents=True, exist_ok=True)
        with create_staging_directory(new_path.parent) as staging_directory:
            staged_path = shutil.copyfile(old_path, staging_directory / new_path.name)
            commit_files({new_path: staged_path})
