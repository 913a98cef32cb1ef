import multiprocessing

import av
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

import avtts
from avtts.project.model import Project, SceneConfig
from avtts.text import read
from avtts.text.arabic.orthography import strip_diacritics


@pytest.fixture
def studio(driver):
    return driver.open("studio")


def get_listed_words(studio):
    words = studio.word_list.words
    return [words.item(row).text() for row in range(words.count())]


def get_buffered_words(studio):
    return [word.word for item in studio.controller.buffer.utterances for word in item.words]


@pytest.mark.filterwarnings("ignore:left out")
def test_speak_plays_audio_animates_head_and_highlights_words(driver, studio, record_audio):
    driver.replace_text("😀 صباح الخير")
    driver.wait_until(lambda: not studio.viewport.image.isNull())
    highlighted_words, poses = [], []
    studio.controller.changed.connect(
        lambda: highlighted_words.extend(
            x.cursor.selectedText() for x in studio.editor.extraSelections()
        )
    )
    studio.viewport.frame_shown.connect(poses.append)
    with record_audio() as recordings:
        driver.press_keys("Ctrl+Return")
        assert driver.find_widget("Pause")
        driver.wait_until(lambda: not studio.controller.is_playing)
    (utterance,) = studio.controller.buffer.utterances
    energy = utterance.samples @ utterance.samples * 16_000 / utterance.sample_rate
    assert recordings[0] @ recordings[0] == pytest.approx(energy, rel=0.2)
    assert not studio.editor.extraSelections()

    driver.click_widget("Loop")  # a busy machine may drop every frame of one pass
    driver.press_keys("Ctrl+Return")
    driver.wait_until(lambda: len(poses) > 1 and np.ptp([pose["jaw"] for pose in poses]) > 1)
    driver.wait_until(lambda: set(highlighted_words) == {"صباح", "الخير"})


def test_transport_seeks_pauses_stops_and_keeps_word_on_rate_change(driver, studio):
    controller = studio.controller
    driver.wait_until(
        lambda: controller.buffer.is_complete and driver.find_widget("Position").maximum() > 5000
    )
    driver.find_widget("Position").setFocus()
    driver.press_keys(*["PgUp"] * 3)
    assert (controller.player.position, controller.is_playing) == (3, False)
    word = controller.playback_position.word.word.text
    driver.select_option("Rate", "0.5")
    driver.wait_until(lambda: controller.playback_position)
    assert controller.playback_position.word.word.text == word
    assert controller.player.position > 4
    driver.press_keys("Ctrl+Return")
    assert controller.is_playing
    driver.press_keys("Ctrl+Return")
    assert controller.is_active
    driver.press_keys("Esc")
    assert (controller.player.position, controller.playback_position) == (0, None)


