"""The job for one spreadsheet row: its text, its options and its outputs."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import avtts
from avtts.api.clip import Clip
from avtts.batch.projects import load_row_project
from avtts.batch.rows import Row
from avtts.core.emotions import parse_strength
from avtts.errors import AvttsWarning, InputError
from avtts.export import FORMATS, count_frames, write_outputs
from avtts.project.files import (
    PATH_OPTIONS,
    is_path,
    list_project_files,
    list_with_sidecar,
    replace_project_paths,
)
from avtts.project.model import Project
from avtts.project.options import ClipOptions

_INVALID_NAME_PATTERN = re.compile(r'[\x00-\x1f<>:"|?*]|^/|(?:^|/)\.')
_EXTENSION_PATTERN = re.compile(r"\.([a-z][a-z\d]{2}|[A-Z][A-Z\d]{2})")


@dataclass(frozen=True)
class Job:
    """A picklable description of one clip and its outputs."""

    source: str | Path  #: the text, or the absolute path of an input file
    options: ClipOptions
    outputs: tuple[Path, ...]  #: relative to the output directory, all with the same parent
    slides: Path | None = None
    project: Project | None = None  #: the content of `source`, if that is a project file

    def create_clip(self) -> Clip:
        options = self.options.get_explicit_values()
        return avtts.speak(self.project or self.source, slides=self.slides, **options)

    def list_input_files(self) -> dict[Path, list[Path]]:
        """Return, for each path in the job, all the files that are read for it."""
        values = [self.source, *self.options.get_explicit_values().values(), self.slides]
        if self.project:
            values += list_project_files(self.project)
        return {value: list_with_sidecar(value) for value in values if isinstance(value, Path)}

    def replace_paths(self, new_paths: Mapping[Path, Path]) -> Self:
        """Return a copy in which each input path is replaced by its value in `new_paths`."""
        return replace(
            self,
            source=new_paths[self.source] if isinstance(self.source, Path) else self.source,
            options=self.options.override(
                **{name: new_paths.get(getattr(self.options, name)) for name in PATH_OPTIONS}
            ),
            slides=self.slides and new_paths[self.slides],
            project=self.project and replace_project_paths(self.project, new_paths),
        )


def row_to_job(
    row: Row,
    *,
    sheet: Path,
    defaults: ClipOptions,
    formats: list[str],
    default_slides: Path | None = None,
    load_project: Callable[[Path], Project | None] = load_row_project,
) -> Job:
    """Convert a spreadsheet row to a job.

    Args:
        row: The row. Its paths are relative to the directory of `sheet`.
        sheet: The path of the spreadsheet.
        defaults: Parsed options for the empty cells.
        formats: The extensions, with their dots, for an output name that has none.
        default_slides: The slides of a row that has no `slides` cell and is not a project.
        load_project: `load_row_project`, or a version of it with a cache.
    """
    if row.error:
        raise row.error
    cells = dict(row.cells)
    text, input_name, output_name, strength, slides_name = (
        cells.pop(column, "") for column in ("text", "input", "output", "strength", "slides")
    )
    if bool(text) == bool(input_name):
        raise InputError(
            "the row needs either a text or an input file; fill in one of them",
            code="row_needs_text_or_input",
        )
    source = text or _resolve_input_file(sheet.parent / input_name)
    project = load_project(sheet.parent / input_name) if input_name else None
    slides = sheet.parent / slides_name if slides_name else None if project else default_slides

    options = defaults.override(**cells)
    if strength and project and "emotion" not in options.explicit_names:
        raise InputError(
            "the row has a strength and no emotion; give an emotion to replace the project's, "
            "or empty the strength",
            code="row_strength_without_emotion",
        )
    if strength:
        options = options.override(emotion=options.emotion.scale_strength(parse_strength(strength)))
    for name in options.explicit_names.intersection(PATH_OPTIONS):
        value = getattr(options, name)
        path = (sheet.parent if name in cells else Path()) / value
        if is_path(value) and path.exists():
            options = options.override(**{name: path.resolve()})
    outputs = _parse_output_name(
        output_name or f"{sheet.stem.lstrip('.')}-{row.number:04}", formats
    )
    return Job(source, options, outputs, slides and _resolve_input_file(slides), project)


def run_job(job: Job, staging_directory: Path, output_directory: Path) -> list[AvttsWarning]:
    """Write the outputs of `job` into `staging_directory`, and return the distinct warnings.

    `output_directory` is only used to name the outputs in messages.
    """
    staged_outputs = {
        output_directory / path: staging_directory / path.name for path in job.outputs
    }
    with warnings.catch_warnings(record=True, action="always", category=AvttsWarning) as records:
        clip = job.create_clip()
        clip.validate_text()
        write_outputs(clip, staged_outputs)
    messages = (record.message for record in records)
    return list(
        {
            str(message): message for message in messages if isinstance(message, AvttsWarning)
        }.values()
    )


def count_job_frames(job: Job) -> int:
    """Return the number of video frames of `job`. Its warnings are left for `run_job` to report."""
    with warnings.catch_warnings(action="ignore", category=AvttsWarning):
        return count_frames(job.create_clip())


def _resolve_input_file(path: Path) -> Path:
    if not path.is_file():
        raise InputError(
            "there is no file {path}; check the path", code="row_input_missing", path=path
        )
    return path.resolve()


def _parse_output_name(name: str, formats: list[str]) -> tuple[Path, ...]:
    name = name.replace("\\", "/").removeprefix("./")
    if _INVALID_NAME_PATTERN.search(name) or not Path(name).name:
        raise InputError(
            "the output {name!r} is not a name within the output directory; "
            'leave out <>:"|?*, and any dot or slash at the start',
            code="invalid_row_output_name",
            name=name,
        )
    if Path(name).suffix.lower() in FORMATS:
        return (Path(name),)
    if _EXTENSION_PATTERN.fullmatch(Path(name).suffix):
        raise InputError(
            "cannot tell the format of {path}; end its name in {extensions}",
            code="unknown_output_format",
            path=name,
            extensions=", ".join(FORMATS),
        )
    return tuple(Path(name + extension) for extension in formats)
