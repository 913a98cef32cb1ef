"""The decoded file, as a player sees it."""

import json
import subprocess

import av
import numpy as np
import pytest
from scipy.signal import correlate, correlation_lags, resample_poly

import avtts
from avtts.render import Offscreen


def decode_frames(path):
    with av.open(path) as file:
        frames = [(frame.time, frame.to_ndarray(format="gray")) for frame in file.decode(video=0)]
    return np.array([time for time, _ in frames]), np.array([pixels for _, pixels in frames])


def decode_audio(path, rate):
    """Return the time of the first sample, and the samples."""
    with av.open(path) as file:
        frames = list(file.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    return frames[0].time, resample_poly(samples, rate, frames[0].sample_rate)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    clip = avtts.speak("نجحت في الامتحان!", emotion="joy", size=(320, 180))
    path = tmp_path_factory.mktemp("video") / "فرح 100%: 1.mp4"
    clip.save(path)
    return clip, path


def test_mp4_has_widely_supported_streams(video):
    clip, path = video
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    video_stream, audio = json.loads(subprocess.check_output(probe))["streams"]
    expected = {"codec_name": "h264", "pix_fmt": "yuv420p", "color_space": "bt709"}
    assert (
        expected | {"width": 320, "height": 180, "avg_frame_rate": "25/1"}
    ).items() <= video_stream.items()
    assert (audio["codec_name"], audio["profile"]) == ("aac", "LC")
    for stream in (video_stream, audio):
        assert float(stream["start_time"]) == 0
        assert float(stream["duration"]) == pytest.approx(clip.duration, abs=0.041)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize(("fps", "expected"), [("29.97", "30000/1001"), (23.976, "24000/1001")])
def test_ntsc_frame_rate_is_exact(tmp_path, fps, expected):
    avtts.speak("نعم", size=(64, 64), fps=fps).save(tmp_path / "a.mp4")
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", tmp_path / "a.mp4"]
    assert json.loads(subprocess.check_output(probe))["streams"][0]["r_frame_rate"] == expected


def test_decoded_colors_match_rendered_colors(video):
    clip, path = video
    with Offscreen(clip.render_config.head, clip.render_config.picture) as renderer:
        rendered = renderer.rgba(next(iter(clip)).animation(25).get_pose(0))[..., :3]
    command = ["ffmpeg", "-v", "error", "-i", path, "-frames:v", "1", "-f", "rawvideo"]
    decoded = np.frombuffer(subprocess.check_output([*command, "-pix_fmt", "rgb24", "-"]), np.uint8)
    error = decoded.reshape(rendered.shape).astype(int) - rendered
    assert np.abs(error[60:120, 140:180].mean((0, 1))).max() < 3


def test_audio_and_video_are_within_20_ms_after_ten_minutes(tmp_path):
    # Many short sentences maximize accumulated rounding error; few frames keep the test quick.
    clip = avtts.speak(
        "بابا ماما. [pause 3777ms] " * 140, voice="mbrola-ar2", size=(96, 96), fps=10
    )
    assert clip.duration > 600
    clip.save(tmp_path / "long.mp4")
    times, frames = decode_frames(tmp_path / "long.mp4")
    rate = clip.sample_rate
    first_time, audio = decode_audio(tmp_path / "long.mp4", rate)

    utterances = list(clip)
    with Offscreen(clip.render_config.head, clip.render_config.picture) as renderer:
        for utterance in (utterances[0], utterances[-1]):
            decoded_audio = audio[utterance.first_sample :][: len(utterance.samples)]
            lags = correlation_lags(len(decoded_audio), len(utterance.samples))
            audio_delay = (
                first_time + lags[correlate(decoded_audio, utterance.samples).argmax()] / rate
            )
            video_delay = measure_video_delay(renderer, utterance, times, frames)
            assert abs(audio_delay) < 0.002
            assert abs(video_delay - audio_delay) <= 0.02


def measure_video_delay(renderer, utterance, times, frames):
    """Render the sentence at 10 ms steps, and return the delay that best matches `frames`."""
    animation = utterance.animation(100)
    decoded = np.flatnonzero((times > utterance.start + 0.2) & (times < utterance.start + 1.1))

    def compute_mismatch(delay):
        poses = (animation.get_pose(round((time - delay) * 100)) for time in times[decoded])
        rendered = np.array([yuv[:96] for yuv in renderer.yuv420(poses)])
        return -np.corrcoef(rendered.ravel(), frames[decoded].ravel())[0, 1]

    return min(np.arange(-10, 11) / 100, key=compute_mismatch)
