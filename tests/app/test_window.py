import re
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QFontInfo
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSlider, QWidget

import avtts.app
from avtts.app.i18n import set_language, translate_error
from avtts.app.main_window import MIN_WINDOW_SIZE
from avtts.app.pages import PAGES
from avtts.app.studio.options_panel import VIEWS, VOICES
from avtts.app.theme import COLORS, get_color
from avtts.practice.exercise import AudioCondition, generate_question
from avtts.practice.items import Level, save_custom_list
from avtts.practice.progress_store import ProgressStore
from avtts.render import settings as render_settings
from avtts.voices import VOICE_NAMES


def test_common_errors_are_translated_to_arabic(driver, tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(9))
    actions = [
        lambda: avtts.speak("؟"),
        lambda: avtts.speak("[فرح:9] نعم"),
        lambda: avtts.speak("نعم", head="gone.obj"),
        lambda: avtts.speak("نعم").save(tmp_path / "gone" / "a.wav"),
        lambda: avtts.speak(tmp_path / "gone.txt"),
        lambda: avtts.speak(tmp_path / "a.bin"),
        lambda: avtts.text.remember("عمان", "abc"),
        lambda: save_custom_list("موز\n!"),
        lambda: ProgressStore(tmp_path).list_learners(),
        lambda: avtts.speak("نعم", voice="gone.npz"),
        lambda: generate_question(Level.CUSTOM, AudioCondition.SILENT, [], [], Random()),
    ]
    set_language("ar")
    for action in actions:
        with pytest.raises(avtts.AvttsError) as raised:
            action()
        assert re.search("[ء-ي].*؛", translate_error(raised.value)), raised.value
    assert "a new fault" in translate_error("a new fault")


def test_the_studio_offers_every_voice_and_view():
    assert VOICES.keys() == {None, *VOICE_NAMES}
    assert tuple(VIEWS) == render_settings.VIEWS


def test_theme_text_has_sufficient_contrast():
    def compute_luminance(name):
        channels = zip(get_color(name).getRgbF(), (0.2126, 0.7152, 0.0722), strict=False)
        return 0.05 + sum(weight * ((x + 0.055) / 1.055) ** 2.4 for x, weight in channels)

    pairs = [
        (foreground, background)
        for foreground in ("text", "muted")
        for background in ("window", "card", "raised")
    ]
    pairs += [("faint", "card"), ("text", "selection"), ("accent_dark", "on_accent")]
    for light, dark in pairs:
        assert compute_luminance(light) / compute_luminance(dark) >= 4.5, (
            COLORS[light],
            COLORS[dark],
        )


@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_page_fits_the_smallest_window_and_works_by_keyboard(driver, language):
    driver.open(language=language)
    for number, name in enumerate(PAGES, start=1):
        driver.press_keys(f"Ctrl+{number}")
        assert driver.window.context.settings.get_text("page") == name
        needed = driver.window.centralWidget().minimumSizeHint()
        assert needed.boundedTo(MIN_WINDOW_SIZE) == needed, name

        reached = set()
        for _ in range(40):
            driver.press_keys("Tab")
            reached.add(driver.window.focusWidget())
        for control in reached:
            accessible_name = QAccessible.queryAccessibleInterface(control).text(
                QAccessible.Text.Name
            )
            assert accessible_name, (name, control)
        # Of a group of buttons, Tab reaches one, and the arrow keys reach the rest.
        groups = {item.group() for item in reached if isinstance(item, QAbstractButton)} - {None}
        reached |= {item for group in groups for item in group.buttons()}
        for control in driver.window.page.findChildren(QWidget):
            is_control = isinstance(control, QAbstractButton | QComboBox | QSlider)
            if is_control and control.isVisible() and control.isEnabled():
                assert control in reached, (name, control, control.accessibleName())


def test_language_switch_mirrors_window_and_keeps_text(driver):
    driver.open("studio")
    driver.replace_text("نص جديد")
    driver.click_widget("Anger")
    assert (
        driver.find_widget("Practice")
        .mapTo(driver.window, driver.find_widget("Practice").pos())
        .x()
        < 100
    )
    driver.press_keys("Ctrl+L")
    tab = driver.wait_until(
        lambda: driver.window.centralWidget().isVisible() and driver.find_widget("التدريب")
    )
    assert driver.window.layoutDirection() == Qt.LayoutDirection.RightToLeft
    driver.wait_until(lambda: tab.mapTo(driver.window, tab.rect().center()).x() > 850)
    editor = driver.window.page.editor
    assert QFontInfo(editor.font()).family() == "Noto Naskh Arabic"
    assert (editor.toPlainText(), driver.find_widget("غضب").isChecked()) == ("نص جديد", True)
    driver.press_keys("Ctrl+Z", "Ctrl+Z")
    assert editor.toPlainText() != "نص جديد"
    assert driver.find_widget("محايد").isChecked()


def test_text_and_settings_persist_across_restart(driver):
    driver.open("studio")
    driver.select_option("View", "Side")
    driver.select_option("Head", "Woman")
    driver.click_widget("Fear")
    driver.find_widget("Text to speak").setFocus()
    driver.replace_text("سطر\nوآخر")
    driver.close()
    studio = driver.open()
    assert studio.editor.toPlainText() == "سطر\nوآخر"
    assert (
        studio.session.project.options.view,
        studio.context.speaker.head,
        studio.emotion_picker.emotion.name,
    ) == (
        "side",
        "female",
        "fear",
    )


def test_invalid_settings_fall_back_to_defaults(driver):
    invalid_settings = {"studio_rate": "fast", "studio_strength": "900", "studio_emotion": "gone"}
    studio = driver.open("nowhere", geometry="x", studio_head="gone.obj", **invalid_settings)
    assert (studio.session.project.options.rate, str(studio.emotion_picker.emotion)) == (
        1,
        "neutral",
    )
    driver.wait_until(lambda: "gone.obj" in studio.viewport.error_text)
    driver.select_option("Head", "Man")
    driver.wait_until(lambda: not studio.viewport.image.isNull())
