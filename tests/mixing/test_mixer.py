"""The mix of tones, each source at a frequency of its own so that its level can be measured."""

import subprocess
import tracemalloc
from dataclasses import dataclass, replace
from itertools import accumulate, islice

import numpy as np
import pytest
import soundfile
from scipy.signal import butter, sosfilt

from avtts.core.score import Phone, Score
from avtts.core.timeline import schedule_scores
from avtts.mixing.mixer import SAMPLE_RATE, Mixer
from avtts.pipeline.shot import Shot
from avtts.pipeline.utterance import Utterance
from avtts.project.model import MediaReference, Music, Project, SceneConfig

SPEECH_HZ, MUSIC_HZ, VIDEO_HZ = 1000, 700, 850
SPOKEN_SCENE = SceneConfig(text="نعم")
both_modes = pytest.mark.parametrize("is_preview", [False, True])


@dataclass(frozen=True, kw_only=True)
class ToneUtterance(Utterance):
    """A tone during each phone other than a pause, whose phase is continuous over the clip."""

    rate: int = 16_000
    amplitude: float = 0.1  #: that of a neutral voice
    channel_count: int = 1

    @property
    def sample_rate(self):
        return self.rate

    def _generate_audio(self):
        times = (self.first_sample + np.arange(self.sample_count)) / self.rate
        samples = self.amplitude * np.sin(2 * np.pi * SPEECH_HZ * times + 1)
        for phone, start, end in zip(self.score.phones, self.times, self.times[1:], strict=False):
            if phone.phoneme == "_":  # with ramps outside the pause, which prevent clicks
                samples *= np.sin(
                    np.clip(np.maximum(start - times, times - end) * 50, 0, 1)
                ) / np.sin(1)
        return np.tile(samples[:, None], self.channel_count).astype(np.float32)


def create_speech(duration_ms, pause_ms=300, speaker=""):
    pause = (Phone("_", pause_ms),) if pause_ms else ()
    return Score((*pause, Phone("a", duration_ms), *pause), speaker=speaker)


def create_silence(duration_ms):
    return Score((Phone("_", duration_ms),))


def create_mixer(scenes, *, utterance_options=None, **project_options):
    """Return a mixer and its utterances. Each of `scenes` is a `SceneConfig` with its Scores."""
    durations = (sum(score.duration_ms for score in scores) for _, scores in scenes)
    starts = list(accumulate(durations, initial=0))
    shots = [
        Shot(scene=scene, scene_index=index, scene_start=starts[index] / 1000)
        for index, (scene, scores) in enumerate(scenes)
        for _ in scores
    ]
    timed_scores = schedule_scores(score for _, scores in scenes for score in scores)
    options = utterance_options or [{}] * len(shots)
    utterances = [
        ToneUtterance(timed_score, 0, shot=shot, **item)
        for timed_score, shot, item in zip(timed_scores, shots, options, strict=True)
    ]
    project = Project(scenes=tuple(scene for scene, _ in scenes), **project_options)
    return Mixer(project, lambda: map(replace, utterances)), utterances


def render(mixer, utterances, is_preview=False):
    return np.concatenate([mixer.mix(item, is_preview=is_preview).sound for item in utterances])


