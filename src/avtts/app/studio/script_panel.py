"""The Studio's Script tab: the text, its speakers' buttons, its words and its emotion."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from avtts.app.project_session import ProjectSession
from avtts.app.studio.emotion_picker import EmotionPicker
from avtts.app.studio.scene_editor import SceneEditor
from avtts.app.studio.turn_button import create_dialogue_button, create_turn_button
from avtts.app.studio.word_list import WordList
from avtts.app.widgets.factories import create_column

#: In pixels. A lower panel limits the height of the emotion picker, to leave room for the text.
MIN_FULL_HEIGHT = 560


class ScriptPanel(QWidget):
    def __init__(
        self,
        session: ProjectSession,
        editor: SceneEditor,
        word_list: WordList,
        emotion_picker: EmotionPicker,
    ) -> None:
        super().__init__()
        self._emotion_picker = emotion_picker
        buttons = (create_turn_button(session, editor), create_dialogue_button(session, editor))
        self.setLayout(create_column((editor, 5), *buttons, (word_list, 3), emotion_picker))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._emotion_picker.set_height_limited(is_limited=self.height() < MIN_FULL_HEIGHT)
