from itertools import cycle, islice, pairwise

import pytest

from avtts.prosody import compose
from avtts.prosody.duration import load_default_model
from avtts.prosody.segments import ProsodySegment
from avtts.text import read

SENTENCE = "وَصَلَ الْقِطَارُ إِلَى الْمَحَطَّةِ قَبْلَ مَوْعِدِهِ."
NEWS_TEXT = (
    "أعلنت وزارة النقل صباح اليوم عن خطة جديدة لتطوير شبكة الطرق في شمال البلاد. "
    "وقال الوزير في مؤتمر صحفي إن العمل سوف يبدأ في الشهر المقبل، وقد يستمر نحو عامين."
)


def predict_durations(phonemes):
    return load_default_model().predict(
        [ProsodySegment(phoneme, word_index=0) for phoneme in phonemes.split()]
    )


def get_sentence_gaps_ms(measured):
    scores = [item.score for item in measured]
    return [a.phones[-1].duration_ms + b.phones[0].duration_ms for a, b in pairwise(scores)]


@pytest.mark.parametrize("vowel", "aiueo")
def test_long_vowel_is_about_twice_as_long_as_short_vowel(vowel):
    short, long = (predict_durations(f"k {v} t a b a")[1] for v in (vowel, vowel * 2))
    assert 1.7 < long / short < 2.5


@pytest.mark.parametrize("consonant", ["b", "t", "s", "l", "m", "r", "d."])
def test_geminate_is_longer_than_single_consonant(consonant):
    single = predict_durations(f"k a {consonant} a b a")[2]
    assert sum(predict_durations(f"k a {consonant} {consonant} a b a")[2:4]) > 1.5 * single


def test_accented_and_phrase_final_vowels_are_longer(compose_sentence):
    measured = compose_sentence("بَابَابَا بَابَابَا بَابَابَا.")
    unaccented, accented, word_final = (
        phone.duration_ms for phone in measured.get_word_phones(1)[1::2]
    )
    assert accented > unaccented
    assert measured.get_word_phones(2)[-1].duration_ms > 1.15 * word_final


@pytest.mark.parametrize("rate", [0.25, 0.5, 2, 4])
def test_rate_scales_duration_and_preserves_f0(compose_sentence, rate):
    normal, changed = compose_sentence(SENTENCE), compose_sentence(SENTENCE, rate=rate)
    assert changed.duration_ms == pytest.approx(normal.duration_ms / rate, rel=0.02)
    assert changed.median_semitones == pytest.approx(normal.median_semitones, abs=0.4)


def test_slow_rate_lengthens_vowels_more_than_stops(compose_sentence):
    normal, slow = (compose_sentence("كِتَابٌ.", rate=rate).speech_phones for rate in (1, 0.25))
    ratios = {a.phoneme: b.duration_ms / a.duration_ms for a, b in zip(normal, slow, strict=True)}
    assert ratios["aa"] > 1.5 * ratios["t"]


def test_stronger_breaks_get_longer_pauses(compose_text):
    first, *rest = compose_text("جَاءَ الْوَلَدُ، وَجَلَسَ؛ ثُمَّ نَامَ. جَاءَ الْوَلَدُ.\n\nنَامَ الْوَلَدُ.")
    pauses = [*first.pauses_ms, *get_sentence_gaps_ms([first, *rest])]
    assert len(pauses) == 4
    assert all(a < b for a, b in pairwise(pauses))


def test_scores_have_leading_and_trailing_pauses(compose_text):
    first, last = (item.score for item in compose_text(f"{SENTENCE} {SENTENCE}"))
    assert first.phones[0].duration_ms == 120
    assert last.phones[0].duration_ms == 200
    assert last.phones[-1].duration_ms == 400


@pytest.mark.parametrize("rate", [0.5, 2])
def test_explicit_pauses_ignore_rate_and_emotion(compose_text, rate):
    text = "[pause 700ms] جَاءَ [pause 450ms] وَلَدٌ. [pause 90ms] نَامَ. [pause 2s]"
    first, last = compose_text(text, "sadness", rate=rate)
    assert first.score.phones[0].duration_ms == 700
    assert first.pauses_ms == [450]
    assert get_sentence_gaps_ms([first, last]) == [90]
    assert last.score.phones[-1].duration_ms == 2000


def test_zero_pause_removes_comma_pause(compose_sentence):
    assert compose_sentence("جَاءَ وَلَدٌ، [pause 0ms] وَنَامَ.").pauses_ms == []


def test_compose_streams_infinite_input():
    scores = compose(cycle(read(SENTENCE)), base_pitch=120)
    assert len(list(islice(scores, 3))) == 3


@pytest.mark.parametrize(
    ("emotion", "min_ratio", "max_ratio"),
    [("news", 0.9, 0.97), ("teaching", 1.15, 1.35), ("sadness", 1.2, 1.36)],
)
def test_duration_relative_to_neutral_is_in_range(compose_text, emotion, min_ratio, max_ratio):
    neutral_ms, styled_ms = (
        sum(item.score.duration_ms for item in compose_text(NEWS_TEXT, name))
        for name in ("neutral", emotion)
    )
    assert min_ratio < styled_ms / neutral_ms < max_ratio


def test_default_pace_is_about_125_words_per_minute(compose_text):
    duration_ms = sum(item.score.duration_ms for item in compose_text(NEWS_TEXT))
    assert 60_000 * len(NEWS_TEXT.split()) / duration_ms == pytest.approx(125, rel=0.1)


@pytest.mark.parametrize("emotion", ["neutral", "news", "teaching", "fear"])
def test_length_contrasts_survive_pace(compose_sentence, emotion):
    def measure_ms(word, phonemes):
        phones = compose_sentence(f"هُوَ {word} هُنَا.", emotion).get_word_phones(1)
        return sum(phone.duration_ms for phone in phones[:4] if phone.phoneme in phonemes)

    assert measure_ms("كَاتِبٌ", {"aa"}) > 1.8 * measure_ms("كَتِفٌ", {"a"})
    assert measure_ms("دَرَّسَ", {"r"}) > 1.6 * measure_ms("دَرَسَ", {"r"})
    assert measure_ms("كَتَّبَ", {"t"}) > 1.6 * measure_ms("كَتَبَ", {"t"})
