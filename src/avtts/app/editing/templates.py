"""The projects from which a new one starts."""

from avtts.project.model import Project
from avtts.project.reader import read_project
from avtts.runtime.paths import ASSETS

TEMPLATE_DIRECTORY = ASSETS / "templates"


def load_template(name: str) -> Project:
    """Return the project of `assets/templates/<name>.yaml`."""
    return read_project(TEMPLATE_DIRECTORY / f"{name}.yaml")
