"""The files of a project: its loudness, chapters and speakers, checked by outside readers."""

import json
import re
import subprocess
from dataclasses import replace
from itertools import pairwise

import numpy as np
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call

import avtts
from avtts.core.emotions import Emotion
from avtts.mixing.mixer import Mixer
from avtts.project.model import Music, Project, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions

LONG_NAME = "عبد الرحمن بن خالد"
DIALOGUE = """ليلى: مساء الخير وأهلا بكم في نشرة أخبار اليوم. نبدأ بالطقس.
عمر: [anger] هذا غير مقبول أبدا!
ليلى: [sadness] للأسف تهطل الأمطار غدا."""
CONTAINER_NAMES = ("a.mp4", "a.mov", "a.webm", "a.m4a", "a.mp3")


def create_speakers(voices):
    return {
        name: SpeakerConfig(options=ClipOptions().override(voice=voice))
        for name, voice in voices.items()
    }


def measure_with_ffmpeg(path):
    """Return the integrated loudness in LUFS and the true peak in dBTP."""
    command = [
        "ffmpeg",
        "-nostats",
        "-i",
        path,
        "-vn",
        "-af",
        "ebur128=peak=true",
        "-f",
        "null",
        "-",
    ]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    return [float(re.findall(rf"{key}: +(\S+)", log)[-1]) for key in ("I", "Peak")]


def probe(path, section):
    command = ["ffprobe", "-v", "error", f"-show_{section}", "-of", "json", path]
    return json.loads(subprocess.check_output(command))[section]


