import pytest

import avtts
from avtts.practice.learner_pace import speed_to_rate


def compute_speech_ms(rate):
    (utterance,) = avtts.speak("جَاءَ الْوَلَدُ، وَجَلَسَ فِي الْبَيْتِ.", rate=rate)
    return sum(phone.duration_ms for phone in utterance.score.phones[1:-1])


@pytest.mark.parametrize("speed", [1, 0.75, 0.5, 1 / 3, 0.25])
def test_learner_speed_is_relative_to_three_quarters_of_default_rate(speed):
    expected_ms = compute_speech_ms(1) / (0.75 * speed)
    assert compute_speech_ms(speed_to_rate(speed)) == pytest.approx(expected_ms, rel=0.04)
