"""The services that all pages share. They outlive the pages, which a language change recreates."""

from contextlib import suppress
from functools import cached_property

from PySide6.QtCore import QObject, Signal

from avtts.app.autosave import AutosavedDocument
from avtts.app.export_process import Exporter
from avtts.app.i18n import isolate_direction, tr, translate_error
from avtts.app.project_session import ProjectSession
from avtts.app.render_worker import RenderWorker
from avtts.app.settings import Settings
from avtts.app.speaker import Speaker
from avtts.app.task_runner import TaskRunner
from avtts.errors import AvttsError, UnavailableError
from avtts.playback import check_audio_output
from avtts.runtime.paths import get_data_directory


class AppContext(QObject):
    message_posted = Signal(str, bool)  #: a message for the user, and whether it is an error
    message_withdrawn = Signal(str)  #: a message that no longer applies
    closing = Signal()  #: the app is about to end

    def __init__(self) -> None:
        super().__init__()
        with suppress(OSError):  # reported later, when a draft cannot be saved
            (get_data_directory() / "drafts").mkdir(parents=True, exist_ok=True)
        self.settings = Settings(self)
        self.disk_runner = TaskRunner(self, "disk", self.report_error)
        self.task_runner = TaskRunner(self, "work", self.report_error)
        self.render_worker = RenderWorker(self, self.report_error)
        self.exporter = Exporter(self)
        self._documents: dict[str, AutosavedDocument] = {}

    @property
    def speaker(self) -> Speaker:
        """The voice and head selected in the Studio, which every page uses."""
        return Speaker(
            self.settings.get_text("studio/voice"), self.settings.get_text("studio/head", "male")
        )

    @cached_property
    def session(self) -> ProjectSession:
        """The project that is open in the Studio, recovered on first use."""
        session = ProjectSession(self, self.settings, self.disk_runner, self.report_error)
        self.closing.connect(session.close)
        return session

    def get_document(self, name: str, initial_text: str = "") -> AutosavedDocument:
        """Return the autosaved document `name`, created with `initial_text` if it is new."""
        if name not in self._documents:
            self._documents[name] = AutosavedDocument(self, name, initial_text, self.disk_runner)
        return self._documents[name]

    def show_message(self, message: str) -> None:
        """Show `message` in the notification bar. This and `report_error` are thread-safe."""
        self.message_posted.emit(message, False)

    def report_error(self, error: BaseException | str) -> str:
        """Show `error` in the notification bar, and return the displayed text."""
        if isinstance(error, AvttsError):
            error = tr("That did not work: {cause}", cause=translate_error(error))
        elif isinstance(error, BaseException):
            error = tr(
                "Something went wrong in avtts: {cause}", cause=isolate_direction(repr(error))
            )
        self.message_posted.emit(error, True)
        return error

    def warm_up(self) -> None:
        """Open the audio device in the background, so that the first playback starts quickly."""

        def probe_audio_output() -> None:
            with suppress(UnavailableError):  # reported when there is something to play
                check_audio_output()

        self.task_runner.submit(self, probe_audio_output)

    def close(self) -> None:
        self.closing.emit()
        for document in self._documents.values():
            document.close()
        self.settings.sync()
        for service in (self.disk_runner, self.exporter, self.task_runner, self.render_worker):
            service.close()
