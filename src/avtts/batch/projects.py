"""The project files that rows name as their input."""

from contextlib import suppress
from pathlib import Path

import yaml

from avtts.errors import InputError
from avtts.inputs.file_types import is_project_file
from avtts.project.files import is_path, resolve_path
from avtts.project.model import Project
from avtts.project.reader import read_project
from avtts.storage.text_file import read_text


def load_row_project(path: Path) -> Project | None:
    """Return the project in the input file `path`, or None if it is another kind of input."""
    return read_project(path) if is_project_file(path) else None


def list_named_files(path: Path) -> set[Path]:
    """Return the existing files that any value in the project file `path` names.

    The project need not be valid: each line is scanned alone, so a syntax error hides only one.
    """
    values: set[str] = set()
    with suppress(InputError):
        for line in (
            read_text(path).splitlines() if path.is_file() and is_project_file(path) else ()
        ):
            with suppress(yaml.YAMLError):
                values.update(
                    token.value for token in yaml.scan(line) if isinstance(token, yaml.ScalarToken)
                )
    names = {*values, *(value.partition("#")[0].strip() for value in values)}
    candidates = (resolve_path(name, path.absolute().parent) for name in filter(is_path, names))
    return set(filter(Path.is_file, candidates))
