"""Files of release 0.1.0 open through the public interface, with that release's results."""

import dataclasses
import http.client
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

import avtts
from avtts import text
from avtts.face.head import load_head, measure
from avtts.lipread import Phrasebook
from avtts.voices import load_voice

#: The modification time of the lexicon and emotions, which is part of a batch row's fingerprint.
USER_FILE_MTIME_NS = 1_700_000_000 * 10**9
#: The rate that the changelog gives for the default pace of the release.
RELEASE_RATE = 0.75
#: For each page's shortcut, the values of its controls by accessible name.
EXPECTED_APP_CONTROLS = {
    "initial": {"Text to lip-read": "باب البيت", "Loop": True, "Speed": "¾ speed", "Mute": True},
    "Ctrl+1": {
        "Text to speak": "[joy] صباح الخير\nسطر ثان",
        "Show vowels": False,
        "Strength": 99,
        "Sadness": True,
        "Loop": True,
        "Voice": "Woman",
        "Rate": "\u20661.1×\u2069",
        "Head": "Woman",
        "View": "Angled",
        "Background": "green",
    },
    "Ctrl+3": {"Speed": "½ speed"},
    "Ctrl+4": {
        "Learner": "سارة",
        "3 · Words": True,
        "Sound": "In noise",
        "Speed": "½ speed",
        "View": "Whole face",
    },
    "Ctrl+6": {"Shown as": "Voice alone", "Sentences for each emotion": "1"},
    "Ctrl+7": {"Show the speaker's emotion": True, "Show inside the mouth": False},
    "Ctrl+8": {"Choose a word": "نَاب", "Speed": "½ speed"},
}


@pytest.mark.usefixtures("release_home")
def test_lexicon_entries_override_pronunciation():
    assert text.diacritize("WHO") == "مُنَظَّمَةُ الصِّحَّةِ"
    assert text.phonemes("جوجل") == "G 'uu. G i. l"
    assert text.diacritize("في عمان") == "فِي عَمَّانَ"


@pytest.mark.usefixtures("release_home")
def test_user_emotion_controls_voice_and_face():
    """The file sets every documented field."""
    assert "disgust" in avtts.emotion_names()
    (utterance,) = avtts.speak("وصل القطار", emotion="اشمئزاز", rate=RELEASE_RATE)
    pitches = [hertz for phone in utterance.score.phones for _, hertz in phone.pitch]
    assert utterance.end == pytest.approx(2.085, rel=0.03)
    assert np.median(pitches) == pytest.approx(107, rel=0.03)
    expected_peaks = {
        "emotion.levator_nasi": 1.0,
        "emotion.levator_labii": 0.6,
        "emotion.procerus": 0.5,
        "emotion.corrugator": 0.421,
        "lower_lid": 6.0,
        "head_right": 4.09,
        "jaw": 6.508,
    }
    curves = utterance.animation(fps=25).curves
    peaks = {name: curves[name].max() for name in expected_peaks}
    assert peaks == pytest.approx(expected_peaks, rel=0.03)


def test_trained_voice_synthesizes_speech(fixture_directory):
    path = fixture_directory / "voice.npz"
    assert load_voice(path).base_pitch == 143
    (utterance,) = avtts.speak("وصل القطار", voice=path)
    assert utterance.sample_rate == 16000
    power = np.abs(np.fft.rfft(utterance.samples)) ** 2
    frequencies = np.fft.rfftfreq(len(utterance.samples), 1 / utterance.sample_rate)
    assert np.average(frequencies, weights=power) == pytest.approx(625, rel=0.15)
    assert utterance.samples.std() == pytest.approx(0.059, rel=0.15)


@pytest.mark.parametrize(
    ("method", "expected_statistics"),
    [
        ("network", {"jaw_y": (-1.32, 0.32), "tongue_back_x": (-55.398, 0.745)}),
        ("hmm", {"jaw_y": (-1.906, 0.826), "tongue_back_x": (-53.367, 1.193)}),
    ],
)
def test_trained_inversion_model_gives_same_tracks(method, expected_statistics, fixture_directory):
    """The statistics are the mean and the standard deviation, in millimeters."""
    recording, model = fixture_directory / "speech.flac", fixture_directory / "inversion.npz"
    (utterance,) = avtts.lipsync(recording, model=model, method=method)
    for name, expected in expected_statistics.items():
        track = utterance.tracks[name]
        assert (track.mean(), track.std()) == pytest.approx(expected, abs=0.05), name


