import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avtts.core.emotions import Emotion
from avtts.errors import AvttsWarning, InputError
from avtts.graphics.theme import THEMES
from avtts.media.presentation_detection import is_presentation
from avtts.project.lecture import create_lecture
from avtts.project.model import MediaReference, SceneConfig
from avtts.project.slide_tags import split_at_slide_tags
from avtts.project.validation import validate_project
from avtts.text import read
from tests.presentations import write_pdf, write_pptx


@pytest.fixture
def deck(tmp_path):
    return write_pdf(tmp_path / "deck.pdf", [1, 2, 3])


def list_scenes(project):
    return [(scene.media.page, scene.text) for scene in project.scenes]


def get_error(source, slides=None):
    with pytest.raises(InputError) as raised:
        create_lecture(source, slides)
    return raised.value


def test_notes_become_scenes_in_presentation_order(tmp_path):
    notes = ["أولا\nثم هذا", "مخفي", None, " ", "[pause 9s]", "أخيرا"]
    project = create_lecture(path := write_pptx(tmp_path / "a.pptx", notes, hidden={2}), None)
    assert list_scenes(project) == [(1, "أولا\n\nثم هذا"), (3, ""), (4, ""), (5, ""), (6, "أخيرا")]
    assert [scene.duration for scene in project.scenes] == [None, None, None, 9, None]
    assert [scene.chapter for scene in project.scenes[:2]] == ["الدرس 1", "الدرس 3"]
    assert {(scene.layout, scene.media.path) for scene in project.scenes} == {("corner", path)}
    assert (project.theme, project.transition) == (THEMES["lecture"], "fade")


def test_runs_are_joined_as_displayed(tmp_path):
    notes = (
        "<a:p><a:r><a:t>[jo</a:t></a:r><a:r><a:t>y] مر</a:t></a:r><a:r><a:t>حبا</a:t></a:r><a:br/>"
        '<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r></a:p>'
    )
    project = create_lecture(write_pptx(tmp_path / "a.pptx", [notes]), None)
    assert list_scenes(project) == [(1, "[joy] مرحبا\n10^2")]


@pytest.mark.parametrize(("numbers", "expected"), [([1, 2, 3], [1, 3]), ([1, 3], [1, 2])])
def test_pdf_may_include_or_omit_hidden_slides(tmp_path, numbers, expected):
    path = write_pptx(tmp_path / "a.pptx", ["نعم"] * 3, hidden={2})
    project = create_lecture(path, write_pdf(tmp_path / "a.pdf", numbers))
    assert [scene.media.page for scene in project.scenes] == expected
    assert get_error(path, write_pdf(tmp_path / "a.pdf", [1])).code == "slide_count_mismatch"


def test_presentation_without_visible_notes_is_an_error(tmp_path):
    path = write_pptx(tmp_path / "a.pptx", [None, "مخفي", ""], hidden={2})
    assert get_error(path).code == "presentation_without_notes"


@pytest.mark.parametrize("tag", ["[pause 999s]", "[joy", "[slide 1]"])
def test_invalid_tag_in_notes_names_the_slide(tmp_path, tag):
    path = write_pptx(tmp_path / "a.pptx", ["[joy", "نعم", f"نعم\nلا {tag}"], hidden={1})
    assert str(get_error(path)).startswith(f"{path}, notes of slide 3: ")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.ppt", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted_pptx"),
        ("a.pptx", b"", "unreadable_pptx"),
        ("a.odp", None, "unreadable_pptx"),
        ("a.key", None, "unreadable_pptx"),
    ],
    ids=["ppt", "empty", "odp", "key"],
)
def test_other_formats_give_the_fix(tmp_path, name, content, code):
    with zipfile.ZipFile(path := tmp_path / name, "w") as archive:
        archive.writestr("content.xml", "<document/>")
    if content is not None:
        path.write_bytes(content)
    assert (error := get_error(path)).code == code
    assert "as .pptx" in str(error)


def test_presentation_is_recognized_by_content(tmp_path, deck):
    assert is_presentation(write_pptx(tmp_path / "download", ["نعم"]))
    assert not any(map(is_presentation, (deck, tmp_path, tmp_path / "missing.txt")))


def test_zip_bomb_is_rejected(tmp_path):
    path = write_pptx(tmp_path / "a.pptx", [" " * 21_000_000])
    assert get_error(path).code == "presentation_decompresses_too_large"


