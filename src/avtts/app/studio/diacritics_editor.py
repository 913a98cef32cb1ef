"""The dialog that corrects a word's diacritics, in the text, the project or the user's lexicon."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

import avtts.text
from avtts import AvttsError
from avtts.app.context import AppContext
from avtts.app.editing.edits import set_reading
from avtts.app.i18n import mark_translatable, tr, translate_error
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.widgets.dialogs import Dialog
from avtts.app.widgets.factories import announce_message, create_button, create_label, create_row
from avtts.app.widgets.text_editor import TextEditor
from avtts.text.arabic import orthography as script

DIACRITIC_TITLES = {
    script.FATHA: mark_translatable("Fatha"),
    script.DAMMA: mark_translatable("Damma"),
    script.KASRA: mark_translatable("Kasra"),
    script.SUKUN: mark_translatable("Sukun"),
    script.SHADDA: mark_translatable("Shadda"),
    script.FATHATAN: mark_translatable("Fathatan"),
    script.DAMMATAN: mark_translatable("Dammatan"),
    script.KASRATAN: mark_translatable("Kasratan"),
}


class WordSpelling(NamedTuple):
    written: str
    diacritized: str
    span: tuple[int, int]


class DiacriticsDialog(Dialog):
    def __init__(
        self, parent: QWidget, context: AppContext, editor: TextEditor, spelling: WordSpelling
    ) -> None:
        super().__init__(parent, tr("Correct a word"))
        self._context, self._editor, self._spelling = context, editor, spelling
        self.controller = PlaybackController(self, context)
        self.finished.connect(self.controller.suspend)
        self.line_edit = QLineEdit(spelling.diacritized, alignment=Qt.AlignmentFlag.AlignCenter)
        self.line_edit.setProperty("kind", "arabic")
        self.line_edit.setAccessibleName(tr("The word with its vowels"))
        diacritic_buttons = []
        for diacritic, name in DIACRITIC_TITLES.items():
            diacritic_buttons.append(
                create_button(
                    f"ـ{diacritic}ـ", partial(self._insert_diacritic, diacritic), kind="mark"
                )
            )
            diacritic_buttons[-1].setAccessibleName(tr(name))
            diacritic_buttons[-1].setToolTip(tr(name))
        self._hint = create_label(
            tr("Put the caret after a letter, then choose its mark."), "hint", wrap=True
        )
        play_button = create_button(tr("Hear it"), self._play_word, icon="sound", key="Ctrl+Return")
        lexicon_button = create_button(tr("Keep for all projects"), self._save_to_lexicon)
        project_button = create_button(tr("Keep in this project"), self._save_to_project)
        apply_button = create_button(tr("Use here"), self._apply_to_text, kind="primary")
        apply_button.setEnabled(bool(editor.text.strip()))  # otherwise it is a bullet point's word
        self.set_contents(
            create_row((self.line_edit, 1), play_button),
            create_row(*diacritic_buttons, gap=4),
            self._hint,
            actions=[lexicon_button, project_button, apply_button],
        )

    def _insert_diacritic(self, diacritic: str) -> None:
        """Set `diacritic` as the vowel of the letter before the caret, or toggle its shadda."""
        text = self.line_edit.text()
        letters = list(script.word_to_letters(text))
        if not letters:
            return
        index = max(len(script.word_to_letters(text[: self.line_edit.cursorPosition()])) - 1, 0)
        if diacritic == script.SHADDA:
            letters[index] = letters[index]._replace(shadda=not letters[index].shadda)
        else:
            letters[index] = letters[index]._replace(
                vowel="" if letters[index].vowel == diacritic else diacritic
            )
        self.line_edit.selectAll()
        self.line_edit.insert(script.letters_to_word(letters))
        self.line_edit.setCursorPosition(len(script.letters_to_word(letters[: index + 1])))
        self.line_edit.setFocus()
        self._play_word()

    def _play_word(self) -> None:
        if self.line_edit.text().strip():
            self.controller.load(self._context.speaker.synthesize_text(self.line_edit.text()))
            self.controller.play()

    def _apply_to_text(self) -> None:
        if self.line_edit.text().strip():
            self._editor.replace(self._spelling.span, self.line_edit.text().strip())
            self.accept()

    def _save_to_project(self) -> None:
        def store_reading(word: str, reading: str) -> None:
            avtts.text.diacritize(word, lexicon={word: reading})  # raises for an invalid entry
            session.apply_edit(set_reading(session.project, word, reading))

        session = self._context.session
        self._save_reading(store_reading)

    def _save_to_lexicon(self) -> None:
        def store_reading(word: str, reading: str) -> None:
            avtts.text.remember(word, reading)
            session.apply_edit(set_reading(session.project, word, None))  # it would take precedence
            self._context.show_message(tr("Kept in your lexicon: {word}", word=reading))

        session = self._context.session
        self._save_reading(store_reading)

    def _save_reading(self, store_reading: Callable[[str, str], None]) -> None:
        """Pass the undiacritized word and its corrected reading to `store_reading`, and close."""
        written, old, _ = self._spelling
        try:
            store_reading(
                script.strip_diacritics(written),
                _strip_unchanged_case_ending(self.line_edit.text().strip(), old),
            )
        except AvttsError as error:
            self._hint.setText(translate_error(error))
            announce_message(self, translate_error(error))
            return
        if written == script.strip_diacritics(written) or not self._editor.text.strip():
            self.accept()
        else:  # diacritics in the text override the lexicon
            self._apply_to_text()


def _strip_unchanged_case_ending(corrected: str, old: str) -> str:
    """Return `corrected` without its last vowel if that is unchanged, since it is a case ending."""
    letters = script.word_to_letters(corrected)
    if len(letters) < 2 or letters[-1].vowel != script.word_to_letters(old)[-1].vowel:
        return corrected
    return script.letters_to_word((*letters[:-1], letters[-1]._replace(vowel="")))
