"""The voice trainer, on a small corpus that the built-in voice synthesizes."""

from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from scipy.signal import resample_poly

from avtts.core.phonemes import CONSONANTS, PAUSE
from avtts.core.score import Phone, Score
from avtts.errors import AvttsWarning, InputError
from avtts.prosody import compose
from avtts.text import read
from avtts.voices import load_voice
from avtts.voices.builtin.linguistic_features import PhoneSegment, score_to_segments
from scripts.train_voice import __main__ as cli
from scripts.train_voice import compare, corpus, labels

WORD = (("_", 150), ("s", 150), ("aa", 200), ("m", 100), ("ii", 200), ("_", 150))
SCORE = Score(tuple(Phone(name, ms, ((0.5, 140),)) for name, ms in WORD))
VOICE = load_voice("builtin")
SAMPLES = VOICE.synthesise(SCORE)
SENTENCES = ("سَمِعَ الْوَلَدُ صَوْتَ الْمَطَرِ", "كَتَبَ سَالِمٌ دَرْسَ الْعُلُومِ", "جَلَسَ الْمُعَلِّمُ فِي الْمَكْتَبِ")


def write_textgrid(path, word=WORD, tier_name="phones", file_format="long_textgrid"):
    ends = list(accumulate(ms / 1000 for _, ms in word))
    entries = list(zip([0, *ends], ends, (name for name, _ in word), strict=False))
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier(tier_name, entries))
    path.parent.mkdir(exist_ok=True)
    grid.save(str(path), file_format, includeBlankSpaces=True)


def write_utterance(directory, name):
    write_textgrid(directory / f"{name}.TextGrid")
    soundfile.write(directory / f"{name}.wav", SAMPLES, VOICE.sample_rate)


def write_transcribed_recordings(directory):
    """Write a recording and a transcript of each of `SENTENCES`, and return their Scores."""
    scores = [next(compose(read(text), base_pitch=VOICE.base_pitch)) for text in SENTENCES]
    for index, (text, score) in enumerate(zip(SENTENCES, scores, strict=True)):
        soundfile.write(directory / f"{index}.wav", VOICE.synthesise(score), VOICE.sample_rate)
        (directory / f"{index}.txt").write_text(text + "\r\n", encoding="utf-8-sig")
    return scores


