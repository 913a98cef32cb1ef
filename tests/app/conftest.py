"""The real window, on a real X server and sound server, driven by keys and clicks."""

import sys
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QMenu,
    QPushButton,
    QWidget,
)

from avtts.app.context import AppContext
from avtts.app.main_window import DEFAULT_WINDOW_SIZE, MIN_WINDOW_SIZE, MainWindow
from avtts.app.theme import apply_theme


class AppDriver:
    """Drives the app, finding controls by their accessible names."""

    def __init__(self):
        self.window = None

    def open(self, page=None, **settings):
        context = AppContext()
        for key, value in ({"page": page} if page else {}).items() | settings.items():
            context.settings.setValue(key.replace("_", "/"), value)
        self.window = MainWindow(context)
        self.window.resize(MIN_WINDOW_SIZE)
        self.window.show()
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        return self.window.page

    def close(self):
        if self.window:
            self.window.force_close()
            self.window.deleteLater()
            self.window.context.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    @property
    def active_window(self):
        """No window manager is there to give a dialog the focus, or to take it back."""
        front = QApplication.activeModalWidget() or self.window
        if QApplication.activeWindow() is not front:
            front.activateWindow()
            self.wait_until(lambda: QApplication.activeWindow() is front)
        return front

    @property
    def notification_text(self):
        notice = self.window.notification_bar
        return notice.message.text() if notice.isVisible() else ""

    def wait_until(self, is_done, timeout=60):
        deadline = time.monotonic() + timeout
        while not (result := is_done()):
            assert time.monotonic() < deadline, (
                f"timed out; the notification is {self.notification_text!r}"
            )
            loop = QEventLoop()
            QTimer.singleShot(10, loop.quit)
            loop.exec()
        return result

    def find_widget(self, name):
        (found,) = (
            item
            for item in self.active_window.findChildren(QWidget)
            if item.accessibleName() == name and item.isVisible()
        )
        return found

    def press_keys(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = self.active_window.focusWidget() or self.active_window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def click_widget(self, name):
        QTest.mouseClick(self.find_widget(name), Qt.MouseButton.LeftButton)

    def select_option(self, name, option):
        box = self.find_widget(name)
        assert isinstance(box, QComboBox)
        box.setCurrentIndex(row := box.findText(option, Qt.MatchFlag.MatchContains))
        assert row >= 0
        box.activated.emit(row)

    def enlarge_window(self):
        """Give the window its default size, which exceeds the test screen."""
        self.window.resize(DEFAULT_WINDOW_SIZE)
        QApplication.processEvents()

    def replace_text(self, text):
        """Replace the text of the focused editor by pasting `text`."""
        QApplication.clipboard().setText(text)
        self.press_keys("Ctrl+A", "Ctrl+V")

    def drop_files(self, paths, widget, position=None):
        """Drop `paths` on the middle of `widget`, or at `position` in it."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        point = widget.mapTo(self.window, position or widget.rect().center())
        state = (
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        # The native window finds the target widget, as it does for a drag from another program.
        for event in (QDragEnterEvent(QPointF(point), *state), QDropEvent(QPointF(point), *state)):
            QApplication.sendEvent(self.window.windowHandle(), event)

    def type_text(self, text):
        for character in text:
            QTest.sendKeyEvent(
                QTest.KeyAction.Click,
                self.active_window.focusWidget(),
                Qt.Key.Key_unknown,
                character,
                Qt.KeyboardModifier.NoModifier,
            )

    def select_menu_item(self, button_name, title):
        menu = self.find_widget(button_name).menu()
        menu.aboutToShow.emit()
        actions = [x for item in (menu, *menu.findChildren(QMenu)) for x in item.actions()]
        next(action for action in actions if title in action.text()).trigger()

    def schedule_answers(self, *answers):
        """Answer the next dialogs in order: with a button's name, or with a path to select.

        Returns a list that receives the question of each dialog.
        """
        questions, pending = [], list(answers)

        def answer_dialog():
            dialog = QApplication.activeModalWidget()
            if isinstance(pending[0], Path) and isinstance(dialog, QFileDialog):
                dialog.findChild(QWidget, "fileNameEdit").setText(str(pending.pop(0)))
                QTimer.singleShot(0, dialog.accept)
            elif dialog and (
                buttons := [
                    item for item in dialog.findChildren(QPushButton) if item.text() == pending[0]
                ]
            ):
                questions.append(dialog.accessibleDescription())
                pending.pop(0)
                QTimer.singleShot(0, buttons[0].click)
            if pending:
                QTimer.singleShot(20, self.window, answer_dialog)

        QTimer.singleShot(0, self.window, answer_dialog)
        return questions

    def schedule_dialog_action(self, act):
        """Call `act` in the modal dialog that the next action opens."""
        QTimer.singleShot(
            0, lambda: (self.wait_until(lambda: isinstance(self.active_window, QDialog)), act())
        )

    def schedule_file_selection(self, path):
        def select_file():
            dialog = self.wait_until(
                lambda: isinstance(self.active_window, QFileDialog) and self.active_window
            )
            dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
            dialog.accept()

        self.schedule_dialog_action(select_file)


@pytest.fixture(scope="session")
def application(x_display):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", x_display["DISPLAY"])
        patch.setenv("QT_QPA_PLATFORM", "xcb")
        application = QApplication(["avtts"])
    application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application.setQuitOnLastWindowClosed(False)
    apply_theme(application)
    yield application
    application.shutdown()


@pytest.fixture
def driver(application, record_audio, data_directory, monkeypatch):
    """Qt does not propagate exceptions from slots, so they are collected and raised here."""
    raised = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: raised.append(error))
    monkeypatch.setattr("avtts.app.main_window.get_system_language", lambda: "en")
    driver = AppDriver()
    yield driver
    driver.close()
    if raised:
        raise raised[0]
