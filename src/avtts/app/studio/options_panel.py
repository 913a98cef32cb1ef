"""The selectors for the voice, head, view, rate and background, and the row of the project's."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSizePolicy, QWidget

from avtts.app.context import AppContext
from avtts.app.editing.importing import IMAGE_SUFFIXES
from avtts.app.i18n import mark_translatable, tr
from avtts.app.studio.fields import Binding, create_choice_field, prompt_for_color, prompt_for_input
from avtts.app.widgets.factories import create_field, create_panel, create_row

VOICES = {
    None: mark_translatable("Auto"),
    "builtin": mark_translatable("Man"),
    "builtin-female": mark_translatable("Woman"),
    "builtin-2": mark_translatable("Second man"),
    "builtin-female-2": mark_translatable("Second woman"),
    "builtin-child": mark_translatable("Child"),
    "builtin-elder": mark_translatable("Older man"),
    "mbrola-ar1": "MBROLA ar1",
    "mbrola-ar2": "MBROLA ar2",
    "piper": mark_translatable("Piper (downloads once)"),
}
HEADS = {"male": mark_translatable("Man"), "female": mark_translatable("Woman")}
VIEWS = {
    "front": mark_translatable("Front"),
    "three-quarter": mark_translatable("Angled"),
    "side": mark_translatable("Side"),
    "mouth": mark_translatable("Mouth"),
    "inside": mark_translatable("Inside"),
}
BACKGROUNDS = {
    "white": mark_translatable("White"),
    "#00b140": mark_translatable("Green screen"),
    "transparent": mark_translatable("Transparent"),
}
RATES = (0.25, 0.5, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0)
MIN_SINGLE_ROW_WIDTH = 480


def translate_titles(titles: Mapping[Any, str]) -> dict[Any, str]:
    return {value: tr(title) for value, title in titles.items()}


def create_voice_field(parent: QWidget, context: AppContext, binding: Binding) -> QComboBox:
    prompt = partial(prompt_for_input, parent, context, (".npz", ".onnx"))
    prompts = {tr("Your own voice…"): prompt}
    return create_choice_field(tr("Voice"), binding, translate_titles(VOICES), prompts)


def create_head_field(parent: QWidget, context: AppContext, binding: Binding) -> QComboBox:
    prompt = partial(prompt_for_input, parent, context, (".obj", ".glb", ".gltf"))
    prompts = {tr("Your own head…"): prompt}
    return create_choice_field(tr("Head"), binding, translate_titles(HEADS), prompts)


def create_rate_field(name: str, binding: Binding) -> QComboBox:
    return create_choice_field(name, binding, {rate: f"\u2066{rate:g}×\u2069" for rate in RATES})


def create_background_field(
    parent: QWidget, context: AppContext, binding: Binding, name: str, default_title: str
) -> QComboBox:
    """Return a selector named `name`, in which `default_title` is the text of None."""
    prompts: dict[str, Callable[[], object]] = {
        tr("A colour…"): partial(prompt_for_color, parent),
        tr("A picture…"): partial(prompt_for_input, parent, context, IMAGE_SUFFIXES),
    }
    presets = {None: default_title, **translate_titles(BACKGROUNDS)}
    return create_choice_field(name, binding, presets, prompts)


class OptionsPanel(QWidget):
    """The voice and the head are hidden in a project with speakers, who have their own."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        bind = partial(Binding.to_option, context.session)
        voice = create_voice_field(self, context, bind("voice"))
        head = create_head_field(self, context, bind("head"))
        view = create_choice_field(tr("View"), bind("view"), translate_titles(VIEWS))
        rate = create_rate_field(tr("Rate"), bind("rate"))
        background = create_background_field(
            self, context, bind("background"), tr("Background"), tr("Studio")
        )
        self._speaker_row = _create_field_row({voice: 6, head: 5})
        other_row = _create_field_row({rate: 4, view: 5, background: 6})
        self._rows = create_row((self._speaker_row, 11), (other_row, 15), gap=6)
        self.setLayout(self._rows)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        voice.activated.connect(lambda: self._store_option("voice"))
        head.activated.connect(lambda: self._store_option("head"))
        context.session.observe_changes(self, self._update_visibility)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        is_narrow = self.width() < MIN_SINGLE_ROW_WIDTH
        direction = QBoxLayout.Direction
        self._rows.setDirection(direction.TopToBottom if is_narrow else direction.LeftToRight)

    def _store_option(self, name: str) -> None:
        """Make the selected option `name` that of the other pages and of new projects."""
        value = getattr(self._context.session.project.options, name)
        self._context.settings.setValue(f"studio/{name}", str(value or ""))

    def _update_visibility(self) -> None:
        self._speaker_row.setVisible(not self._context.session.project.speakers)


def _create_field_row(stretch_factors: Mapping[QComboBox, int]) -> QWidget:
    fields = ((create_field(box), stretch) for box, stretch in stretch_factors.items())
    return create_panel(create_row(*fields, gap=6))