@given(st.data())
def test_damaged_package_gives_an_input_error_or_the_same_scenes(tmp_path_factory, data):
    path = write_pptx(tmp_path_factory.getbasetemp() / "damaged.pptx", ["نعم"])
    content = bytearray(path.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= 0xFF
    path.write_bytes(content)
    try:
        assert list_scenes(create_lecture(path, None)) == [(1, "نعم")]
    except InputError as error:
        assert path.name in str(error)


@pytest.mark.parametrize(
    "tag",
    ["[slide 3]", "[Slide3]", "[ SLIDE: 3 ]", "[slide #03]", "[slide-3]", "[شريحة ٣]", "[3 شريحة]",
     "[الشريحه رقم ۳]", "[شَرِيحَة 3]", "[\u200eslide\u00a03\u200f]", "[سلايد 3]", "［slide 3］",
     "[slide 3]:", "\n\n**[slide 3]**\n", "\n## [slide 3]\r\n"],
)  # fmt: skip
def test_tag_variants(deck, tag):
    assert list_scenes(create_lecture(f"نعم {tag} لا", deck)) == [(1, "نعم"), (3, "لا")]


def test_tags_may_repeat_in_any_order(tmp_path):
    (path := tmp_path / "text.txt").write_text("[slide 3] أ\n[slide 1]\n[slide 3] ب", "utf-16")
    project = create_lecture(path, write_pptx(tmp_path / "a.pptx", [None] * 3))
    assert list_scenes(project) == [(3, "أ"), (1, ""), (3, "ب")]
    assert project.scenes[0].chapter == "الدرس 3"


def test_markdown_keeps_its_structure_and_hidden_tags_have_no_effect(deck):
    text = (
        "---\ntitle: درس\n---\n# [slide 2] عنوان\n<!-- [slide 9] -->\nنعم\n\n"
        "**[slide 3] مهم**\n\n- [slide 1] \\[slide 8] [slide 7](https://example.com)"
    )
    assert list_scenes(create_lecture(text, deck)) == [
        (2, "# عنوان\n<!-- [slide 9] -->\nنعم"),
        (3, "**مهم**"),
        (1, "- \\[slide 8] [slide 7](https://example.com)"),
    ]


@given(
    st.lists(
        st.sampled_from(
            ["نعم.", "[joy]", "[حزن:0.5+fear]", "[neutral]", "[slide 2]", "\n\n# عنوان\n", "\n"]
        )
    )
)
def test_slide_tags_do_not_change_words_or_emotions(parts):
    def list_words(text):
        sentences = read(text, emotion=Emotion.parse("anger")) if text else ()
        return [(word.text, word.style.emotion) for item in sentences for word in item.words]

    text = " ".join([*parts, "لا."])
    sections = split_at_slide_tags(text)
    words = [word for section in sections for word in list_words(section.narration.text)]
    assert words == list_words(text.replace("[slide 2]", ""))


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("[slide 4]", "slide_out_of_range"),
        ("[slide 0]", "slide_out_of_range"),
        ("[pause 999s]", "pause_too_long"),
        *(
            (tag, "invalid_slide_tag")
            for tag in ("[slide]", "[slide 2-3]", "[slide 2", "[slid 2]", "[الشريحة الثانية]")
        ),
    ],
)
def test_error_names_the_line(deck, tag, code):
    error = get_error(f"[joy] نعم\n[slide 2]\r\nلا\n{tag} نعم", deck)
    assert (error.params["line"], error.params["cause"].code) == (4, code)


def test_text_without_tags_needs_a_single_slide(tmp_path, deck):
    ssml = "<speak>نعم</speak>"
    assert list_scenes(create_lecture(ssml, write_pdf(tmp_path / "a.pdf", [1]))) == [(1, ssml)]
    assert "write [slide 2]" in str(get_error("نعم", deck))


def test_inputs_that_cannot_have_slide_tags_are_errors(deck):
    assert (
        get_error("<speak>[slide 2] لا</speak>", deck).params["cause"].code == "slide_tag_in_ssml"
    )
    assert (
        get_error("1\n00:00:01,000 --> 00:00:02,000\nلا\n", deck).code == "slides_with_timed_input"
    )
    assert get_error("[slide 2]", deck).code == "text_without_words"


def test_lecture_of_a_presentation_is_a_valid_project(tmp_path):
    path = write_pptx(tmp_path / "lesson.pptx", ["نعم"])
    project = create_lecture(path, None)
    validate_project(project)
    with pytest.raises(InputError, match="2"):
        validate_project(replace(project, scenes=(SceneConfig(media=MediaReference(path, 2)),)))


def test_dialogue_in_notes_warns_once(tmp_path):
    path = write_pptx(tmp_path / "a.pptx", ["أحمد: نعم\nليلى: لا\nأحمد: بلى"] * 2)
    with pytest.warns(AvttsWarning, match="speakers:") as caught:
        project = create_lecture(path, None)
    assert len(caught) == 1
    assert project.scenes[0].text.startswith("أحمد:")
