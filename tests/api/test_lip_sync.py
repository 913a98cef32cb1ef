"""`avtts.lipsync`: the animation and the output files for a recording."""

import json
import shutil
import tracemalloc

import av
import numpy as np
import pytest
import soundfile
from scipy.signal import correlate, resample_poly

import avtts
from avtts.export import FORMATS
from avtts.face.head.measurements import measure
from avtts.listen.emotion import Mood
from avtts.listen.inversion import METHODS, TRACKS
from avtts.media.audio_reader import read_samples

LOW_RESOLUTION = {"size": (64, 64), "fps": 10}


def get_curve(clip, control, fps=25):
    return np.concatenate([utterance.animation(fps).curves[control] for utterance in clip])


def find_intervals(clip, *phonemes):
    return [
        (utterance.times[index], utterance.times[index + 1])
        for utterance in clip
        for index, phone in enumerate(utterance.score.phones)
        if phone.phoneme in phonemes
    ]


def test_lips_close_on_bilabials_and_open_on_a(synthesized_clip, speech_path):
    clip = avtts.lipsync(speech_path)
    poses = [pose for utterance in clip for pose in utterance.animation(25).iter_poses()]
    lip_gaps = np.array([measure(clip.render_config.head, pose).lip_gap for pose in poses])

    def detect_closures(source):
        intervals = find_intervals(source, "b", "m")
        return [
            lip_gaps[round(25 * start) : round(25 * end) + 1].min() < 0.5
            for start, end in intervals
        ]

    assert all(detect_closures(clip))
    assert (
        np.mean(detect_closures(synthesized_clip)) > 0.8
    )  # a b that is never released, as in شربت, may go undetected
    for start, end in find_intervals(synthesized_clip, "aa"):
        assert lip_gaps[round(25 * (start + end) / 2)] > 4
    assert lip_gaps[-1] < 0.5


def test_method_selects_articulation_model(speech_path):
    network, hmm = (
        get_curve(avtts.lipsync(speech_path, method=method), "jaw") for method in METHODS
    )
    assert hmm.max() > 3 and np.abs(network - hmm).max() > 1


def test_recorded_speech_drives_blinks_brows_and_seeded_head_motion(speech_path):
    clip = avtts.lipsync(speech_path)
    assert get_curve(clip, "blink").max() == 1
    assert get_curve(clip, "emotion.frontalis_outer").max() > 0.02
    assert np.ptp(get_curve(clip, "head_up")) > 1
    assert np.array_equal(get_curve(clip, "head_up"), get_curve(clip, "head_up"))
    assert not np.array_equal(
        get_curve(clip, "head_up"), get_curve(avtts.lipsync(speech_path, seed=1), "head_up")
    )


def test_transcript_gives_words_and_times(synthesized_clip, speech_path, tmp_path):
    (tmp_path / "words.txt").write_text(synthesized_clip.text, "cp1256")
    (tmp_path / "words.srt").write_text(
        f"1\n00:00:09,000 --> 00:00:10,000\n{synthesized_clip.text}", "utf-8"
    )
    expected = [timed_word for utterance in synthesized_clip for timed_word in utterance.words]
    for text in (synthesized_clip.text, tmp_path / "words.txt", tmp_path / "words.srt"):
        actual = [
            timed_word
            for utterance in avtts.lipsync(speech_path, text)
            for timed_word in utterance.words
        ]
        assert [item.word.text for item in actual] == [item.word.text for item in expected]
        assert [item.start for item in actual] == pytest.approx(
            [item.start for item in expected], abs=0.08
        )


@pytest.mark.parametrize("tag", ["anger", "neutral"])
def test_emotion_option_applies_until_inline_tag(synthesized_clip, speech_path, tmp_path, tag):
    text = "المعلم: " + synthesized_clip.text.replace("هل", f"[{tag}] هل")
    avtts.lipsync(speech_path, text, emotion="فرح").save(tmp_path / "a.json")
    words = json.loads((tmp_path / "a.json").read_bytes())["words"]
    assert [word["emotion"] for word in words] == 3 * ["joy"] + 3 * [tag]
    assert get_curve(avtts.lipsync(speech_path, emotion="joy"), "emotion.zygomatic").max() > 0.5