def test_the_head_idles_and_turns_by_mouse_and_key(driver, studio):
    poses = []
    studio.viewport.frame_shown.connect(poses.append)
    driver.wait_until(lambda: len(poses) > 3)
    assert poses[-1] != poses[-2]
    QTest.mousePress(studio.viewport, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    QTest.mouseMove(studio.viewport, QPoint(200, 100))
    QTest.mouseRelease(studio.viewport, Qt.MouseButton.LeftButton, pos=QPoint(200, 100))
    assert studio.viewport.yaw_degrees > 20
    studio.viewport.setFocus()
    driver.press_keys("Home", "Left")
    assert studio.viewport.yaw_degrees == -7.5
    driver.select_option("Background", "Green")
    driver.wait_until(lambda: studio.viewport.image.pixelColor(5, 5).name() == "#00b140")


def test_an_emotion_marks_a_selection_and_undo_removes_it(driver, studio):
    driver.replace_text("جاء الولد الصغير مسرعا")
    driver.click_widget("Sadness")
    cursor = studio.editor.textCursor()
    cursor.setPosition(6)
    cursor.setPosition(13, QTextCursor.MoveMode.KeepAnchor)
    studio.editor.setTextCursor(cursor)
    driver.find_widget("Strength").setValue(50)
    driver.find_widget("Mark selection").menu().actions()[1].trigger()
    text = studio.editor.toPlainText()
    assert text == "جاء [فرح:0.5] الولد الصغير [حزن:0.5] مسرعا"
    (sentence,) = read(text, emotion=studio.emotion_picker.emotion)
    emotions = [word.style.emotion.name for word in sentence.words]
    assert emotions == ["sadness", "joy", "joy", "sadness"]
    driver.press_keys("Ctrl+Z")
    assert studio.editor.toPlainText() == "جاء الولد الصغير مسرعا"


def test_corrected_word_is_played_and_saved_to_lexicon(driver, studio, record_audio):
    driver.replace_text("زرت عمان")
    driver.wait_until(lambda: len(get_listed_words(studio)) == 2)
    studio.word_list.words.setFocus()
    studio.word_list.words.setCurrentRow(1)
    driver.press_keys("Return")
    driver.replace_text("عَمَان")
    driver.active_window.line_edit.setCursorPosition(2)
    with record_audio() as recordings:
        driver.click_widget("Kasra")
        driver.wait_until(lambda: not driver.active_window.controller.is_playing)
    assert recordings[0].max() > 0.05
    driver.click_widget("Keep for all projects")
    driver.wait_until(lambda: get_listed_words(studio)[1].startswith("عِمَان"))
    assert studio.editor.toPlainText() == "زرت عمان"
    assert avtts.diacritize("في عمان").split()[1].startswith("عِمَان")

    driver.active_window  # noqa: B018
    studio.word_list.words.setFocus()
    studio.word_list.words.setCurrentRow(0)
    driver.press_keys("Return")
    driver.replace_text("زُرْتِ")
    driver.press_keys("Return")
    assert studio.editor.toPlainText() == "زُرْتِ عمان"


def test_an_edited_emotion_file_shows_without_a_restart(driver, studio, data_directory):
    (data_directory / "emotions.yaml").write_text("pride:\n  face: {muscles: {mentalis: 0.8}}\n")
    driver.wait_until(lambda: "read again" in driver.notification_text)
    poses = [{}]
    studio.viewport.frame_shown.connect(poses.append)
    driver.click_widget("pride")
    driver.wait_until(lambda: poses[-1].get("emotion.mentalis") == pytest.approx(0.8))
    (data_directory / "emotions.yaml").write_text("pride: [")
    driver.wait_until(lambda: "not valid YAML" in driver.notification_text)
    (data_directory / "emotions.yaml").write_text("pride:\n  face: {muscles: {mentalis: 0.3}}\n")
    driver.wait_until(lambda: poses[-1].get("emotion.mentalis") == pytest.approx(0.3))


def test_an_opened_file_replaces_the_text_until_undo(driver, studio, tmp_path):
    driver.replace_text("نصي")
    (tmp_path / "خبر.txt").write_bytes("خبر عاجل\r\nسطر".encode("cp1256"))
    driver.schedule_file_selection(tmp_path / "خبر.txt")
    driver.press_keys("Ctrl+O")
    driver.wait_until(lambda: studio.editor.toPlainText() == "خبر عاجل\nسطر")
    driver.press_keys("Ctrl+Z")
    assert studio.editor.toPlainText() == "نصي"


def test_export_asks_before_replacing_file_whose_suffix_it_added(driver, studio, tmp_path):
    (existing := tmp_path / "lesson.mp4").write_text("a recording")
    driver.press_keys("Ctrl+E")
    assert driver.find_widget("Format").currentData() == ".mp4"
    driver.schedule_file_selection(tmp_path / "lesson")
    questions = []

    def decline():
        if question := driver.active_window.accessibleDescription():
            questions.append(question)
            driver.click_widget("Keep it")
        else:
            QTimer.singleShot(20, decline)

    QTimer.singleShot(20, decline)
    driver.press_keys("Return")
    assert "lesson.mp4" in questions[0]
    assert (existing.read_text(), driver.window.context.exporter.path) == ("a recording", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("  ", "some Arabic text first"), ("؟!", "nothing to say"), ("[فرح:9] نعم", "from 0 to 1")],
)
def test_invalid_text_is_reported_only_on_speak(driver, studio, text, cause):
    driver.replace_text(text)
    driver.wait_until(lambda: not get_listed_words(studio) and not get_buffered_words(studio))
    assert not driver.notification_text
    driver.press_keys("Ctrl+Return")
    driver.wait_until(lambda: cause in driver.notification_text)
    assert driver.find_widget("Speak")
    driver.replace_text("نعم")
    driver.press_keys("Ctrl+Return")
    assert not driver.notification_text


def test_export_writes_a_video(driver, studio, tmp_path):
    driver.replace_text("نعم")
    driver.press_keys("Ctrl+E")
    driver.select_option("Size", "640x360")
    driver.schedule_file_selection(tmp_path / "فيلم")
    driver.press_keys("Return")
    assert driver.find_widget("Cancel the export")
    driver.wait_until(lambda: "Saved" in driver.notification_text)
    with av.open(tmp_path / "فيلم.mp4") as video:
        assert (video.streams.video[0].codec_context.width, len(video.streams.audio)) == (640, 1)


def test_a_cancelled_export_leaves_nothing(driver, studio, tmp_path):
    (directory := tmp_path / "out").mkdir()
    project = Project(scenes=(SceneConfig(text="نعم. " * 5000),))
    driver.window.context.exporter.start(project, directory / "a.wav")
    driver.wait_until(lambda: any(directory.iterdir()))
    driver.click_widget("Cancel the export")
    assert "cancelled" in driver.notification_text
    driver.wait_until(lambda: not multiprocessing.active_children())
    assert not any(directory.iterdir())


def test_transparent_background_excludes_mp4(driver, studio):
    driver.select_option("Background", "Transparent")
    driver.press_keys("Ctrl+E")
    assert driver.find_widget("Format").currentData() == ".webm"


def test_a_long_number_is_listed_word_by_word_and_corrected_whole(driver, studio):
    driver.replace_text("123456")
    driver.wait_until(
        lambda: (
            list(map(strip_diacritics, get_listed_words(studio)))
            == avtts.normalize("123456").split()
        )
    )
    studio.word_list.words.setFocus()
    studio.word_list.words.setCurrentRow(2)
    driver.press_keys("Return")
    assert driver.active_window.line_edit.text() == " ".join(get_listed_words(studio))