def read_cue_texts(path):
    text = re.sub("[\u202a-\u202c]", "", path.read_text("utf-8"))
    return re.findall(r"--> \S+\n(.*?)\n\n", text, re.DOTALL)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Built-in and MBROLA voices at 16 and 22.05 kHz, and a quiet recording at 44.1 kHz."""
    directory = tmp_path_factory.mktemp("inputs")
    avtts.speak("وهذا تقرير من مراسلنا.").save(directory / "speech.wav")
    ffmpeg = ["ffmpeg", "-v", "error"]
    convert = ["-i", "speech.wav", "-af", "volume=-20dB", "-ar", "44100", "-ac", "2", "report.flac"]
    subprocess.run([*ffmpeg, *convert], cwd=directory, check=True)
    noise = ["-f", "lavfi", "-i", "anoisesrc=c=brown:d=3:seed=1", "music.mp3"]
    subprocess.run([*ffmpeg, *noise], cwd=directory, check=True)
    return Project(
        scenes=(
            SceneConfig(duration=2.5, layout="voice-over"),
            SceneConfig(text=DIALOGUE, chapter="الطقس", layout="voice-over"),
            SceneConfig(text=f"{LONG_NAME}: شكرا لكم.", chapter="الطقس", layout="voice-over"),
            SceneConfig(recording=directory / "report.flac", headline="a=b; <تقرير>\n#2"),
        ),
        speakers=create_speakers(
            {"ليلى": "builtin-female", "عمر": "mbrola-ar2", LONG_NAME: "mbrola-ar1"}
        ),
        options=ClipOptions().override(size=(64, 64), fps=10),
        music=Music(directory / "music.mp3"),
    )


@pytest.fixture(scope="module")
def output_directory(project, tmp_path_factory):
    directory = tmp_path_factory.mktemp("outputs")
    names = (*CONTAINER_NAMES, "a.wav", "a.json", "a.srt", "a.vtt", "a.TextGrid")
    avtts.speak(project).save(*(directory / name for name in names))
    return directory


@pytest.fixture(scope="module")
def timeline(output_directory):
    return json.loads((output_directory / "a.json").read_bytes())


@pytest.mark.parametrize("name", [*CONTAINER_NAMES, "a.wav"])
def test_every_format_is_stereo_at_target_loudness(output_directory, name):
    streams = probe(output_directory / name, "streams")
    (audio,) = (stream for stream in streams if stream["codec_type"] == "audio")
    assert (audio["channels"], audio["sample_rate"]) == (2, "48000")
    loudness, peak = measure_with_ffmpeg(output_directory / name)
    assert loudness == pytest.approx(-16, abs=0.5)
    assert peak <= -1


def test_recording_is_as_loud_as_voices(output_directory, timeline, tmp_path):
    sound, rate = soundfile.read(output_directory / "a.wav")
    for scene in timeline["scenes"][1:]:
        samples = sound[round(scene["start"] * rate) : round(scene["end"] * rate)]
        soundfile.write(tmp_path / "scene.wav", samples, rate)
        assert measure_with_ffmpeg(tmp_path / "scene.wav")[0] == pytest.approx(-16, abs=1.5)


@pytest.mark.parametrize("target", [-16, -23])
@pytest.mark.parametrize("has_music", [False, True])
@pytest.mark.parametrize(
    "text", [DIALOGUE, "عمر: [anger] لا، هذا غير مقبول!"], ids=["long", "short"]
)
def test_loudness_reaches_target(project, tmp_path, target, has_music, text):
    music = project.music if has_music else None
    project = replace(project, scenes=(SceneConfig(text=text),), music=music, loudness=target)
    avtts.speak(project).save(tmp_path / "a.m4a")
    loudness, peak = measure_with_ffmpeg(tmp_path / "a.m4a")
    assert loudness == pytest.approx(target, abs=0.5)
    assert peak <= -1


@pytest.mark.parametrize("emotion", ["neutral", "anger", "sadness"])
@pytest.mark.parametrize("voice", ["builtin", "builtin-female"])
def test_preview_is_near_target(tmp_path, voice, emotion):
    options = ClipOptions(voice=voice, emotion=Emotion.parse(emotion))
    project = Project(scenes=(SceneConfig(text="مساء الخير. هذه أبرز الأخبار."),), options=options)
    timeline = avtts.speak(project).timeline
    mixer = Mixer(project, timeline.iter_utterances)
    sounds = [mixer.mix(item, is_preview=True).sound for item in timeline.iter_utterances()]
    soundfile.write(tmp_path / "a.wav", np.concatenate(sounds), 48_000)
    assert measure_with_ffmpeg(tmp_path / "a.wav")[0] == pytest.approx(-16, abs=1.5)


@pytest.mark.parametrize("name", CONTAINER_NAMES)
def test_chapters_cover_file(output_directory, timeline, name):
    chapters = probe(output_directory / name, "chapters")
    titles = [chapter["tags"]["title"] for chapter in chapters]
    assert titles == ["المقدمة", "الطقس", "a=b; <تقرير> #2"]
    boundaries = [0, 2.5, timeline["scenes"][3]["start"], timeline["duration"]]
    for chapter, expected in zip(chapters, pairwise(boundaries), strict=True):
        actual = float(chapter["start_time"]), float(chapter["end_time"])
        assert actual == pytest.approx(expected, abs=0.002)


def test_plain_text_has_stereo_only_in_video_and_no_chapters(tmp_path):
    avtts.speak("نعم", size=(64, 64)).save(*(tmp_path / name for name in CONTAINER_NAMES))
    assert not any(probe(tmp_path / name, "chapters") for name in CONTAINER_NAMES)
    channel_counts = [probe(tmp_path / name, "streams")[-1]["channels"] for name in CONTAINER_NAMES]
    assert channel_counts == [2, 2, 2, 1, 1]


def test_timeline_has_scenes_and_speakers(timeline):
    scenes = timeline["scenes"]
    assert scenes[0] == {"start": 0, "end": 2.5, "layout": "voice-over", "chapter": ""}
    assert [scene["layout"] for scene in scenes] == [*["voice-over"] * 3, "full"]
    assert [scene["end"] for scene in scenes] == [
        *(scene["start"] for scene in scenes[1:]),
        timeline["duration"],
    ]
    speakers = {word["text"]: word["speaker"] for word in timeline["words"]}
    assert [speakers[text] for text in ("مساء", "مقبول", "شكرا")] == ["ليلى", "عمر", LONG_NAME]


def test_subrip_names_each_turn_within_line_length(output_directory):
    texts = read_cue_texts(output_directory / "a.srt")
    names = [text.partition(":")[0] for text in texts if ":" in text]
    assert names == ["ليلى", "عمر", "ليلى", LONG_NAME]
    assert texts[0].startswith("ليلى: مساء")
    assert texts[-1] == f"{LONG_NAME}:\nشكرا لكم."
    assert max(len(line) for text in texts for line in text.splitlines()) <= 42


def test_webvtt_has_voice_span_in_each_cue(output_directory):
    texts = read_cue_texts(output_directory / "a.vtt")
    names = [re.fullmatch("<v (.+)>.+</v>", text)[1] for text in texts]
    assert names == ["ليلى", "ليلى", "عمر", "ليلى", LONG_NAME]


def test_speaker_name_stays_text_in_subtitles(tmp_path):
    project = Project(scenes=(SceneConfig(text="نعم"),), speakers={"{b}A&amp;B": SpeakerConfig()})
    avtts.speak(project).save(tmp_path / "a.srt", tmp_path / "a.vtt")
    assert read_cue_texts(tmp_path / "a.vtt") == ["<v {b}A&amp;amp;B>نعم</v>"]
    assert read_cue_texts(tmp_path / "a.srt") == ["{\u2060b}A&\u2060amp;B: نعم"]


def test_textgrid_has_interval_for_each_turn(output_directory, timeline):
    grid = parselmouth.read(str(output_directory / "a.TextGrid"))
    assert call(grid, "Get tier name", 4) == "speakers"
    for word in timeline["words"]:
        index = call(grid, "Get interval at time", 4, (word["start"] + word["end"]) / 2)
        assert call(grid, "Get label of interval", 4, index) == word["speaker"]
    assert call(grid, "Count intervals where", 4, "is equal to", "عمر") == 1


def test_mix_keeps_animation_of_recording(project):
    clip = avtts.speak(replace(project, scenes=project.scenes[3:]))
    source, mixed = next(clip.timeline.iter_utterances()), replace(next(iter(clip)))
    expected = list(source.animation(10).iter_poses())
    np.testing.assert_equal(list(mixed.animation(10).iter_poses()), expected)
    animation = mixed.get_presenter_animation(mixed.shot.speaker, 10)
    np.testing.assert_equal(list(animation.iter_poses()), expected)
