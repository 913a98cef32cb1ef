"""The buttons that start a speaker's turn in the text, and that declare a dialogue's speakers."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from avtts.app.editing.speaker_edits import add_named_speakers
from avtts.app.i18n import tr
from avtts.app.project_session import ProjectSession
from avtts.app.studio.scene_editor import SceneEditor
from avtts.app.widgets.factories import create_button
from avtts.project.validation import MAX_SPEAKER_COUNT, find_undeclared_dialogue


def create_turn_button(session: ProjectSession, editor: SceneEditor) -> QPushButton:
    """Return a button with a menu of the speakers. It is hidden unless there are several."""
    button = create_button(tr("Start a turn"), None, icon="person", kind="menu", key="Ctrl+T")
    button.setMenu(menu := QMenu(button))
    button.setParent(editor)  # a widget without a parent would be shown as a window

    def list_speakers() -> None:
        menu.clear()
        for name in session.project.speakers:
            menu.addAction(name.replace("&", "&&"), partial(editor.start_turn, name))

    menu.aboutToShow.connect(list_speakers)
    session.observe_changes(button, lambda: button.setVisible(len(session.project.speakers) > 1))
    return button


def create_dialogue_button(session: ProjectSession, editor: SceneEditor) -> QPushButton:
    """Return a button that is visible while a project without speakers contains a dialogue."""

    def add_speakers() -> None:
        if dialogue := find_undeclared_dialogue(session.project):
            names = dialogue.names[:MAX_SPEAKER_COUNT]
            session.apply_edit(add_named_speakers(session.project, names))
        editor.setFocus()

    button = create_button(tr("Add the names as speakers"), add_speakers, icon="person")
    button.setParent(editor)
    session.observe_changes(
        button,
        lambda: button.setVisible(find_undeclared_dialogue(session.project) is not None),
        is_debounced=True,
    )
    return button