def test_user_head_gives_same_measurements(fixture_directory):
    path = fixture_directory / "head.glb"
    measurements = dataclasses.asdict(measure(load_head(path), {"jaw": 7.5}))
    expected = {"lip_gap": 13.19, "mouth_width": 49.24, "lip_to_teeth": 11.45, "lid_gap": 9.24}
    assert {name: measurements[name] for name in expected} == pytest.approx(expected, abs=0.1)


def test_female_landmark_field_selects_female_voice(fixture_directory):
    (utterance,) = avtts.speak("لا", head=fixture_directory / "head.glb")
    (expected,) = avtts.speak("لا", voice="builtin-female")
    assert utterance.score.phones == expected.score.phones


def test_timeline_has_same_keys_and_values(fixture_directory, tmp_path):
    avtts.speak("لا، وصل 3 طلاب.", emotion="joy", rate=RELEASE_RATE).save(
        tmp_path / "timeline.json"
    )
    actual = json.loads((tmp_path / "timeline.json").read_bytes())
    expected = json.loads((fixture_directory / "timeline.json").read_bytes())
    assert actual["version"] == expected["version"]
    assert actual["duration"] == pytest.approx(expected["duration"], abs=0.005)
    for key in ("words", "phonemes"):
        assert actual[key] == [pytest.approx(entry, abs=0.005) for entry in expected[key]]


def test_batch_skips_finished_rows(release_home, fixture_directory, tmp_path):
    for name in ("lexicon.txt", "emotions.yaml"):
        os.utime(release_home / name, ns=(USER_FILE_MTIME_NS, USER_FILE_MTIME_NS))
    directory = shutil.copytree(fixture_directory / "batch", tmp_path / "batch")
    output_directory = directory / "output"
    outcomes = avtts.Batch(directory / "jobs.csv", output_directory, formats=["srt"])
    assert {outcome.row: (outcome.was_finished, *outcome.files) for outcome in outcomes} == {
        2: (True, output_directory / "yes.srt"),
        3: (True, output_directory / "nested/no.srt"),
        4: (True, output_directory / "jobs-0004.srt"),
    }


@pytest.mark.usefixtures("release_home")
def test_lipread_store_recognizes_enrolled_phrases(fixture_directory):
    recognition = Phrasebook().recognise(fixture_directory / "mouthed_phrase.mp4")
    assert [(phrase.text, phrase.emotion, phrase.examples) for phrase in recognition.phrases] == [
        ("شكرا", "joy:0.5", 1),
        ("أريد ماء", "neutral", 1),
    ]
    assert recognition.sure


@pytest.mark.usefixtures("release_home")
def test_lipread_account_signs_in_and_lists_phrases(run_cli):
    assert run_cli("lipread", "accounts") == "مريم\t1\n"
    command = [sys.executable, "-m", "avtts", "lipread", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            headers = {"Origin": url.rstrip("/")}
            credentials = json.dumps({"name": "مريم", "password": "fixture password"})
            with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as client:
                client.request("POST", "/api/session", credentials, headers)
                response = client.getresponse()
                body = response.read()
                assert response.status < 300, body
                headers["Cookie"] = response.headers["Set-Cookie"].partition(";")[0]
                client.request("GET", "/api/phrases", headers=headers)
                phrases = json.load(client.getresponse())
        finally:
            server.terminate()
    keys = ("id", "text", "emotion", "gloss", "topic", "examples")
    assert [tuple(phrase[key] for key in keys) for phrase in phrases] == [
        (3, "نعم", "neutral", "Yes", "basics", 0),
        (4, "شكرا", "joy", "", "", 1),
    ]


@pytest.mark.usefixtures("release_home")
def test_app_restores_settings_and_drafts(run_python, x_display):
    """The system language is Arabic, so the English names show that `language` was restored."""
    script = Path(__file__).with_name("inspect_app.py")
    shortcuts = [keys for keys in EXPECTED_APP_CONTROLS if keys != "initial"]
    environment = x_display | {"LANGUAGE": "ar", "QT_QPA_PLATFORM": "xcb"}
    state = json.loads(run_python(script, *shortcuts, environment=environment))
    assert state["size"] == [1000, 640]
    assert "+12" in state["pages"]["initial"]["Noise"]
    for page, expected in EXPECTED_APP_CONTROLS.items():
        assert {name: state["pages"][page].get(name) for name in expected} == expected
