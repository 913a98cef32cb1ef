"""`Batch`: validating the rows of a spreadsheet, and planning a task for each."""

import functools
import os
import unicodedata
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path

from avtts.batch.execution import BatchRun, JobExecutor, Outcome, Task, error_to_outcome
from avtts.batch.fingerprint import compute_fingerprint
from avtts.batch.job import Job, row_to_job
from avtts.batch.local_executor import LocalExecutor
from avtts.batch.manifest import BatchManifest
from avtts.batch.projects import list_named_files, load_row_project
from avtts.batch.rows import read_rows
from avtts.errors import AvttsError, InputError
from avtts.export import FORMATS
from avtts.project.files import PATH_OPTIONS
from avtts.project.options import ClipOptions
from avtts.runtime.type_checks import argument_to_path, check_type
from avtts.storage.atomic_write import (
    wrap_os_errors,
)
from avtts.storage.overwrite import (
    Overwrite,
    OverwriteGuard,
    check_overwrite_type,
)


class Batch:
    """The rows of a spreadsheet. Iterating renders them and yields each `Outcome` when it is known.

    Args:
        sheet: A CSV file or a workbook.
        folder: The output directory. It is created if necessary.
        formats: The extensions to write for a row whose output has none.
        scheduler: The address of a Dask scheduler, to render on its cluster.
        tab: The worksheet to read, if several have text.
        encoding: The encoding of a CSV file, if it is not UTF-8, UTF-16 or Windows-1256.
        overwrite: Whether to replace an existing file that is neither empty nor an unchanged output
            of this sheet. A function takes the paths of such files and decides. Inputs and the
            files of finished rows are never replaced.
        slides: The PDF or presentation for the rows that have no slides and are not projects.
        defaults: Options of `speak`, for the cells that are empty. They override a project.
    """

    def __init__(
        self,
        sheet: str | os.PathLike[str],
        folder: str | os.PathLike[str],
        *,
        formats: str | Sequence[str] = "mp4",
        scheduler: str | None = None,
        tab: str | None = None,
        encoding: str | None = None,
        overwrite: Overwrite = False,
        slides: str | os.PathLike[str] | None = None,
        **defaults: object,
    ) -> None:
        for name, value in {"scheduler": scheduler, "tab": tab, "encoding": encoding}.items():
            check_type(name, value, str, None)
        check_overwrite_type(overwrite)
        self._sheet = argument_to_path("sheet", sheet)
        self._output_directory = argument_to_path("folder", folder)
        self._slides = None if slides is None else argument_to_path("slides", slides)
        self._formats = _parse_formats(formats)
        self._scheduler, self._overwrite = scheduler, overwrite
        self._defaults = ClipOptions().override(**defaults)
        self._rows = read_rows(self._sheet, tab=tab, encoding=encoding)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Generator[Outcome]:
        with wrap_os_errors(self._output_directory):
            self._output_directory.mkdir(parents=True, exist_ok=True)
            manifest = BatchManifest(self._output_directory, self._sheet)
        tasks = yield from self._create_tasks()
        guard = OverwriteGuard(
            manifest, input_paths=self._list_input_paths(tasks), overwrite=self._overwrite
        )
        run = BatchRun(self._output_directory, manifest, guard)
        if pending_tasks := (yield from run.select_pending_tasks(tasks)):
            yield from run.execute_tasks(pending_tasks, self._create_executor())

    def _create_tasks(self) -> Generator[Outcome, None, list[Task]]:
        """Yield the outcome of each invalid row, and return the tasks of the others."""
        tasks, load_project = [], functools.cache(load_row_project)
        rows_by_name: dict[str, int] = {}
        for row in self._rows:
            try:
                job = row_to_job(
                    row,
                    sheet=self._sheet,
                    defaults=self._defaults,
                    formats=self._formats,
                    default_slides=self._slides,
                    load_project=load_project,
                )
                _reserve_output_names(job, row.number, rows_by_name)
                tasks.append(Task(row.number, job, compute_fingerprint(job)))
            except AvttsError as error:
                yield error_to_outcome(row.number, error)
        return tasks

    def _list_input_paths(self, tasks: list[Task]) -> set[Path]:
        """Return the sheet and every file that a row reads or, if it is invalid, names."""
        columns = ("input", "slides", *PATH_OPTIONS)
        names = {row.cells.get(column) for row in self._rows for column in columns}
        paths = {self._sheet, *(self._sheet.parent / name for name in names if name)}
        valid_numbers = {task.row_number for task in tasks}
        inputs = {row.cells.get("input") for row in self._rows if row.number not in valid_numbers}
        return paths.union(
            [self._slides] if self._slides else [],
            *(list_named_files(self._sheet.parent / name) for name in inputs if name),
            *(files for task in tasks for files in task.job.list_input_files().values()),
        )

    def _create_executor(self) -> JobExecutor:
        if self._scheduler is None:
            return LocalExecutor()
        from avtts.batch.dask_executor import DaskExecutor

        return DaskExecutor(self._scheduler)


def _parse_formats(formats: str | Sequence[str]) -> list[str]:
    """Return the distinct extensions in `formats`, each with a leading dot."""
    check_type("formats", formats, str, Iterable)
    names = [formats] if isinstance(formats, str) else list(formats)
    for name in names:
        check_type("each of formats", name, str)
    extensions = list(dict.fromkeys(f".{name.lstrip('.')}" for name in names))
    if not extensions or not {extension.lower() for extension in extensions} <= FORMATS.keys():
        raise InputError(
            "cannot write {formats}; choose from {extensions}",
            code="unknown_batch_formats",
            formats=names,
            extensions=", ".join(FORMATS),
        )
    return extensions


def _reserve_output_names(job: Job, row_number: int, rows_by_name: dict[str, int]) -> None:
    """Add the outputs of `job` to `rows_by_name`. Raise `InputError` if another row has one."""
    for output in job.outputs:
        # Many file systems ignore case and Unicode normalization in names.
        name = unicodedata.normalize("NFC", output.as_posix().casefold())
        if (first_row := rows_by_name.setdefault(name, row_number)) != row_number:
            raise InputError(
                "row {row} writes {path} too; rename one of them",
                code="duplicate_row_output",
                row=first_row,
                path=output,
            )
