"""The displayed names of emotions, speeds and practice levels."""

from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from avtts.app.i18n import mark_translatable, tr
from avtts.app.widgets.factories import create_combo
from avtts.practice.items import Level

#: Their Arabic translations are also valid names in a tag.
EMOTION_TITLES = {
    "neutral": mark_translatable("Neutral"),
    "joy": mark_translatable("Joy"),
    "sadness": mark_translatable("Sadness"),
    "anger": mark_translatable("Anger"),
    "fear": mark_translatable("Fear"),
    "surprise": mark_translatable("Surprise"),
}
STYLE_TITLES = {"news": mark_translatable("News"), "teaching": mark_translatable("Teaching")}


class LevelTitles(NamedTuple):
    name: str
    task: str
    example: str


LEVELS = {
    Level.SYLLABLES: LevelTitles(
        mark_translatable("Syllables"),
        mark_translatable("One consonant and one vowel"),
        "بَا · فِي · شُو",
    ),
    Level.PAIRS: LevelTitles(
        mark_translatable("Minimal pairs"),
        mark_translatable("Words that differ in one sound"),
        "بَاب · نَاب",
    ),
    Level.WORDS: LevelTitles(
        mark_translatable("Words"), mark_translatable("Common words, by topic"), "مَدْرَسَة · طَبِيب"
    ),
    Level.SENTENCES: LevelTitles(
        mark_translatable("Sentences"), mark_translatable("What people say every day"), "صَبَاحُ الْخَيْرِ"
    ),
    Level.EMOTIONS: LevelTitles(
        mark_translatable("Emotions"),
        mark_translatable("The feeling behind the words"),
        "فَرَح · حُزْن · دَهْشَة",
    ),
    Level.CUSTOM: LevelTitles(
        mark_translatable("Teacher's list"),
        mark_translatable("Words and sentences of your own"),
        "كَلِمَاتِي",
    ),
}


def get_emotion_title(name: str) -> str:
    """Return the translated title of the emotion or style `name`; a user's has only its name."""
    titles = EMOTION_TITLES | STYLE_TITLES
    return tr(titles[name]) if name in titles else name


def get_emotion_icon(name: str) -> str:
    return name if name in EMOTION_TITLES | STYLE_TITLES else "tag"


def create_speed_combo(default_speed: float = 1.0) -> QComboBox:
    """Return a combo box whose value is a fraction of full speed, initially `default_speed`."""
    box = create_combo(
        tr("Speed"),
        {
            1.0: tr("Full speed"),
            0.75: tr("¾ speed"),
            0.5: tr("½ speed"),
            1 / 3: tr("⅓ speed"),
            0.25: tr("¼ speed"),
        },
    )
    box.setCurrentIndex(box.findData(default_speed))
    return box
