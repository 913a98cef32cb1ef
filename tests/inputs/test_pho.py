import subprocess
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import avtts
from avtts.core.emotions import NEUTRAL
from avtts.core.phonemes import PHONEMES
from avtts.inputs.base import SynthesisConfig
from avtts.inputs.pho import PhoSource, parse_pho

MBROLA_DATABASE = "/usr/share/mbrola/ar1/ar1"


def speak_pho(tmp_path, content, **options):
    (tmp_path / "in.pho").write_text(content)
    return avtts.speak(tmp_path / "in.pho", **options)


def parse_fields(content):
    return [(p.phoneme, p.duration_ms, p.pitch) for p in parse_pho(content, name="a")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\r\n", "\r"])
def test_parse_pho_reads_comments_ratios_and_parenthesized_points(line_end):
    content = (
        "; a note\n_\t100\n\nb 80.4 ; closed\n;; T=2\n;; F=0.5\na: 60.2 (0,200) (100, 300)\n#\n"
    )
    assert parse_fields(content.replace("\n", line_end)) == [
        ("_", 100, ()),
        ("b", 80, ()),
        ("aa", 121, ((0, 100), (1, 150))),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "b 80 50 110\r\na 120\r\n_ 50\r\0",
        "a 120\r\r\n\r\0",
        "a 120\0ignored",
        "b 58\r 20 118\na 120",
        "; a comment\ra 900\na 120",
        "a 120 50 110\n_ 100 0 18",
        "a 120 50 18 60 2000",
        "a 120 -10 100 150 0",
        "a 1.2e2 +50 1E2",
        "a 120(50,100)( 60 , 110 )",
        "a 120\n#flush\n;; FLUSH !!\n!!\na 120",
        ";;T = 2 times\na 120",
        "a 15000 50 100",
    ],
)
def test_parse_pho_matches_duration_of_mbrola(content):
    content = f"_ 50\n{content}\n_ 50\n"
    command = ["mbrola", MBROLA_DATABASE, "-", "-.raw"]
    expected_ms = len(subprocess.check_output(command, input=content.encode())) / 32
    with warnings.catch_warnings(action="ignore"):
        phones = parse_pho(content, name="a")
    assert sum(phone.duration_ms for phone in phones) == pytest.approx(expected_ms, abs=50)


def test_parse_pho_clamps_values_and_warns_with_first_line():
    with pytest.warns(avtts.AvttsWarning, match="first at line 2"):
        fields = parse_fields("_ 50 0 18\na 80 -5 5 120 9000\nb -20")
    assert fields == [("_", 50, ((0, 20),)), ("a", 80, ((0, 20), (1, 1000)))]


def test_parse_pho_keeps_pitch_of_zero_length_phone():
    assert parse_fields("_ 0 20 109\na 80 50 120") == [("a", 80, ((0, 109), (0.5, 120)))]


def test_score_without_pitch_points_uses_base_or_last_f0(tmp_path):
    clip = speak_pho(tmp_path, "a 80\n_ 300\na 80 50 90\n_ 300\na 80", voice="builtin-female")
    f0_hz = [value for u in clip for phone in u.score.phones for _, value in phone.pitch]
    assert f0_hz == [clip.render_config.first_speaker.voice.base_pitch, 90, 90]


def test_exported_pho_is_read_back_with_same_duration(tmp_path):
    clip = avtts.speak("صباح الخير. [pause 5s] كيف حالك؟")
    clip.save(tmp_path / "a.pho")
    assert avtts.speak(tmp_path / "a.pho").duration == clip.duration
    fast_clip = avtts.speak(tmp_path / "a.pho", rate=2)
    assert fast_clip.duration == pytest.approx(clip.duration / 2, abs=0.001)


@pytest.mark.parametrize("voice", ["builtin", "mbrola-ar1", "mbrola-ar2"])
def test_espeak_output_is_synthesized_and_exported(tmp_path, voice):
    command = ["espeak-ng", "-q", "--pho", "-v", "mb-ar1", "مَرْحَبًا بِكُمْ، صَبَاحُ الْخَيْرِ"]
    content = subprocess.check_output(command, text=True)
    clip = speak_pho(tmp_path, content, voice=voice, size=(64, 64), fps=10, captions=True)
    expected_ms = sum(int(line.split()[1]) for line in content.splitlines() if line)
    assert clip.duration * 1000 == expected_ms
    assert np.concatenate([utterance.samples for utterance in clip]).std() > 0.02
    names = "a.pho a.json a.tsv a.csv a.TextGrid a.png a.mp4"
    clip.save(*(tmp_path / name for name in names.split()))


PHO_LINES = st.tuples(st.sampled_from([*sorted(PHONEMES), *"_" * 20]), st.integers(1, 3000))


@given(st.lists(PHO_LINES, max_size=20), st.sampled_from([0.25, 1]))
def test_scores_preserve_phonemes_and_duration(lines, rate):
    lines = [*lines, ("a", 50)]
    phones = parse_pho("\n".join(f"{phoneme} {ms}" for phoneme, ms in lines), name="a")
    scores = list(PhoSource(phones).iter_scores(SynthesisConfig(NEUTRAL, 120, rate, 0)))
    assert sum(score.duration_ms for score in scores) == sum(ms for _, ms in lines) / rate
    phonemes = [phone.phoneme for score in scores for phone in score.phones if phone.phoneme != "_"]
    assert phonemes == [phoneme for phoneme, _ in lines if phoneme != "_"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("_ 100", "nothing to say"),
        ("a 50\nO 80", "line 2: 'O' is not an Arabic phoneme"),
        ("a", "line 1: .*write a phoneme, its milliseconds"),
        ("a 80 50", "pairs of percent and hertz"),
        ("a nan", "pairs of percent and hertz"),
        ("a 80 50 1e999", "pairs of percent and hertz"),
        ("a 99999", "60,000 ms at most"),
        ("a 80\n_ 99999999999", "past 24 hours"),
    ],
)
def test_invalid_file_raises_input_error_with_line(tmp_path, content, message):
    with pytest.raises(avtts.InputError, match=rf"in\.pho.*{message}"):
        speak_pho(tmp_path, content)
