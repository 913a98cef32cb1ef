import os
import subprocess
import sys
import time

import numpy as np
from PIL import ImageGrab
from scipy.signal import correlate, resample_poly

import avtts

TEXT = "السلام عليكم. كيف حالكم اليوم؟"
SAY_COMMAND = [sys.executable, "-m", "avtts", "say", TEXT, "--size", "320x240"]


def build_environment(*parts, **variables):
    base = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    return base | {name: value for part in parts for name, value in part.items()} | variables


def test_say_shows_a_moving_face_and_plays_every_sentence(x_display, record_audio):
    clip, env = avtts.speak(TEXT), build_environment(x_display)
    screenshots = []
    with (
        record_audio() as recordings,
        subprocess.Popen([*SAY_COMMAND, "--captions"], env=env, stderr=subprocess.PIPE) as say,
    ):
        while say.poll() is None:
            screenshot = ImageGrab.grab((0, 0, 320, 240), xdisplay=x_display["DISPLAY"])
            screenshots.append(np.asarray(screenshot, dtype=int))
            time.sleep(0.1)
        assert say.returncode == 0, say.stderr.read()

    faces = [
        screenshot
        for screenshot in screenshots
        if np.ptp(screenshot[100:140, 150:170].mean((0, 1))) > 30
    ]
    assert len({face.tobytes() for face in faces}) >= 5
    for utterance in clip:
        samples = resample_poly(utterance.samples, 16_000, utterance.sample_rate)
        # In chunks, since a busy machine may put a gap into the sound.
        chunks = np.array_split(samples, 10)
        matched_energy = sum(
            min(correlate(recordings[0], chunk).max(), chunk @ chunk) for chunk in chunks
        )
        assert matched_energy > 0.8 * (samples @ samples)


def test_a_script_can_save_and_play_in_any_order(x_display, audio_sink, tmp_path):
    script = (
        "import avtts; clip = avtts.speak('نعم', size=(160, 120));"
        "clip.save('a.mp4'); clip.play(); clip.save('b.mp4'); clip.play()"
    )
    env = build_environment(x_display, audio_sink)
    subprocess.run([sys.executable, "-c", script], env=env, cwd=tmp_path, check=True)
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_say_without_display_prints_one_line(audio_sink):
    result = subprocess.run(
        SAY_COMMAND, env=build_environment(audio_sink), capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "cannot open a window" in result.stderr
    assert "avtts render" in result.stderr


def test_say_without_audio_device_prints_one_line(x_display, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.default { type hw card 31 }")
    env = build_environment(
        x_display, ALSA_CONFIG_PATH=str(tmp_path / "alsa.conf"), PULSE_SERVER="unix:"
    )
    result = subprocess.run(SAY_COMMAND, env=env, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "no sound device" in result.stderr
    assert "avtts render" in result.stderr
