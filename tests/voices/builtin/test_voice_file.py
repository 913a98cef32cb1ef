from pathlib import Path

import msgspec
import numpy as np
import pytest

from avtts.core.score import Phone, Score
from avtts.errors import InputError
from avtts.voices import load_voice
from avtts.voices.builtin import load_voice_file
from avtts.voices.builtin.voice_file import BUNDLED_PATH, VoiceFile
from avtts.voices.registry import BUILTIN_VOICE_NAMES

BUNDLED = VoiceFile.load_bundled()
SPEAKER = BUNDLED.header.speakers["builtin"]
SCORE = Score(tuple(Phone(name, 125, ((0.5, 140),)) for name in ("_", "t.", "aa.", "b", "ee", "_")))
VERSION_1_PATH = Path(__file__).parents[2] / "compatibility" / "fixtures" / "voice.npz"


def save_voice(path, weights=BUNDLED.weights, version=2, **header):
    """Write a voice file without compression, which is much faster."""
    fields = {"version": version} | msgspec.to_builtins(BUNDLED.header) | header
    with path.open("wb") as file:
        np.savez(file, header=msgspec.json.encode(fields), **weights)
    return path


def save_speaker(path, **changes):
    save_voice(path, speakers={"a": msgspec.to_builtins(SPEAKER) | changes})


def test_bundled_file_is_small_and_has_credit_and_every_voice():
    assert BUNDLED_PATH.stat().st_size < 15e6
    assert "CC BY-SA 4.0" in BUNDLED.header.credit
    assert "Antura" in BUNDLED.header.credit
    assert tuple(BUNDLED.header.speakers) == BUILTIN_VOICE_NAMES


def test_file_round_trips_under_any_filename(tmp_path):
    BUNDLED.save(tmp_path / "صوتي")
    np.testing.assert_array_equal(
        load_voice_file(tmp_path / "صوتي").synthesise(SCORE), load_voice().synthesise(SCORE)
    )


def test_output_rate_does_not_move_formants(tmp_path):
    def compute_band_levels_db(sample_rate):
        voice = load_voice_file(save_voice(tmp_path / "v.npz", sample_rate=sample_rate))
        power = np.abs(np.fft.rfft(voice.synthesise(SCORE), norm="forward")) ** 2
        return 10 * np.log10(power[:3000].reshape(10, -1).sum(axis=1))  # bands of 400 Hz

    assert compute_band_levels_db(16000) == pytest.approx(compute_band_levels_db(24000), abs=2)


def test_version_1_voice_synthesizes_emphatic_and_loan_vowels():
    samples = load_voice_file(VERSION_1_PATH).synthesise(SCORE)
    assert samples.shape == (SCORE.duration_ms * 16,)
    assert samples.reshape(len(SCORE.phones), -1)[[2, 4]].std(axis=1).min() > 0.02


def test_unsupported_version_is_named_in_error(tmp_path):
    with pytest.raises(InputError, match="version 3, not 2"):
        load_voice_file(save_voice(tmp_path / "v.npz", version=3))


CORRUPTIONS = {
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_text("hello"),
    "truncated": lambda path: path.write_bytes(BUNDLED_PATH.read_bytes()[:500_000]),
    "other arrays": lambda path: np.savez(path, x=np.zeros(3)),
    "no weights": lambda path: save_voice(path, weights={}),
    "no weights in version 1": lambda path: save_voice(path, {}, version=1, base_pitch=120),
    "no speaker": lambda path: save_voice(path, speakers={}),
    "short embedding": lambda path: save_speaker(path, embedding=[0.0]),
    "zero formant ratio": lambda path: save_speaker(path, formant_ratio=0),
    "unsupported sample rate": lambda path: save_voice(path, sample_rate=12345),
    "misshapen": lambda path: save_voice(
        path, BUNDLED.weights | {"postfilter.output.bias": np.zeros(3)}
    ),
    "NaN weights": lambda path: save_voice(
        path, BUNDLED.weights | {"acoustic.output.bias": np.array(np.nan)}
    ),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_file_raises_single_line_error(tmp_path, corruption):
    CORRUPTIONS[corruption](path := tmp_path / "v.npz")
    with pytest.raises(InputError, match=r"^.*v\.npz is not an avtts voice, or is damaged; .*$"):
        load_voice_file(path)


@pytest.mark.parametrize("name", ["missing.npz", "."])
def test_unreadable_path_raises_input_error(tmp_path, name):
    with pytest.raises(InputError, match="cannot read"):
        load_voice_file(tmp_path / name)