def test_auto_emotion_follows_tracked_emotion(synthesized_clip, speech_path, monkeypatch):
    assert len(list(avtts.lipsync(speech_path, emotion="تلقائي"))) > 0
    # The emotion model has its own tests. This replacement reports joy from the second sentence on.
    change_seconds, joy = list(synthesized_clip)[1].start, avtts.Emotion.parse("joy:0.8")
    moods = [Mood(n / 2, joy if n / 2 >= change_seconds else avtts.Emotion()) for n in range(20)]
    monkeypatch.setattr("avtts.listen.emotion.follow_emotion", lambda _: iter(moods))
    clip = avtts.lipsync(speech_path, synthesized_clip.text, emotion="auto")
    words = [timed_word.word for utterance in clip for timed_word in utterance.words]
    assert [word.style.emotion.name for word in (words[0], words[-1])] == ["neutral", "joy"]
    smile = get_curve(clip, "emotion.zygomatic")
    assert (
        smile[: round(25 * (change_seconds - 0.7))].max()
        < 0.25
        < 0.5
        < smile[round(25 * change_seconds) :].max()
    )
    assert np.abs(np.diff(smile)).max() < 0.15


def test_save_writes_every_format(synthesized_clip, speech_path, tmp_path):
    paths = [tmp_path / f"a{extension}" for extension in FORMATS]
    progress_values = []
    clip = avtts.lipsync(speech_path, synthesized_clip.text, captions=True, **LOW_RESOLUTION)
    clip.save(*paths, progress=progress_values.append)
    assert all(path.stat().st_size > 60 for path in paths)
    assert np.diff(progress_values).min() > -1e-9 and progress_values[-1] == 1
    assert "هل شربت الماء؟" in (tmp_path / "a.srt").read_text("utf-8")
    assert avtts.speak(tmp_path / "a.pho").duration == clip.duration


