import pytest

import avtts
from avtts.errors import AvttsWarning
from avtts.text import normalize
from avtts.text.markup.dialogue_detection import detect_dialogue
from avtts.text.markup.given_names import assign_genders


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["أحمد: أهلا\nخالد: مرحبا"], ("أحمد", "خالد")),
        (["أحمد: أهلا", "ليلى: مرحبا", "احمد: نعم"], ("أحمد", "ليلى")),
        (["المعلم: أهلا\r\nالطالبة: مرحبا\r\nالمعلم: نعم"], ("المعلم", "الطالبة")),
        (["أحمد: أهلا\nأحمد: مرحبا"], None),
        (["دمشق: مشمس\nبيروت: غائم"], None),
        (["الجو: صحو\nالرياح: خفيفة"] * 2, None),
        (["أحمد: 90\nخالد: 85"], None),
        (["مثال: نعم\nملاحظة: لا\nمثال: بلى"], None),
        (["قال أحمد: نعم\nقالت ليلى: لا\nقال أحمد: بلى"], None),
    ],
)
def test_dialogue_is_distinguished_from_headings_data_and_prose(texts, expected):
    dialogue = detect_dialogue(texts)
    assert (dialogue and dialogue.names) == expected


def test_plain_dialogue_speaks_its_names_with_one_warning():
    text = "أحمد: أهلا\nليلى: مرحبا\nأحمد: نعم"
    with pytest.warns(AvttsWarning, match="speakers:") as caught:
        words = [item.word.text for part in avtts.speak(text) for item in part.score.words]
    assert [warning.message.code for warning in caught] == ["dialogue_in_plain_text"]
    assert words[:3] == ["أحمد", "أهلا", "ليلى"]
    assert "أحمد" in normalize(text)


@pytest.mark.parametrize(
    "expected",
    [
        {"حمزة": "male", "مريم": "female", "مصطفى": "male", "المعلمة": "female"},
        {"الضيف": "male", "المراسل": "female", "الخبير": "male"},
        {"الضيف": "female", "أحمد": "male"},
    ],
)
def test_gender_follows_the_name_or_else_alternates(expected):
    assert assign_genders(expected) == expected
