"""Exporting in a worker process, which has its own CPU core and OpenGL context.

Closing the pipe to the worker cancels the export. So if the app dies, the worker also stops and
removes its unfinished files.
"""

from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QObject, QTimer, Signal

import avtts
from avtts.project.model import Project
from avtts.runtime.worker import WorkerProcess

POLL_INTERVAL_MS = 100


class Exporter(QObject):
    """Runs one export at a time and reports on it through signals."""

    progressed = Signal(float)  #: the completed fraction, from 0 to 1
    ended = Signal(object)  #: the written Path, an error, or None if the export was canceled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None  #: the output of the running export
        self._timer = QTimer(self, interval=POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_worker)

    def start(self, project: Project, path: Path, *, is_confirmed: bool = False) -> None:
        """Start to export `project` to `path`.

        Args:
            project: What to render.
            path: The output.
            is_confirmed: The user has agreed to replace the file at `path`. This covers no other
                file, such as a frame if `path` is a sequence pattern.
        """
        worker = WorkerProcess(_run_export, project, path, is_confirmed)
        self._connection = worker.connection
        Thread(target=worker.start).start()  # sending a long text blocks until the worker reads it
        self.path = path
        self._timer.start()
        self.progressed.emit(0.0)

    def close(self) -> None:
        """Cancel the running export, if any."""
        if self.path:
            self._finish_export(None)

    def _poll_worker(self) -> None:
        try:
            while self.path and self._connection.poll():
                if isinstance(message := self._connection.recv(), float):
                    self.progressed.emit(message)
                else:
                    self._finish_export(message)
        except EOFError, OSError:
            self._finish_export(
                avtts.OutputError(
                    "the export stopped; try `avtts render` to see why", code="export_worker_died"
                )
            )

    def _finish_export(self, result: Path | Exception | None) -> None:
        self._timer.stop()
        self._connection.close()
        self.path = None
        self.ended.emit(result)


class _CanceledError(Exception):
    """The parent has closed the pipe. As an `OSError`, this would be taken for a write error."""


def _run_export(connection: Connection, project: Project, path: Path, is_confirmed: bool) -> None:
    def send_message(message: object) -> None:
        try:
            connection.send(message)
        except OSError as error:
            raise _CanceledError from error

    def is_overwrite_confirmed(conflicts: Sequence[Path]) -> bool:
        return is_confirmed and list(conflicts) == [path]

    with suppress(_CanceledError):
        try:
            avtts.speak(project).save(
                path,
                overwrite=is_overwrite_confirmed,
                progress=lambda fraction: send_message(float(fraction)),
            )
        except avtts.AvttsError as error:
            send_message(error)
        else:
            send_message(path)