@pytest.mark.usefixtures("torch")
def test_adapted_voice_loads_and_approaches_corpus(tmp_path):
    def measure_tilt_db(samples, sample_rate):
        power = np.abs(np.fft.rfft(samples[350 * sample_rate // 1000 :][: sample_rate // 10])) ** 2
        return 10 * np.log10(power[200:500].sum() / power[:100].sum())

    write_textgrid(tmp_path / "one.TextGrid")
    bright = np.diff(SAMPLES, n=2)
    soundfile.write(tmp_path / "one.wav", bright, VOICE.sample_rate, "FLOAT")
    output = tmp_path / "voice.npz"
    with pytest.warns(AvttsWarning, match="the corpus lacks"):
        cli.main([str(tmp_path), "-o", str(output), "--epochs", "25", "--sample-rate", "16000"])
    voice = load_voice(output)
    assert (voice.sample_rate, voice.base_pitch) == (16000, pytest.approx(140, rel=0.03))
    initial_db, expected_db = (measure_tilt_db(x, VOICE.sample_rate) for x in (SAMPLES, bright))
    actual_db = measure_tilt_db(voice.synthesise(SCORE), 16000)
    assert abs(actual_db - expected_db) < abs(initial_db - expected_db) / 3


def test_read_corpus_aligns_plain_transcripts(tmp_path):
    scores = write_transcribed_recordings(tmp_path)
    (tmp_path / "README.txt").write_text("It has no recording, so it is no transcript.")
    errors_ms = []
    for utterance, score in zip(corpus.read_corpus(tmp_path, "avtts"), scores, strict=True):
        actual, expected = (
            [
                (segment.phoneme, end_ms)
                for segment, end_ms in zip(x, accumulate(s.duration_ms for s in x), strict=True)
                if segment.phoneme != PAUSE
            ]
            for x in (utterance.segments, score_to_segments(score))
        )
        assert [phoneme for phoneme, _ in actual] == [phoneme for phoneme, _ in expected]
        errors_ms += [a - b for (_, a), (_, b) in zip(actual, expected, strict=True)]
    assert np.median(np.abs(errors_ms)) < 15


def test_alignment_corrects_vowel_and_skips_mismatched_transcript(tmp_path):
    write_transcribed_recordings(tmp_path)
    (tmp_path / "0.txt").write_text(SENTENCES[0].replace("الْوَلَدُ", "الْوَلَدِ"), encoding="utf-8")
    (tmp_path / "2.txt").write_text(" ".join(SENTENCES * 3), encoding="utf-8")
    with pytest.warns(AvttsWarning, match=r"2\.wav: its transcript does not match"):
        first, _ = corpus.read_corpus(tmp_path, "avtts")
    assert "waladus." in "".join(segment.phoneme for segment in first.segments)


def test_textgrid_takes_precedence_over_transcript(tmp_path):
    write_utterance(tmp_path, "one")
    (tmp_path / "one.lab").write_text("كتاب", encoding="utf-8")
    (utterance,) = corpus.read_corpus(tmp_path, "avtts")
    assert [(s.phoneme, round(s.duration_ms)) for s in utterance.segments] == list(WORD)


def test_read_corpus_accepts_montreal_forced_aligner_textgrid(tmp_path):
    (tmp_path / "a.TextGrid").write_bytes(Path(__file__).with_name("mfa.TextGrid").read_bytes())
    soundfile.write(tmp_path / "a.wav", np.zeros(8000), 16000)
    (utterance,) = corpus.read_corpus(tmp_path, "avtts")
    assert [segment.phoneme for segment in utterance.segments] == ["_", "b", "aa", "b", "_"]


@pytest.mark.parametrize(
    ("notation", "label", "expected"),
    [
        ("avtts", "'aa.", PhoneSegment("aa.", 1, is_stressed=True)),
        ("avtts", "s.:", PhoneSegment("s.", 1, is_geminate=True)),
        ("avtts", "i0", None),
        ("halabi", "II0'", PhoneSegment("ii.", 1, is_stressed=True)),
        ("halabi", "u1", PhoneSegment("u", 1)),
        ("halabi", "SS", PhoneSegment("s.", 1, is_geminate=True)),
        ("halabi", "E", PhoneSegment("H", 1)),
        ("halabi", "EE", PhoneSegment("H", 1, is_geminate=True)),
        ("halabi", "H", PhoneSegment("X", 1)),
        ("halabi", "Ah", PhoneSegment("?", 1)),
        ("halabi", "sil", PhoneSegment("_", 1)),
        ("halabi", "dist", PhoneSegment("_", 1)),
        ("halabi", "J", PhoneSegment("Z", 1)),
        ("halabi", "G", PhoneSegment("k", 1)),
        ("avtts", "spn", PhoneSegment("_", 1)),
        ("avtts", "ˈuː", PhoneSegment("uu", 1, is_stressed=True)),
        ("avtts", "ðˤː", PhoneSegment("z.", 1, is_geminate=True)),
        ("avtts", "d͡ʒ", PhoneSegment("Z", 1)),
    ],
)
def test_label_to_segment_parses_notation(notation, label, expected):
    assert labels.label_to_segment(label, 1, notation) == expected


def test_ipa_symbols_cover_every_consonant():
    symbols = "ʔ b t θ dʒ ħ x d ð r z s ʃ sˤ dˤ tˤ ðˤ ʕ ɣ f q k l m n h w j"
    segments = [labels.label_to_segment(symbol, 1, "avtts") for symbol in symbols.split()]
    assert segments == [PhoneSegment(consonant, 1) for consonant in CONSONANTS]


def test_halabi_symbols_cover_every_consonant():
    segments = {labels.label_to_segment(chr(code), 1, "halabi") for code in range(33, 127)}
    assert segments >= {PhoneSegment(consonant, 1) for consonant in CONSONANTS}


def test_read_corpus_accepts_utf16_stereo_and_separate_directories(tmp_path):
    blanks = [("" if name == "_" else name, ms) for name, ms in WORD]
    grid = tmp_path / "textgrid" / "ARA NORM  0002.textgrid"
    write_textgrid(grid, blanks, tier_name="Phonemes", file_format="short_textgrid")
    grid.write_text(grid.read_text(), encoding="utf-16", newline="\r\n")
    (tmp_path / "wav").mkdir()
    stereo = np.tile(resample_poly(SAMPLES, 2, 1)[:, None], 2)
    soundfile.write(tmp_path / "wav" / "ARA NORM  0002.WAV", stereo, 48000)

    (utterance,) = corpus.read_corpus(tmp_path, "avtts")
    assert [(s.phoneme, round(s.duration_ms)) for s in utterance.segments] == list(WORD)
    assert np.corrcoef(utterance.read_samples(VOICE.sample_rate), SAMPLES)[0, 1] > 0.98


CORRUPTIONS = {
    "0 recordings have its name": lambda grid: grid.with_suffix(".wav").unlink(),
    "recording cannot be read": lambda grid: grid.with_suffix(".wav").write_text("x"),
    "not a TextGrid": lambda grid: grid.write_text("x"),
    "no interval tier named": lambda grid: write_textgrid(grid, tier_name="words"),
    "'i0' is not a label of avtts": lambda grid: write_textgrid(grid, [("i0", 950)]),
    "align it again": lambda grid: write_textgrid(grid, WORD * 2),
}


@pytest.mark.parametrize("cause", CORRUPTIONS)
def test_read_corpus_names_and_skips_invalid_file(tmp_path, cause):
    write_utterance(tmp_path, "bad")
    CORRUPTIONS[cause](tmp_path / "bad.TextGrid")
    with pytest.raises(InputError, match=f"bad.TextGrid: .*{cause}"):
        corpus.read_corpus(tmp_path, "avtts")
    write_utterance(tmp_path, "good")
    with pytest.warns(AvttsWarning, match=f"bad.TextGrid: .*{cause}"):
        assert len(corpus.read_corpus(tmp_path, "avtts")) == 1


def test_compare_reports_small_differences_for_voices_own_output(tmp_path, capsys):
    write_utterance(tmp_path, "one")
    compare.main([str(tmp_path)])
    rows = [line.split()[1:] for line in capsys.readouterr().out.splitlines()[1:]]
    levels_db, lags_ms = np.array(rows, dtype=float).T
    assert len(rows) == len(compare.BAND_EDGES_HZ) - 1
    assert np.abs(levels_db).max() < 3
    assert np.median(np.abs(lags_ms)) <= 2


def test_trainer_does_not_overwrite_existing_file(tmp_path):
    write_utterance(tmp_path, "one")
    (output := tmp_path / "voice.npz").write_text("existing")
    with pytest.raises(SystemExit, match="name a new file"):
        cli.main([str(tmp_path), "-o", str(output)])
    assert output.read_text() == "existing"
