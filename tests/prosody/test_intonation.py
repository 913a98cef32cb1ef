import numpy as np
import pytest

from avtts.core.phonemes import VOWELS
from avtts.core.sentence import SentenceKind
from avtts.prosody.intonation import compute_memberships, get_intonation

SHORT = "نَامَ."
MEDIUM = "يَزْرَعُ الْفَلَّاحُ الْقَمْحَ فِي بِدَايَةِ الشِّتَاءِ."
LONG = "ذَهَبَ الطُّلَّابُ إِلَى الْمَكْتَبَةِ بَعْدَ انْتِهَاءِ الدَّرْسِ، وَعَادُوا فِي الْمَسَاءِ إِلَى الْبَيْتِ."


def get_final_semitones(measured):
    """Return F0 at the end of the last vowel, in semitones relative to the median."""
    return (
        measured.get_semitones([p for p in measured.speech_phones if p.phoneme in VOWELS])[-1]
        - measured.median_semitones
    )


def get_max_accent(phones):
    return max(phone.accent for phone in phones)


def test_memberships_overlap_and_sum_to_one():
    assert compute_memberships(1) == {"short": 1, "medium": 0, "long": 0}
    assert compute_memberships(9) == {"short": 0.5, "medium": 0.5, "long": 0}
    assert compute_memberships(200) == {"short": 0, "medium": 0, "long": 1}
    assert all(sum(compute_memberships(n).values()) == pytest.approx(1) for n in range(1, 50))


@pytest.mark.parametrize("kind", SentenceKind)
def test_baseline_changes_continuously_with_syllable_count(kind):
    baselines = np.array(
        [get_intonation(kind, syllable_count).baseline for syllable_count in range(1, 50)]
    )
    assert np.abs(baselines[0] - baselines[-1]).max() > 0.5
    assert np.abs(np.diff(baselines, axis=0)).max() < 0.2


@pytest.mark.parametrize("text", [SHORT, MEDIUM, LONG])
@pytest.mark.parametrize("kind", SentenceKind)
def test_only_yes_no_question_ends_with_rise(compose_sentence, text, kind):
    final_semitones = get_final_semitones(compose_sentence(text, kind=kind))
    assert final_semitones > 1 if kind == SentenceKind.YES_NO_QUESTION else final_semitones < -0.5


@pytest.mark.parametrize("emotion", ["joy", "sadness", "anger", "fear", "surprise"])
def test_yes_no_question_rises_in_every_emotion(compose_sentence, emotion):
    question = get_final_semitones(
        compose_sentence(MEDIUM, emotion, kind=SentenceKind.YES_NO_QUESTION)
    )
    assert question > max(1, get_final_semitones(compose_sentence(MEDIUM, emotion)) + 2)


def test_yes_no_question_declines_before_final_rise(compose_sentence):
    measured = compose_sentence(MEDIUM, kind=SentenceKind.YES_NO_QUESTION)
    first, penultimate = (measured.get_semitones(measured.get_word_phones(i)) for i in (0, 4))
    assert np.median(first) > np.median(penultimate) + 2


def test_wh_question_ends_with_full_fall(compose_sentence):
    assert get_final_semitones(compose_sentence("أَيْنَ يَزْرَعُ الْفَلَّاحُ الْقَمْحَ؟")) < -3


def test_exclamation_has_higher_and_wider_f0_than_statement(compose_sentence):
    statement, exclamation = (
        compose_sentence(MEDIUM),
        compose_sentence(MEDIUM, kind=SentenceKind.EXCLAMATION),
    )
    assert exclamation.median_semitones > statement.median_semitones + 1
    assert np.ptp(exclamation.contour) > np.ptp(statement.contour)


@pytest.mark.parametrize("text", ["أَيْنَ يَزْرَعُ الْفَلَّاحُ الْقَمْحَ؟", "لَا يَزْرَعُ الْفَلَّاحُ الْقَمْحَ."])
def test_f0_peaks_on_question_word_or_negation(compose_sentence, text):
    measured = compose_sentence(text)
    assert measured.get_semitones(measured.get_word_phones(0)).max() == measured.contour.max()


def test_surprised_exclamation_stays_within_f0_limits(compose_sentence):
    measured = compose_sentence("نَجَحْتُ فِي الِامْتِحَانِ!", "surprise", word_index=0, emphasis=1.5)
    assert measured.contour.min() > -10
    assert measured.contour.max() < 21


def test_only_content_words_get_one_accent(compose_sentence):
    measured = compose_sentence(MEDIUM)
    counts = [sum(phone.accent > 0 for phone in measured.get_word_phones(i)) for i in range(6)]
    assert counts == [1, 1, 1, 0, 1, 1]


def test_phrase_of_function_words_gets_accent(compose_sentence):
    assert get_max_accent(compose_sentence("أَنَا.").speech_phones) > 0


@pytest.mark.parametrize("word_index", [1, 3])
def test_emphasis_increases_f0_duration_and_loudness(compose_sentence, word_index):
    neutral, emphasized = (
        compose_sentence(MEDIUM),
        compose_sentence(MEDIUM, word_index=word_index, emphasis=1.0),
    )
    before, after = neutral.get_word_phones(word_index), emphasized.get_word_phones(word_index)
    assert emphasized.get_semitones(after).max() > neutral.get_semitones(before).max() + 1.5
    assert sum(p.duration_ms for p in after) > 1.15 * sum(p.duration_ms for p in before)
    assert max(p.loudness for p in after) > max(p.loudness for p in before) + 2


def test_reduced_word_has_no_accent(compose_sentence):
    assert (
        get_max_accent(compose_sentence(MEDIUM, word_index=1, emphasis=-1.0).get_word_phones(1))
        == 0
    )


@pytest.mark.parametrize("semitones", [-8, 4])
def test_pitch_and_volume_offsets_are_exact(compose_sentence, semitones):
    neutral, shifted = (
        compose_sentence(MEDIUM),
        compose_sentence(MEDIUM, pitch_semitones=semitones, volume_db=-6),
    )
    assert shifted.median_semitones - neutral.median_semitones == pytest.approx(semitones, abs=0.1)
    assert shifted.loudness - neutral.loudness == pytest.approx(-6, abs=0.1)


def test_paragraph_starts_high_and_sentences_vary(compose_text):
    measured = compose_text(" ".join([MEDIUM] * 8))
    pitches = [item.median_semitones for item in measured]
    assert len({item.score.phones[1:-1] for item in measured}) == 8
    assert pitches[0] > np.mean(pitches) + 0.3
    assert np.ptp(pitches) > 1
    assert np.mean(pitches) == pytest.approx(0, abs=0.5)


def test_seed_determines_variation(compose_text):
    first, repeated, other = (compose_text(MEDIUM, seed=seed)[0].score for seed in (1, 1, 2))
    assert first == repeated != other


@pytest.mark.parametrize("text", ["هل تريد الشاي أم القهوة؟", "هل تريد الشاي، أم القهوة؟"])
def test_alternative_question_rises_then_falls(compose_sentence, text):
    measured = compose_sentence(text)
    assert measured.get_semitones(measured.get_word_phones(2))[-1] - measured.median_semitones > 2
    assert get_final_semitones(measured) < -2
