"""The dialog that selects the format, size and path of an export."""

from PySide6.QtWidgets import QWidget

from avtts.app.context import AppContext
from avtts.app.i18n import mark_translatable, tr
from avtts.app.studio.project_form import create_captions_field, create_size_field
from avtts.app.widgets.dialogs import Dialog, prompt_for_file
from avtts.app.widgets.factories import (
    create_button,
    create_combo,
    create_field,
    create_label,
)
from avtts.export import FORMATS
from avtts.project.silent_scenes import convert_pauses_to_durations

#: A format without a title is listed by its extension.
FORMAT_TITLES = {
    ".mp4": mark_translatable("Video"),
    ".webm": mark_translatable("Video that can be transparent"),
    ".mov": mark_translatable("Video that can be transparent"),
    ".gif": mark_translatable("Silent animation"),
    ".png": mark_translatable("Still picture"),
    ".wav": mark_translatable("Sound"),
    ".flac": mark_translatable("Sound"),
    ".ogg": mark_translatable("Sound"),
    ".mp3": mark_translatable("Sound"),
    ".m4a": mark_translatable("Sound"),
    ".srt": mark_translatable("Subtitles"),
    ".vtt": mark_translatable("Subtitles"),
    ".json": mark_translatable("Timeline"),
    ".glb": mark_translatable("Animated 3D head"),
    ".pho": "MBROLA",
    ".textgrid": "Praat",
    ".tsv": "Rhubarb",
    ".csv": "ARKit",
}
IMAGE_FORMATS = (".mp4", ".webm", ".mov", ".gif", ".png")


class ExportDialog(Dialog):
    """Starts an export of the open project. The size and the captions are the project's own."""

    def __init__(self, parent: QWidget, context: AppContext) -> None:
        super().__init__(parent, tr("Export"))
        self._context, self._session = context, context.session
        suffixes = sorted(FORMATS, key=[*FORMAT_TITLES, *FORMATS].index)
        if self._session.project.options.background == "transparent":
            suffixes.remove(".mp4")  # MP4 has no alpha channel
        self._format_combo = create_combo(
            tr("Format"),
            {
                suffix: _format_label(FORMAT_TITLES.get(suffix, ""), suffix[1:].upper())
                for suffix in suffixes
            },
        )
        self._size_combo = create_size_field(self._session)
        self._captions_checkbox = create_captions_field(self._session)
        self._format_combo.currentIndexChanged.connect(self._update_image_controls)
        context.settings.bind("export/format", self._format_combo)
        self.set_contents(
            create_label(tr("Export"), "title"),
            create_field(self._format_combo),
            create_field(self._size_combo),
            self._captions_checkbox,
            actions=[create_button(tr("Save as…"), self._start_export, kind="primary")],
        )

    def _update_image_controls(self) -> None:
        for control in (self._size_combo, self._captions_checkbox):
            control.setEnabled(self._format_combo.currentData() in IMAGE_FORMATS)

    def _start_export(self) -> None:
        suffix = self._format_combo.currentData()
        file = self._session.document.file
        name = str(file.path.with_suffix(suffix)) if file else f"avtts{suffix}"
        if path := prompt_for_file(self, self._context.settings, f"*{suffix}", save_as=name):
            # The file dialog has asked about `path` if it exists, and about no other file.
            project = convert_pauses_to_durations(self._session.project)
            self._context.exporter.start(project, path, is_confirmed=path.exists())
            self.accept()


def _format_label(title: str, detail: str) -> str:
    return f"{tr(title)} · {detail}" if title else detail