def test_timeline_has_tracks_and_recognized_phonemes(speech_path, tmp_path):
    avtts.lipsync(speech_path).save(tmp_path / "a.json")
    timeline = json.loads((tmp_path / "a.json").read_bytes())
    duration, tracks, phonemes = (timeline[key] for key in ("duration", "tracks", "phonemes"))
    assert duration == pytest.approx(soundfile.info(speech_path).duration, abs=0.001)
    assert (timeline["version"], timeline["words"], tracks.pop("fps")) == (1, [], 100)
    assert {name: len(track) for name, track in tracks.items()} == dict.fromkeys(
        TRACKS, -(-round(1000 * duration) // 10)
    )
    assert [0, *(item["end"] for item in phonemes)] == [*(x["start"] for x in phonemes), duration]


def test_save_preserves_original_audio(speech_path, tmp_path):
    samples, sample_rate = soundfile.read(speech_path)
    voice = resample_poly(samples, 44_100, sample_rate)
    high_tone = 0.05 * np.sin(2 * np.pi * 12_000 * np.arange(len(voice)) / 44_100)
    soundfile.write(tmp_path / "in.wav", np.c_[voice + high_tone, voice][:-7], 44_100)
    avtts.lipsync(tmp_path / "in.wav", **LOW_RESOLUTION).save(
        tmp_path / "a.wav", tmp_path / "a.mp4"
    )
    (original, rate), (saved, saved_rate) = (
        soundfile.read(tmp_path / x) for x in ("in.wav", "a.wav")
    )
    assert rate == saved_rate and np.array_equal(original, saved)
    with av.open(tmp_path / "a.mp4") as video:
        left, right = np.hstack([frame.to_ndarray() for frame in video.decode(audio=0)])
    assert (left - right).std() == pytest.approx(high_tone.std(), rel=0.2)
    expected = resample_poly(voice, 160, 147)
    assert abs(correlate(right, expected).argmax() - len(expected) + 1) < 48


def test_miswired_stereo_and_unscaled_floats_match_clean_file(speech_path, tmp_path):
    voice, sample_rate = soundfile.read(speech_path)
    voice /= np.abs(voice).max()
    for gains in ([0, 1], [1, -1], [20_000]):
        soundfile.write(tmp_path / "in.wav", np.outer(voice, gains), sample_rate, "FLOAT")
        sound = np.concatenate(
            [utterance.sound for utterance in avtts.lipsync(tmp_path / "in.wav")]
        )
        assert sound == pytest.approx(voice[:, None], abs=1e-4)


def test_utterance_samples_are_readable_in_any_order(synthesized_clip, speech_path):
    utterances = list(avtts.lipsync(speech_path, synthesized_clip.text))
    sound = np.concatenate([utterance.samples for utterance in reversed(utterances)][::-1])
    sample_rate = utterances[0].sample_rate
    assert len(utterances) > 1 and np.array_equal(sound, read_samples(speech_path, sample_rate))


@pytest.mark.parametrize("noise_amplitude", [0, 0.05])
def test_lipsync_warns_and_keeps_jaw_closed_without_speech(tmp_path, noise_amplitude):
    soundfile.write(
        tmp_path / "a.wav", np.random.default_rng(0).normal(0, noise_amplitude, 48_000), 16_000
    )
    with pytest.warns(avtts.AvttsWarning, match="no speech"):
        assert get_curve(avtts.lipsync(tmp_path / "a.wav"), "jaw").max() < 0.5


def test_clipped_speech_gives_similar_jaw_curve(speech_path, tmp_path):
    samples, sample_rate = soundfile.read(speech_path)
    soundfile.write(tmp_path / "a.wav", (20 * samples).clip(-1, 1), sample_rate)
    jaws = [get_curve(avtts.lipsync(path), "jaw") for path in (speech_path, tmp_path / "a.wav")]
    assert np.corrcoef(jaws)[0, 1] > 0.7


@pytest.mark.filterwarnings("ignore:heard no speech")
@pytest.mark.parametrize("sample_count", [4410, 4411, 4851, 9000])
def test_short_recording_keeps_sample_count(speech_path, tmp_path, sample_count):
    soundfile.write(
        tmp_path / "a.wav", soundfile.read(speech_path)[0][3000:][:sample_count], 44_100
    )
    avtts.lipsync(tmp_path / "a.wav", **LOW_RESOLUTION).save(
        *(tmp_path / x for x in ("b.wav", "b.csv"))
    )
    assert soundfile.info(tmp_path / "b.wav").frames == sample_count


def test_invalid_input_raises_input_error_and_changes_no_file(speech_path, tmp_path):
    input_path = shutil.copy(speech_path, tmp_path / "input.wav")
    soundfile.write(tmp_path / "click.wav", np.ones(80), 16_000)
    wrong_transcript = (
        "ذهب الطلاب إلى المدرسة في الصباح الباكر ثم عادوا إلى بيوتهم بعد الظهر سالمين"
    )
    for call, message in [
        (lambda: avtts.lipsync(input_path).save(tmp_path / "a.json", input_path), "also an input"),
        (lambda: avtts.lipsync(input_path).save(tmp_path / "a.srt"), "--text"),
        (lambda: avtts.lipsync(input_path, captions=True), "--text"),
        (lambda: avtts.lipsync(input_path, ""), "is empty"),
        (
            lambda: avtts.lipsync(input_path, wrong_transcript, **LOW_RESOLUTION).save(
                tmp_path / "a.mp4"
            ),
            "transcript",
        ),
        (lambda: avtts.lipsync(input_path, method="magic"), "network, hmm"),
        (lambda: avtts.lipsync(input_path, model=input_path), "not an inversion model"),
        (lambda: avtts.lipsync(input_path, seed=-1), "negative"),
        (lambda: avtts.lipsync(tmp_path / "click.wav"), "too short"),
    ]:
        with pytest.raises(avtts.InputError, match=message):
            call()
    assert {path.name for path in tmp_path.iterdir()} == {"input.wav", "click.wav"}
    assert input_path.read_bytes() == speech_path.read_bytes()


def test_memory_is_independent_of_recording_duration(speech_path, tmp_path):
    def measure_peak_memory(repeat_count):
        soundfile.write(
            tmp_path / "in.wav",
            np.tile(soundfile.read(speech_path)[0].repeat(2), repeat_count),
            48_000,
        )
        tracemalloc.start()
        avtts.lipsync(tmp_path / "in.wav").save(tmp_path / "a.json", tmp_path / "a.wav")
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    assert measure_peak_memory(14) > measure_peak_memory(30) - 2_000_000
