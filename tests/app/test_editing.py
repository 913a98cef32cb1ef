"""The document, its edits and its files, without Qt."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import avtts
from avtts.app.editing import edits
from avtts.app.editing.document import Document
from avtts.app.editing.importing import FileKind, classify_file
from avtts.app.editing.media_collection import collect_media
from avtts.app.editing.missing_files import list_missing_files, relink_files
from avtts.app.editing.project_file import has_changed_on_disk, open_document, save_project
from avtts.app.editing.recovery import read_recovery_file, write_recovery_file
from avtts.app.editing.speaker_edits import add_speaker, remove_speaker, rename_speaker
from avtts.app.editing.stills import create_playable_project, create_still, find_introduced_names
from avtts.app.editing.templates import TEMPLATE_DIRECTORY, load_template
from avtts.project.files import list_project_files
from avtts.project.model import MediaReference, Music, Project, SceneConfig, SpeakerConfig
from avtts.project.reader import read_project
from tests.presentations import write_pdf

TEMPLATE_NAMES = sorted(path.stem for path in TEMPLATE_DIRECTORY.glob("*.yaml"))


def create_project(*texts):
    return Project(scenes=tuple(SceneConfig(text=text) for text in texts))


def create_media_project(*paths):
    return Project(scenes=tuple(SceneConfig(media=MediaReference(path)) for path in paths))


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")
    return path


@given(st.lists(st.tuples(st.sampled_from("armt"), st.integers(0, 9)), max_size=20))
def test_undo_and_redo_retrace_any_edits(operations):
    document = Document(create_project("أ", "ب"))
    history = [document.project]
    for number, (operation, position) in enumerate(operations):
        project, index = document.project, position % len(document.project.scenes)
        edited = {
            "a": edits.insert_scenes(project, index, [SceneConfig(text=str(number))]),
            "r": edits.remove_scene(project, index),
            "m": edits.move_scene(project, index, 0),
            "t": edits.replace_scene(project, index, title=str(number)),
        }[operation]
        document.apply_edit(edited, index)
        history += [edited] * (edited != project)
    for expected in history[-2::-1]:
        document.undo()
        assert (document.project, document.scene in expected.scenes) == (expected, True)
    assert not (document.can_undo or document.is_modified)
    for expected in history[1:]:
        document.redo()
        assert document.project == expected
    assert not document.can_redo


def test_typing_is_one_undo_step_until_the_selection_changes():
    document = Document(create_project("", ""))
    for index, text in ((0, "ن"), (0, "نع"), (1, "ل"), (1, "لا")):
        if index != document.scene_index:
            document.select_scene(index)
        document.apply_edit(edits.replace_scene(document.project, index, text=text), None, "text")
    document.select_scene(0)
    document.undo()
    assert (document.project, document.scene_index) == (create_project("نع", ""), 1)


def test_renaming_and_removing_a_speaker_updates_its_turns():
    project = edits.replace_scene(
        load_template("dialogue"),
        1,
        text='**خالِد:** جاء خالد: مسرعا\n- مريم : نعم\n<voice name="خالد">',
        speakers=("خالد",),
    )
    renamed = rename_speaker(project, "خالد", "سعيد")
    assert list(renamed.speakers) == ["مريم", "سعيد"]
    assert renamed.scenes[1].text == '**سعيد:** جاء خالد: مسرعا\n- مريم : نعم\n<voice name="سعيد">'
    assert renamed.scenes[1].speakers == ("سعيد",)
    alone = remove_speaker(load_template("dialogue"), "مريم")
    assert {item.shot.speaker.name for item in avtts.speak(alone).iter_preview()} == {"خالد"}
    assert ":" not in remove_speaker(alone, "خالد").scenes[2].text


def test_added_speakers_differ_in_name_head_and_voice():
    project = edits.set_project_option(create_project("نعم"), "voice", "builtin")
    for _ in range(2):
        project = add_speaker(project, ("male", "female"))
    first, second = avtts.speak(project).render_config.speakers.values()
    assert (first.options.head, first.options.voice) == ("male", "builtin")
    assert (second.options.head, second.options.voice) == ("female", None)


@pytest.mark.parametrize("name", ["", "!", "مريم", "مَريم", "أ: ب", "أ﹕ب", "[أ]", "أ\nب", "س" * 61])
def test_invalid_speaker_name_is_rejected(name):
    with pytest.raises(avtts.InputError, match=r"cannot name a speaker|cannot be a speaker"):
        rename_speaker(load_template("dialogue"), "خالد", name)


@pytest.mark.parametrize("template", ["{}: نعم", "1. {}： نعم", "**{}**: نعم", "*{}: نعم*"])
def test_speaker_edits_change_labels_in_texts_and_bullets(template):
    def create_dialogue(name):
        text = template.format(name)
        scenes = (SceneConfig(text=text), SceneConfig(bullets=(text, "لا")))
        return Project(scenes=scenes, speakers={name: SpeakerConfig()})

    assert rename_speaker(create_dialogue("خالد"), "خالد", "سعيد") == create_dialogue("سعيد")
    first, second = remove_speaker(create_dialogue("خالد"), "خالد").scenes
    assert first.text == second.bullets[0] == ("*نعم*" if template.endswith("*") else "نعم")


def test_preview_plays_a_text_of_pauses_as_silence():
    project = create_playable_project(create_project("[pause 3s]"))
    assert project.scenes == (SceneConfig(duration=3),)


def test_saved_project_moves_with_its_media_and_replaces_no_file(tmp_path):
    first, second = (write_file(tmp_path / name / "map.png", name) for name in "ab")
    inside = write_file(tmp_path / "project" / "media" / "map.png", "mine")
    (link := tmp_path / "project" / "map.png").symlink_to(first)
    project = create_media_project(first, second, inside, link, tmp_path / "gone.png")
    result = save_project(project, tmp_path / "project" / "news.yaml")
    assert save_project(project, result.file.path).project == result.project
    assert len(list(inside.parent.iterdir())) == 3
    moved = Path(shutil.move(tmp_path / "project", tmp_path / "moved"))
    first.unlink()
    *scenes, missing = open_document(moved / "news.yaml").project.scenes
    assert [scene.media.path.read_text() for scene in scenes] == ["a", "b", "mine", "a"]
    assert all(scene.media.path.is_relative_to(moved) for scene in scenes)
    assert missing.media.path == tmp_path / "gone.png"


def test_head_and_voice_are_copied_with_their_dependencies(tmp_path):
    files = {
        "head.obj": "mtllib skin.mtl\n",
        "head.landmarks.yaml": "landmarks",
        "skin.mtl": "map_Kd textures/my skin.png\n",
        "textures/my skin.png": "texture",
        "voice.onnx": "weights",
        "voice.onnx.json": "configuration",
    }
    for name, content in files.items():
        write_file(tmp_path / "source" / name, content)
    project = create_project("نعم")
    for name, file in (("head", "head.obj"), ("voice", "voice.onnx")):
        project = edits.set_project_option(project, name, tmp_path / "source" / file)
    options = collect_media(project, tmp_path / "project").options
    for name, content in files.items():
        directory = (options.voice if "voice" in name else options.head).parent
        assert directory.is_relative_to(tmp_path / "project")
        assert (directory / name).read_text() == content


@pytest.mark.parametrize(
    ("content", "has_comment"),
    [
        ("# draft\nscenes: [نعم]\n", True),
        ("scenes:\n  - text: |  # check this\n      نعم\n", True),
        ("scenes:\n  - text: نعم # loud\n", True),
        ("background: '#102030'\nscenes:\n  - text: |\n      # نعم\n    media: a.pdf#2\n", False),
    ],
)
def test_save_keeps_a_copy_of_a_file_with_comments(tmp_path, content, has_comment):
    path = write_file(tmp_path / "news.yaml", content)
    existing = write_file(tmp_path / "news-original.yaml", "older")
    document = open_document(path)
    backup_path = save_project(document.project, path).backup_path
    assert (backup_path and backup_path.read_text("utf-8")) == (content if has_comment else None)
    assert existing.read_text() == "older"
    assert open_document(path).project == document.project
    assert save_project(document.project, path).backup_path is None


def test_failed_save_creates_nothing(tmp_path):
    project = create_media_project(write_file(tmp_path / "map.png", "map"))
    with pytest.raises(avtts.OutputError, match="does not exist"):
        save_project(project, tmp_path / "gone" / "news.yaml")
    assert [path.name for path in tmp_path.iterdir()] == ["map.png"]


@given(st.text(st.characters(codec="utf-8") | st.sampled_from(" \n\t:#-نعم\u200f\xa0")))
def test_recovery_restores_any_text(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "recovery.yaml"
    write_recovery_file(Document(create_project("", text), is_modified=True, scene_index=1), path)
    document = read_recovery_file(path)
    assert (document.scene.text, document.is_modified, document.file) == (text, True, None)


def test_recovery_prefers_a_changed_file_only_without_unsaved_changes(tmp_path):
    path, recovery_path = write_file(tmp_path / "a.yaml", "scenes: [نعم]"), tmp_path / "r.yaml"
    document = open_document(path)
    write_file(path, "scenes: [لا]")
    write_recovery_file(document, recovery_path)
    assert read_recovery_file(recovery_path).scene.text == "لا"
    path.unlink()
    assert read_recovery_file(recovery_path).is_modified

    write_file(path, "scenes: [لا]")
    document.apply_edit(create_project("ربما"))
    write_recovery_file(document, recovery_path)
    recovered = read_recovery_file(recovery_path)
    assert (recovered.scene.text, recovered.file.path) == ("ربما", path)
    assert has_changed_on_disk(recovered.file)


def test_unreadable_recovery_file_is_kept(tmp_path):
    path = write_file(tmp_path / "studio-1.yaml", "version: 99\nscenes: [نعم]")
    with pytest.raises(avtts.InputError, match="studio-1-unreadable"):
        read_recovery_file(path)
    assert "نعم" in (tmp_path / "studio-1-unreadable.yaml").read_text("utf-8")
    assert read_recovery_file(path) is None


def test_missing_files_are_omitted_from_playback_and_relinked_together(tmp_path):
    project = replace(
        create_media_project(tmp_path / "a.png", tmp_path / "b.png"),
        music=Music(tmp_path / "c.mp3"),
    )
    project = edits.replace_scene(project, 0, layout="side", text="نعم")
    assert avtts.speak(create_playable_project(project)).duration > 1
    found, sibling = (write_file(tmp_path / "new" / name, "") for name in ("renamed.png", "b.png"))
    relinked = relink_files(project, tmp_path / "a.png", found)
    assert list_project_files(relinked)[1:] == [found, sibling]
    assert list_missing_files(relinked) == [tmp_path / "c.mp3"]


@pytest.mark.parametrize("name", TEMPLATE_NAMES)
def test_template_is_valid_and_its_stills_introduce_speakers_as_the_export_does(name):
    project = read_project(TEMPLATE_DIRECTORY / f"{name}.yaml")
    assert not list_project_files(project)
    titled_names = {name for name, speaker in project.speakers.items() if speaker.title}
    shots = [utterance.shot for utterance in avtts.speak(project).iter_preview()]
    for index in range(len(project.scenes)):
        names = {x for shot in shots if shot.scene_index < index for x in shot.introduction_times}
        assert find_introduced_names(project, index) == names & titled_names


def test_still_ignores_text_that_the_picture_does_not_show():
    assert create_still(create_project("نعم"), 0) == create_still(create_project("", "لا"), 1)


def test_upright_pdf_is_a_document_unless_it_is_given_as_media(tmp_path):
    Image.new("L", (90, 160)).save(upright := tmp_path / "upright.pdf")
    assert classify_file(write_pdf(tmp_path / "deck.pdf", [1])) is FileKind.MEDIA
    assert classify_file(upright) is FileKind.TEXT
    assert classify_file(upright, is_pdf_media=True) is FileKind.MEDIA