def measure_tone(sound, frequency, seconds):
    """Return the amplitude in dB of `frequency` in the 0.1 s around `seconds`."""
    samples = sound[round((seconds - 0.05) * SAMPLE_RATE) :, 0][: SAMPLE_RATE // 10]
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) * 4 / len(samples)
    return 20 * np.log10(spectrum[frequency // 10] + 1e-9)


def measure_clicks(sound):
    """Return the peak above 4 kHz, where no tone has energy, after the filter's onset."""
    highpass = butter(10, 4000, "highpass", fs=SAMPLE_RATE, output="sos")
    return np.abs(sosfilt(highpass, sound, axis=0)[500:-500]).max()


def write_music(directory, *, amplitude=0.3, seconds=1.3004, rate=44_100):
    samples = amplitude * np.cos(2 * np.pi * MUSIC_HZ * np.arange(round(seconds * rate)) / rate)
    soundfile.write(directory / "music.wav", samples, rate, "FLOAT")
    return Music(directory / "music.wav")


def write_video(path, audio_source):
    command = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=32x32:r=5:d=8"]
    audio = ["-f", "lavfi", "-i", audio_source, "-c:a", "pcm_f32le"] if audio_source else []
    subprocess.run([*command, *audio, path], check=True)
    return MediaReference(path)


@pytest.mark.parametrize("rate", [16_000, 22_050, 24_000, 44_100, 48_000, 96_000])
@pytest.mark.parametrize(("is_preview", "tolerance"), [(False, 1e-4), (True, 0.015)])
def test_pieces_of_recording_resample_as_one_signal(rate, is_preview, tolerance):
    scores = [create_speech(duration_ms, pause_ms=0) for duration_ms in (333, 5, 3, 251, 104)]
    options = [{"rate": rate, "amplitude": 0.3, "channel_count": 2}] * len(scores)
    mixer, utterances = create_mixer(
        [(SPOKEN_SCENE, scores)], utterance_options=options, loudness=None
    )
    sound = render(mixer, utterances, is_preview)
    assert (sound.shape, sound.dtype) == ((696 * 48, 2), np.float32)
    expected = 0.3 * np.sin(2 * np.pi * SPEECH_HZ * np.arange(len(sound)) / SAMPLE_RATE + 1)
    assert np.abs(sound - expected[:, None])[200:-200].max() < tolerance


def test_speakers_are_matched_and_keep_their_own_dynamics():
    scores = [create_speech(2000, speaker=speaker) for speaker in "abb"]
    options = [
        {"amplitude": 0.01},
        {"amplitude": 0.2, "rate": 22_050, "channel_count": 2},
        {"amplitude": 0.4, "rate": 22_050, "channel_count": 2},
    ]
    sound = render(*create_mixer([(SPOKEN_SCENE, scores)], utterance_options=options))
    first, quiet, loud = (measure_tone(sound, SPEECH_HZ, seconds) for seconds in (1.3, 3.9, 6.5))
    assert loud - quiet == pytest.approx(6.02, abs=0.05)
    assert 10 * np.log10(np.mean(10 ** (np.array([quiet, loud]) / 10))) == pytest.approx(
        first, abs=0.3
    )


@both_modes
@pytest.mark.parametrize("amplitude", [0.003, 0.9])
def test_music_is_ducked_looped_and_faded(tmp_path, amplitude, is_preview):
    scenes = [
        (SceneConfig(), [create_silence(3000)]),
        (SPOKEN_SCENE, [create_speech(2000, 700), create_silence(300), create_speech(2000, 700)]),
        (SceneConfig(), [create_silence(2500), create_silence(2500)]),
    ]
    music = write_music(tmp_path, amplitude=amplitude)
    sound = render(*create_mixer(scenes, music=music), is_preview)
    speech_db = measure_tone(sound, SPEECH_HZ, 4.5)
    for seconds in (4.5, 6.1, 6.55, 6.9, 8.5):  # under both sentences, and between them
        assert measure_tone(sound, MUSIC_HZ, seconds) - speech_db == pytest.approx(-19, abs=1)
    for seconds in (2, 11, 12):
        assert measure_tone(sound, MUSIC_HZ, seconds) - speech_db == pytest.approx(-5, abs=1)
    assert np.abs(sound[:48]).max() < 1e-4 > np.abs(sound[-48:]).max()
    assert measure_clicks(sound) < 5e-4


def test_music_volume_changes_its_balance(tmp_path):
    music = replace(write_music(tmp_path), volume_db=6)
    sound = render(*create_mixer([(SPOKEN_SCENE, [create_speech(5000)])], music=music))
    balance = measure_tone(sound, MUSIC_HZ, 2) - measure_tone(sound, SPEECH_HZ, 2)
    assert balance == pytest.approx(-13, abs=1)


@both_modes
@pytest.mark.parametrize("seed", range(4))
def test_envelope_is_continuous_for_any_timing(tmp_path, seed, is_preview):
    random = np.random.default_rng(seed)
    scores = [
        create_silence(duration_ms) if random.random() < 0.5 else create_speech(200, duration_ms)
        for duration_ms in random.choice([30, 400, 1100, 1999, 2000, 2400], 12).tolist()
    ]
    mixer, utterances = create_mixer([(SPOKEN_SCENE, scores)], music=write_music(tmp_path))
    assert measure_clicks(render(mixer, utterances, is_preview)) < 5e-4


@both_modes
def test_video_sound_starts_with_its_scene_and_is_ducked_under_speech(tmp_path, is_preview):
    media = write_video(
        tmp_path / "a.mov", f"aevalsrc=0.05*sin(2*PI*{VIDEO_HZ}*t)*min(1\\,max(0\\,50*(t-1))):d=8"
    )
    scenes = [
        (SPOKEN_SCENE, [create_speech(1400)]),
        (SceneConfig(media=media, duration=4), [create_silence(2000), create_silence(2000)]),
        (replace(SPOKEN_SCENE, media=media), [create_speech(9000)]),
    ]
    sound = render(*create_mixer(scenes, music=write_music(tmp_path)), is_preview)
    speech_db = measure_tone(sound, SPEECH_HZ, 1)
    levels = [measure_tone(sound, VIDEO_HZ, t) - speech_db for t in (2.9, 3.1, 5.9, 6.9, 7.1)]
    assert max(levels[0], levels[3]) < -60
    assert [levels[1], levels[2], levels[4]] == pytest.approx([0, 0, -18], abs=1)
    assert measure_tone(sound, MUSIC_HZ, 4.5) - speech_db == pytest.approx(-19, abs=1)
    assert measure_clicks(sound) < 5e-4


@pytest.mark.parametrize("audio_source", [None, "anullsrc=d=8"])
def test_video_without_sound_does_not_duck_music(tmp_path, audio_source):
    scene = SceneConfig(media=write_video(tmp_path / "a.mov", audio_source))
    music, scores = write_music(tmp_path), [create_silence(4000)]
    actual = render(*create_mixer([(scene, scores)], music=music), is_preview=True)
    expected = render(*create_mixer([(SceneConfig(), scores)], music=music), is_preview=True)
    assert np.array_equal(actual, expected)
    assert actual.any()


@both_modes
def test_mix_is_independent_of_access_order(tmp_path, is_preview):
    media = write_video(tmp_path / "a.mov", "anoisesrc=d=8")
    scenes = [(replace(SPOKEN_SCENE, media=media), [create_speech(900)] * 2)] * 2
    arguments = {"music": write_music(tmp_path), "loudness": -3}
    expected = render(*create_mixer(scenes, **arguments), is_preview)
    mixer, utterances = create_mixer(scenes, **arguments)
    sounds = {index: render(mixer, [utterances[index]], is_preview) for index in (3, 1, 0, 2)}
    assert np.array_equal(np.concatenate([sounds[index] for index in range(4)]), expected)


@both_modes
@pytest.mark.parametrize("has_music", [False, True])
def test_silent_project_stays_silent(tmp_path, has_music, is_preview):
    music = write_music(tmp_path, amplitude=0) if has_music else None
    sound = render(
        *create_mixer([(SceneConfig(), [create_silence(3000)])], music=music), is_preview
    )
    assert sound.shape == (3 * SAMPLE_RATE, 2)
    assert not sound.any()


def test_noise_without_speech_is_not_amplified():
    timed_score = next(schedule_scores([create_silence(3000)]))
    utterance = ToneUtterance(timed_score, 0)
    vars(utterance)["sound"] = np.full((utterance.sample_count, 1), 0.002, np.float32)
    utterance.sound[::7] *= -1
    mixer = Mixer(Project(scenes=(SceneConfig(),)), lambda: [utterance])
    assert np.std(mixer.mix(utterance).sound) == pytest.approx(np.std(utterance.sound), rel=0.1)


@both_modes
def test_full_scale_speech_is_limited_without_target(is_preview):
    scenes, options = [(SPOKEN_SCENE, [create_speech(500)])], [{"amplitude": 1}]
    sound = render(*create_mixer(scenes, utterance_options=options, loudness=None), is_preview)
    assert 0.7 < np.abs(sound).max() < 10 ** (-1 / 20)


def test_measuring_pass_is_lazy_cancelable_and_runs_once():
    _, utterances = create_mixer([(SPOKEN_SCENE, [create_speech(500)] * 3)])
    passes = []
    mixer = Mixer(Project(scenes=(SPOKEN_SCENE,)), lambda: passes.append(1) or utterances)
    mixed = replace(mixer.mix(utterances[1]), seed=1)
    assert mixer.mix(utterances[1], is_preview=True).sound.any()
    assert not passes
    assert list(islice(mixer.measure(), 2)) == utterances[:2]
    assert mixed.sound.shape == (mixed.sample_count, 2)
    assert list(mixer.measure()) == []
    assert len(passes) == 2


def test_memory_does_not_grow_with_duration(tmp_path):
    def measure_peak_bytes(scene_count):
        mixer, utterances = create_mixer(
            [(SPOKEN_SCENE, [create_speech(5400)] * 2)] * scene_count, music=music
        )
        tracemalloc.start()
        try:
            assert all(mixer.mix(utterance).sound.any() for utterance in utterances)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    music = write_music(tmp_path)
    assert measure_peak_bytes(15) < measure_peak_bytes(5) + 1e6
