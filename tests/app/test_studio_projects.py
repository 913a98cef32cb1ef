"""Editing, saving and exporting projects in the real window."""

import json
import shutil

import av
import numpy as np
import pytest
from PIL import Image, ImageQt
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)

import avtts
from avtts.app.editing.document import Document
from avtts.app.editing.templates import TEMPLATE_DIRECTORY
from avtts.app.main_window import MIN_WINDOW_SIZE
from avtts.app.studio import project_form, scene_form, toolbar
from avtts.app.studio.form import Form
from avtts.graphics.theme import THEMES
from avtts.media import libreoffice
from avtts.project import model
from avtts.project.model import MediaReference, Project, SceneConfig
from avtts.project.reader import read_project
from tests.presentations import get_slide_number, write_pdf, write_pptx


@pytest.fixture
def studio(driver, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return driver.open("studio")


@pytest.fixture
def picture(tmp_path):
    Image.radial_gradient("L").resize((400, 300)).save(path := tmp_path / "خريطة.png")
    return path


def open_project(driver, path, content):
    path.write_text(content, "utf-8")
    driver.schedule_answers(path)
    driver.press_keys("Ctrl+O")
    assert driver.window.page.session.document.file.path == path, driver.notification_text


def list_texts(studio):
    return [scene.text for scene in studio.session.project.scenes]


def fill_field(driver, name, text):
    driver.find_widget(name).setFocus()
    driver.replace_text(text)


def get_preview(studio):
    return ImageQt.fromqimage(studio.viewport.image).convert("RGB")


def test_the_forms_offer_every_choice():
    assert tuple(scene_form.LAYOUT_TITLES) == (None, *model.LAYOUT_NAMES)
    assert tuple(scene_form.TRANSITION_TITLES) == model.TRANSITIONS
    assert tuple(scene_form.FIT_TITLES) == model.MEDIA_FITS
    assert project_form.THEME_TITLES.keys() == THEMES.keys()
    assert toolbar.TEMPLATE_TITLES.keys() == {path.stem for path in TEMPLATE_DIRECTORY.iterdir()}


def test_scenes_are_added_reordered_and_deleted_by_keyboard_and_undone(driver, studio):
    assert not studio.scene_list.isVisible()
    driver.replace_text("أولا")
    driver.press_keys("Ctrl+Shift+N")
    driver.type_text("ثانيا")
    driver.press_keys("Ctrl+Shift+D")
    driver.type_text("!!")
    driver.press_keys("Ctrl+Shift+PgUp", "Ctrl+Shift+PgUp")
    assert list_texts(studio) == ["ثانيا!!", "أولا", "ثانيا"]
    driver.find_widget("Scenes").setFocus()
    driver.press_keys("Down", "Del")
    assert (list_texts(studio), studio.editor.text) == (["ثانيا!!", "ثانيا"], "ثانيا")
    studio.scene_list.view.model().moveRow(QModelIndex(), 0, QModelIndex(), 2)  # as a drag does
    assert list_texts(studio) == ["ثانيا", "ثانيا!!"]
    studio.editor.setFocus()
    driver.press_keys(*["Ctrl+Z"] * 8)
    assert (list_texts(studio), studio.scene_list.isVisible()) == (["أولا"], False)
    driver.press_keys("Ctrl+Y", "Ctrl+Shift+Z")
    assert (list_texts(studio), studio.editor.text) == (["أولا", "ثانيا"], "ثانيا")


def test_producer_edits_a_bulletin_saves_it_and_exports_it(driver, studio, picture, tmp_path):
    driver.enlarge_window()
    driver.select_menu_item("File", "New news bulletin")
    assert driver.find_widget("News").isChecked()
    for _ in range(3):
        driver.click_widget("Delete the scene")
    fill_field(driver, "Text to speak", "ليلى: زرت عمان.")
    driver.drop_files([picture], studio.viewport)
    driver.wait_until(lambda: studio.session.document.scene.media)
    studio.tabs.setCurrentIndex(1)
    fill_field(driver, "Headline", "خبر عاجل")
    driver.select_option("Fit", "crop")
    studio.tabs.setCurrentIndex(2)
    fill_field(driver, "Name", "هدى")
    driver.press_keys("Tab")
    driver.replace_text("مراسلة")
    studio.tabs.setCurrentIndex(3)
    fill_field(driver, "Ticker", "أول\n\nثان")
    driver.schedule_answers(picture)
    driver.click_widget("Logo")
    driver.select_option("Loudness", "broadcast")
    studio.tabs.setCurrentIndex(0)
    driver.wait_until(lambda: studio.word_list.words.count() == 2)
    driver.wait_until(lambda: "هدى" in studio.transport_bar.loaded_project.speakers)

    def open_correction():
        """The list ignores a click while it still has the words of the text before the rename."""
        studio.word_list.words.itemActivated.emit(studio.word_list.words.item(1))
        return QApplication.activeModalWidget()

    driver.wait_until(open_correction)
    driver.replace_text("عُمَان")
    driver.click_widget("Keep in this project")
    driver.wait_until(lambda: studio.word_list.words.item(1).text().startswith("عُمَان"))
    assert not avtts.text.lexicon_path().exists()

    (directory := tmp_path / "news").mkdir()
    driver.schedule_answers(directory / "نشرة 1.5")
    driver.press_keys("Ctrl+S")
    assert "copy of its media" in driver.notification_text
    assert not studio.session.document.is_modified
    project = read_project(directory / "نشرة 1.5.yaml")
    copy = directory / "media" / picture.name
    assert project == studio.session.project
    assert project.scenes[0] == SceneConfig(
        text="هدى: زرت عمان.", headline="خبر عاجل", media=MediaReference(copy), fit="cover"
    )
    assert (project.logo, project.ticker, project.loudness) == (copy, ("أول", "ثان"), -23)
    assert (project.speakers["هدى"].title, project.lexicon) == ("مراسلة", {"عمان": "عُمَان"})

    driver.press_keys("Ctrl+E")
    driver.select_option("Format", "JSON")
    driver.schedule_answers(directory / "news.json")
    driver.press_keys("Return")
    driver.wait_until(lambda: "news.json" in driver.notification_text)
    timeline = json.loads((directory / "news.json").read_bytes())
    assert len(timeline["scenes"]) == 2
    assert timeline["words"][0]["speaker"] == "هدى"


def test_preview_is_the_exported_frame(driver, studio, picture, tmp_path):
    content = f"""
size: 320x240
fps: 10
captions: true
background: {picture.name}
ticker: [خبر عاجل]
speakers: {{ليلى: {{head: female, title: مذيعة}}}}
scenes:
  - {{title: نشرة, duration: 0.3}}
  - {{text: مساء الخير, headline: أمطار, media: {picture.name}, transition: fade}}
"""
    open_project(driver, path := tmp_path / "a.yaml", content)
    driver.window.resize(1280, 720)
    avtts.speak(path).save(tmp_path / "%d.png")
    frames = sorted(tmp_path.glob("[0-9]*.png"), key=lambda frame: int(frame.stem))
    driver.wait_until(
        lambda: studio.controller.buffer.duration > 1.3 and not studio.viewport.image.isNull()
    )

    def get_error(index):
        preview, exported = get_preview(studio), Image.open(frames[index]).convert("RGB")
        is_comparable = preview.size == exported.size
        return np.abs(np.subtract(preview, exported, dtype=int)).mean() if is_comparable else 255

    for index in (5, 12):  # during the cross-fade, and during a word
        studio.controller.seek(index / 10)
        driver.wait_until(lambda index=index: get_error(index) < 0.05, timeout=30)
        assert min(get_error(index - 1), get_error(index + 1)) > 0.2
    assert studio.session.scene_index == 1


def test_playback_follows_the_scenes_and_returns_to_the_first(driver, studio):
    scenes = (
        SceneConfig(text="قبل"),
        SceneConfig(text="نعم"),
        SceneConfig(),
        SceneConfig(text="لا أبدا"),
    )
    studio.session.set_document(Document(Project(scenes=scenes), scene_index=1))
    highlights = {}
    studio.controller.changed.connect(
        lambda: highlights.update(
            (x.cursor.selectedText(), studio.session.scene_index)
            for x in studio.editor.extraSelections()
        )
    )
    driver.press_keys("Ctrl+Return")
    driver.wait_until(lambda: not studio.controller.is_playing)
    assert (highlights["نعم"], highlights["أبدا"], "قبل" in highlights) == (1, 3, False)
    assert (studio.session.scene_index, studio.session.document.can_undo) == (1, False)
    driver.press_keys("Ctrl+E")
    assert "scene 3: the scene is empty" in driver.notification_text
    assert studio.session.scene_index == 2


def test_teacher_opens_a_presentation_and_exports_it(driver, studio, tmp_path):
    path = write_pptx(tmp_path / "درس.pptx", ["أهلا", "", "شكرا"], hidden={2})
    driver.drop_files([path], studio.editor)
    driver.wait_until(lambda: list_texts(studio) == ["أهلا", "شكرا"])
    driver.press_keys("Ctrl+PgDown")
    driver.wait_until(
        lambda: not studio.viewport.image.isNull() and get_slide_number(get_preview(studio)) == 3
    )
    driver.press_keys("Ctrl+E")
    driver.select_option("Size", "640x360")
    driver.schedule_answers(tmp_path / "lesson.mp4")
    driver.press_keys("Return")
    driver.wait_until(lambda: "Saved" in driver.notification_text)
    with av.open(tmp_path / "lesson.mp4") as video:
        first, *_, last = (get_slide_number(frame.to_image()) for frame in video.decode(video=0))
    assert (first, last) == (1, 3)


def test_presentation_without_notes_or_libreoffice_uses_its_pdf(
    driver, studio, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(libreoffice, "_list_install_directories", list)
    slides = write_pdf(tmp_path / "deck.pdf", [1, 2])
    path = write_pptx(tmp_path / "deck.pptx", [None, None])
    questions = driver.schedule_answers(path, "Choose its PDF…", slides)
    driver.press_keys("Ctrl+O")
    assert "LibreOffice" in questions[0]
    media = [scene.media for scene in studio.session.project.scenes]
    assert media == [MediaReference(slides, 1), MediaReference(slides, 2)]


def test_dropped_pdf_makes_a_scene_per_page_with_lazy_thumbnails(driver, studio, picture, tmp_path):
    driver.drop_files([write_pdf(tmp_path / "deck.pdf", [2] * 100)], studio.editor)
    driver.wait_until(lambda: len(list_texts(studio)) == 100)
    thumbnails, view = studio.scene_list.thumbnails, studio.scene_list.view
    image = driver.wait_until(lambda: thumbnails.request_image(2))
    assert get_slide_number(ImageQt.fromqimage(image)) == 2
    assert len(thumbnails._stills) < 10
    driver.drop_files([picture], view, view.visualRect(view.model().index(1)).center())
    driver.wait_until(lambda: studio.session.project.scenes[1].media == MediaReference(picture))
    driver.press_keys("Ctrl+Z", "Ctrl+Z")
    assert not studio.scene_list.isVisible()


def test_dropped_audio_is_music_or_a_recording_and_a_damaged_file_changes_nothing(
    driver, studio, tmp_path
):
    avtts.speak("نعم").save(path := tmp_path / "a.wav")
    driver.replace_text("نعم")
    for answer in ("The project's music", "This scene's speech"):
        project = studio.session.project
        driver.schedule_answers(answer)
        driver.drop_files([path], studio.viewport)
        driver.wait_until(lambda project=project: studio.session.project != project)
    project = studio.session.project
    assert project.music.path == project.scenes[0].recording == path
    driver.press_keys("Ctrl+Return")
    driver.wait_until(lambda: studio.controller.player.position > 0.2)
    (damaged := tmp_path / "a.png").write_text("damaged")
    driver.drop_files([damaged], studio.viewport)
    driver.wait_until(lambda: "a.png" in driver.notification_text)
    assert studio.session.project == project


def test_missing_media_is_marked_and_located(driver, studio, picture, tmp_path):
    open_project(driver, tmp_path / "a.yaml", "scenes: [نعم, {text: لا, media: old/map.png}]")
    scenes = studio.scene_list.view.model()
    assert ["missing" in scenes.index(row).data() for row in (0, 1)] == [False, True]
    driver.press_keys("Ctrl+E")
    assert "map.png" in driver.notification_text
    driver.wait_until(
        lambda: (
            len(studio.controller.buffer.utterances) == 2 and studio.word_list.words.count() == 1
        )
    )
    driver.schedule_answers(picture)
    driver.click_widget("Locate it…")
    assert studio.session.project.scenes[1].media.path == picture
    assert "missing" not in scenes.index(1).data()


def test_unsaved_changes_and_changes_on_disk_are_never_lost_silently(driver, studio, tmp_path):
    open_project(driver, path := tmp_path / "a.yaml", "scenes: [نعم]  # by hand")
    driver.replace_text("لا")
    questions = driver.schedule_answers("Cancel")
    driver.press_keys("Ctrl+N")
    assert ("unsaved" in questions[0], list_texts(studio)) == (True, ["لا"])

    path.write_text(edited := "scenes: [ربما]  # by hand", "utf-8")
    questions = driver.schedule_answers("Save", "Cancel")
    driver.press_keys("Ctrl+N")
    assert "Another program" in questions[1]
    assert (path.read_text("utf-8"), list_texts(studio)) == (edited, ["لا"])

    driver.schedule_answers("Save", "Replace it")
    driver.press_keys("Ctrl+N")
    assert "a-original.yaml" in driver.notification_text
    assert ((tmp_path / "a-original.yaml").read_text("utf-8"), list_texts(studio)) == (edited, [""])
    driver.select_menu_item("File", "a.yaml")
    assert list_texts(studio) == ["لا"]


def test_invalid_project_file_names_its_line_and_keeps_the_open_one(driver, studio, tmp_path):
    (path := tmp_path / "a.yaml").write_text("scenes:\n  - txet: نعم\n", "utf-8")
    project = studio.session.project
    driver.schedule_answers(path)
    driver.press_keys("Ctrl+O")
    assert "line 2" in driver.notification_text
    assert studio.session.project == project


def test_keys_without_a_field_survive_editing_and_saving(driver, studio, picture, tmp_path):
    content = f"""
fps: 29.97
seed: 7
quality: standard
size: 500x300
emotion: joy:0.6+surprise:0.333
theme: {{name: weather, surface: ivory}}
loudness: -19
speakers: {{ليلى: {{rate: 1.15, emotion: "sadness:0.4"}}}}
scenes:
  - text: نعم
    duration: 2.25
    ticker: [خاص]
    media: {picture.name}
    media_region: {{x: 0.1, y: 0.1, width: 0.5, height: 0.5}}
    presenter_region: {{x: 0.6, y: 0.5, width: 0.4, height: 0.5}}
"""
    open_project(driver, path := tmp_path / "a.yaml", content)
    expected = read_project(path)
    for index in (1, 2, 3, 0):
        studio.tabs.setCurrentIndex(index)
        driver.press_keys(*["Tab"] * 25)
    assert not studio.session.document.can_undo
    driver.press_keys("Ctrl+S")
    assert read_project(path) == expected


def test_unsaved_project_and_its_path_return_after_a_crash(
    driver, studio, tmp_path, data_directory
):
    open_project(driver, path := tmp_path / "a.yaml", "scenes: [نعم]")
    driver.select_menu_item("Add", "New speaker")
    driver.select_menu_item("Add", "New scene")
    driver.type_text("لا")
    project, recovery_path = studio.session.project, data_directory / "drafts" / "studio-1.yaml"
    driver.wait_until(
        lambda: recovery_path.exists() and read_project(recovery_path, validate=False) == project
    )
    shutil.copy(recovery_path, tmp_path / "at_crash")
    driver.close()
    shutil.copy(tmp_path / "at_crash", recovery_path)
    document = driver.open().session.document
    assert (document.project, document.file.path) == (project, path)
    assert (document.is_modified, document.scene.text) == (True, "لا")


@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_tab_fits_the_smallest_window_and_works_by_keyboard(driver, picture, language):
    studio = driver.open("studio", language=language)
    studio.commands.create_project("bulletin")
    studio.session.select_scene(3)
    studio.session.edit_scene(media=MediaReference(picture.with_name("gone.pdf")))
    driver.wait_until(lambda: studio.controller.buffer.duration)
    for index in range(studio.tabs.count()):
        studio.tabs.setCurrentIndex(index)
        needed = driver.window.centralWidget().minimumSizeHint()
        assert needed.boundedTo(MIN_WINDOW_SIZE) == needed
        studio.tabs.tabBar().setFocus()
        reached = []
        for _ in range(60):
            driver.press_keys("Tab")
            reached.append(driver.window.focusWidget())
        assert all(map(studio.tabs.currentWidget().isAncestorOf, reached[:3]))
        for control in reached:
            interface = QAccessible.queryAccessibleInterface(control)
            assert interface.text(QAccessible.Text.Name), control
        for control in studio.findChildren(QWidget):
            kinds = QAbstractButton | QComboBox | QLineEdit | QAbstractSpinBox
            is_grouped = isinstance(control, QAbstractButton) and control.group()
            is_usable = control.isVisible() and control.isEnabled() and not control.focusProxy()
            if isinstance(control, kinds) and is_usable and not is_grouped:
                assert control in reached, control.accessibleName()


@pytest.mark.parametrize("language", ["en", "ar"])
def test_forms_fit_their_tabs_when_first_opened(driver, language):
    studio = driver.open("studio", language=language)
    studio.commands.create_project("bulletin")
    driver.wait_until(lambda: studio.controller.buffer.duration)
    for index in range(1, studio.tabs.count()):
        studio.tabs.setCurrentIndex(index)
        QApplication.processEvents()
        form = studio.tabs.currentWidget().findChild(Form)
        assert form.size() == studio.tabs.currentWidget().size()
        assert form.widget().width() == form.viewport().width()


def test_smallest_window_shows_three_lines_and_every_emotion(driver, studio):
    studio.commands.create_project("dialogue")
    driver.window.resize(MIN_WINDOW_SIZE)
    studio.context.show_message("Saved")
    driver.wait_until(
        lambda: driver.window.size() == MIN_WINDOW_SIZE and studio.controller.buffer.duration
    )
    editor = studio.editor
    driver.wait_until(lambda: editor.viewport().height() >= 3 * editor.cursorRect().height(), 5)
    panel = studio.tabs.currentWidget()
    assert panel.height() >= panel.minimumSizeHint().height()
    driver.select_option("Emotion", "Joy")
    assert studio.session.project.options.emotion.name == "joy"
    driver.press_keys("Ctrl+Z")
    assert driver.find_widget("Emotion").currentText() == "Neutral"


def test_pasted_dialogue_plays_and_one_click_adds_its_speakers(driver, studio):
    driver.replace_text("ليلى: أهلا.\nأحمد: مرحبا.")
    driver.wait_until(lambda: studio.transport_bar.loaded_project == studio.session.project)
    assert driver.wait_until(lambda: studio.controller.buffer.duration)
    button = driver.find_widget("Add the names as speakers")
    button.click()
    driver.wait_until(button.isHidden)
    utterances = avtts.speak(studio.session.project).iter_preview()
    speakers = [(item.shot.speaker.name, item.shot.speaker.options.head) for item in utterances]
    assert speakers == [("ليلى", "female"), ("أحمد", "male")]
