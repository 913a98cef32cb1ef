import pytest

from avtts.core.sentence import Break

FIRST, SECOND = "دَعِ الأَيَّامَ تَفْعَلُ مَا تَشَاءُ", "وَطِبْ نَفْسًا إِذَا حَكَمَ القَضَاءُ"
HEMISTICHS = [
    "أَنَا الَّذِي نَظَرَ الأَعْمَى إِلَى أَدَبِي",
    "وَأَسْمَعَتْ كَلِمَاتِي مَنْ بِهِ صَمَمُ",
    "أَنَامُ مِلْءَ جُفُونِي عَنْ شَوَارِدِهَا",
    "وَيَسْهَرُ الخَلْقُ جَرَّاهَا وَيَخْتَصِمُ",
]


def list_final_phonemes(words):
    return [word.syllables[-1].phonemes[-1] for word in words if word.break_after > Break.NONE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("قِفَا نَبْكِ مِنْ ذِكْرَى حَبِيبٍ وَمَنْزِلِ *** بِسِقْطِ اللِّوَى بَيْنَ الدَّخُولِ فَحَوْمَلِ", ["ii", "ii"]),
        ("الخَيْلُ وَاللَّيْلُ وَالبَيْدَاءُ تَعْرِفُنِي *** وَالسَّيْفُ وَالرُّمْحُ وَالقِرْطَاسُ وَالقَلَمُ", ["ii", "uu"]),
        ("أَلَا لَيْتَ الشَّبَابَ يَعُودُ يَوْمًا * فَأُخْبِرَهُ بِمَا فَعَلَ المَشِيبُ.", ["n", "uu"]),
        ("إِذَا الشَّعْبُ يَوْمًا أَرَادَ الحَيَاةَ *** فَلَا بُدَّ أَنْ يَسْتَجِيبَ القَدَرْ", ["a", "r"]),
        ("\n".join(HEMISTICHS), ["ii", "uu", "aa", "uu"]),
        ("{} * {}\r\n{} * {}".format(*HEMISTICHS), ["ii", "uu", "aa", "uu"]),
    ],
)
def test_verse_keeps_final_vowels(words, text, expected):
    assert list_final_phonemes(words(text)) == expected


@pytest.mark.parametrize(
    "divider", [" *** ", " * * * ", " / ", " ... ", " … ", "\t", "     ", " - "]
)
def test_every_divider_separates_hemistichs(transcribe, divider):
    *_, last_line = transcribe(f"قصيدة\n{FIRST}{divider}{SECOND}").split("X a k a m a")
    assert last_line == " l q a d. aa ? uu"


@pytest.mark.parametrize(
    "text",
    [
        SECOND,
        f"نَعَمْ / {SECOND}",
        f"{FIRST}.\n{SECOND}.",
        "دع الأيام تفعل ما تشاء *** وطب نفسا إذا حكم القضاء",
        "ٱلَّذِي خَلَقَ ٱلسَّمَآءَ * وَبِيَدِهِۦ ٱلۡقَضَآءُ",
    ],
)
def test_other_text_has_pausal_form(words, text):
    assert list_final_phonemes(words(text))[-1] == "?"
