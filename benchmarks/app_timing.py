"""Measure the desktop app's latencies, against a recording of the audio server's output.

    python benchmarks/app_timing.py

It needs X11 with `xdotool`, and PulseAudio with `parec`; docs/speed.md shows how to run it with no
desktop. The default sink is recorded, so nothing else may be playing.
"""

import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.signal import correlate, resample_poly

from avtts.app.context import AppContext
from avtts.app.editing.document import Document
from avtts.app.editing.edits import set_project_option
from avtts.app.editing.templates import load_template
from avtts.app.main import reduce_interpreter_latency
from avtts.app.main_window import MainWindow
from avtts.app.studio.page import StudioPage
from avtts.app.theme import apply_theme
from avtts.dsp.types import Float32Array
from avtts.face.controls import Pose
from avtts.playback.utterance_buffer import ANIMATION_FPS
from avtts.project.model import Project, SceneConfig
from avtts.render import SceneRenderer

NEWS = (
    "أعلنت وزارة التربية اليوم موعد الامتحانات النهائية في جميع المحافظات. "
    "وقال الوزير إن الاستعدادات اكتملت في كل المدارس.\n"
)
TEXTS = {
    "one word": "أهلا",
    "two sentences": NEWS,
    "990,000 characters": NEWS * (990_000 // len(NEWS)),
}
SAMPLE_RATE = 16_000  #: hertz; that of the built-in voice
AUDIBLE_AMPLITUDE = 1e-3
RUN_COUNT = 5
SCENE_COUNT = 100


class Recording:
    """The default sink's audio, and when each of its samples was played."""

    def __init__(self, stack: ExitStack) -> None:
        command = ["parec", "-d", "@DEFAULT_MONITOR@", "--format=float32le", "--channels=1"]
        command += [f"--rate={SAMPLE_RATE}", "--latency-msec=5"]
        self._recorder = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        self._data = bytearray()
        self.origin = np.inf  #: when the first sample was played, by `time.perf_counter`
        reader_thread = threading.Thread(target=self._record_blocks)
        reader_thread.start()
        stack.callback(reader_thread.join)
        stack.callback(self._recorder.terminate)
        wait_until(lambda: len(self._data) > SAMPLE_RATE)

    def get_samples_since(self, moment: float) -> Float32Array:
        whole = np.frombuffer(self._data[: len(self._data) // 4 * 4], np.float32)
        return whole[round((moment - self.origin) * SAMPLE_RATE) :]

    def _record_blocks(self) -> None:
        assert self._recorder.stdout
        while chunk := os.read(self._recorder.stdout.fileno(), 1 << 16):
            self._data += chunk
            # Chunks arrive with varying delay; the smallest delay gives the best clock estimate.
            self.origin = min(self.origin, time.perf_counter() - len(self._data) / 4 / SAMPLE_RATE)


def process_events(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(is_done: Callable[[], object]) -> None:
    while not is_done():
        process_events(0.05)


def press_speak(studio: StudioPage) -> float:
    pressed = time.perf_counter()
    QTest.keyClick(studio.editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    return pressed


def time_window_start() -> float:
    """Return the seconds from the command to a window on the screen."""
    start_time = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "avtts"]) as app:
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(app.pid)]
        while subprocess.run(search, capture_output=True).returncode and app.poll() is None:
            time.sleep(0.02)
        seconds = time.perf_counter() - start_time
        time.sleep(0.5)
        app.terminate()
    return seconds


def time_speak_to_audio(studio: StudioPage, *, after_typing: float) -> float:
    """Return the seconds from Speak to audio, `after_typing` seconds after an edit."""
    with ExitStack() as stack:
        recording = Recording(stack)
        studio.editor.insertPlainText(" ")
        process_events(after_typing)
        pressed = press_speak(studio)
        wait_until(lambda: studio.controller.player.position > 0.5)
        studio.controller.stop()
        return (
            int(np.flatnonzero(np.abs(recording.get_samples_since(pressed)) > AUDIBLE_AMPLITUDE)[0])
            / SAMPLE_RATE
        )


def find_best_match(audio: Float32Array, chunk: Float32Array) -> int:
    """Return the offset of `chunk` in `audio`, by normalized cross-correlation."""
    energy = correlate(audio.astype(np.float64) ** 2, np.ones(len(chunk)), "valid")
    return int((correlate(audio, chunk, "valid") / np.sqrt(energy + AUDIBLE_AMPLITUDE**2)).argmax())


def measure_playback_sync(studio: StudioPage) -> str:
    """Speak the text, and compare each frame as it appears with the recorded sound."""
    frames: list[tuple[float, Pose]] = []
    with ExitStack() as stack:
        recording = Recording(stack)
        link = studio.viewport.frame_shown.connect(
            lambda x: frames.append((time.perf_counter(), x))
        )
        pressed = press_speak(studio)
        wait_until(lambda: not studio.controller.is_playing)
        studio.viewport.frame_shown.disconnect(link)
        recorded_audio = recording.get_samples_since(pressed)

    utterances = studio.controller.buffer.utterances
    samples = np.concatenate([utterance.samples for utterance in utterances])
    sent = resample_poly(samples, SAMPLE_RATE, utterances[0].sample_rate)
    pose_times = {
        tuple(animation.get_pose(frame).values()): frame / ANIMATION_FPS
        for animation in (utterance.animation(ANIMATION_FPS) for utterance in utterances)
        for frame in animation.frames
    }
    leads = []  # seconds by which the video is ahead
    for appeared, pose in frames:
        if (pose_time := pose_times.get(tuple(pose.values()))) is None:  # easing in or out
            continue
        first = max(round((pose_time - 0.25) * SAMPLE_RATE), 0)
        if (chunk := sent[first : first + SAMPLE_RATE // 2]).std() > 10 * AUDIBLE_AMPLITUDE:
            near = max(round((appeared - pressed - 0.75) * SAMPLE_RATE), 0)
            found = near + find_best_match(
                recorded_audio[near : near + 3 * SAMPLE_RATE // 2], chunk
            )
            leads.append(pressed + (found - first) / SAMPLE_RATE + pose_time - appeared)
    low, middle, high = 1000 * np.percentile(leads, [0, 50, 100])
    within = np.mean(np.abs(leads) <= 0.04)
    fps = len(frames) / (frames[-1][0] - frames[0][0])
    return (
        f"{fps:.0f} frames a second; picture ahead by {middle:+.0f} ms "
        f"({low:+.0f} to {high:+.0f}), {within:.0%} of {len(leads)} frames within 40 ms"
    )


@contextmanager
def stall_frames(fraction: float, seconds: float) -> Iterator[None]:
    """Delay `fraction` of the frames by `seconds`."""
    draw, rng = SceneRenderer.draw, random.Random(0)

    def draw_with_delay(*arguments: Any) -> None:  # noqa: ANN401
        time.sleep(seconds * (rng.random() < fraction))
        draw(*arguments)

    with patch.object(SceneRenderer, "draw", draw_with_delay):
        yield


def measure_max_freeze(is_done: Callable[[], object]) -> float:
    """Return the longest time in seconds for which the event loop did not run."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    wait_until(is_done)
    return float(np.diff(ticks).max())


def format_summary(seconds: list[float]) -> str:
    return f"median {1000 * median(seconds):.0f} ms, longest {1000 * max(seconds):.0f} ms"


def time_action(act: Callable[[], object]) -> float:
    """Return the seconds that `act` takes, including the repaint that it causes."""
    start_time = time.perf_counter()
    act()
    QApplication.processEvents()
    seconds = time.perf_counter() - start_time
    process_events(0.2)
    return seconds


def measure_large_project(studio: StudioPage) -> None:
    """Print the latencies with the bulletin template repeated to `SCENE_COUNT` distinct scenes."""
    template, session = load_template("bulletin"), studio.session
    scenes = tuple(
        replace(scene, headline=f"الخبر {index + 1}")
        for index, scene in zip(range(SCENE_COUNT), cycle(template.scenes))
    )
    document = Document(replace(template, scenes=scenes), scene_index=1)
    end_time = time.perf_counter() + 5
    QTimer.singleShot(0, lambda: session.set_document(document))
    freeze = measure_max_freeze(lambda: time.perf_counter() > end_time)
    print(f"{SCENE_COUNT} scenes, longest freeze while loading: {1000 * freeze:.0f} ms")
    actions: dict[str, Callable[[], object]] = {
        "a keystroke": lambda: QTest.keyClick(studio.editor, Qt.Key.Key_Space),
        "selecting the next scene": lambda: session.select_scene(session.scene_index + 1),
    }
    for name, act in actions.items():
        print(f"  {name}: {format_summary([time_action(act) for _ in range(20)])}")
    session.select_scene(SCENE_COUNT // 2 + 1)
    process_events(2)
    runs = [time_speak_to_audio(studio, after_typing=0.5) for _ in range(RUN_COUNT)]
    print(f"  Speak to sound, 0.5 s after typing: {format_summary(runs)}")


def run_benchmarks(window: MainWindow, directory: Path) -> None:
    studio = window.page
    assert isinstance(studio, StudioPage)
    window.resize(1400, 1000)
    studio.viewport.setFixedSize(720, 720)
    window.show()
    window.activateWindow()
    wait_until(lambda: not studio.viewport.image.isNull())

    studio.editor.setPlainText(NEWS)
    studio.session.apply_edit(set_project_option(studio.session.project, "size", (720, 720)))
    process_events(1)
    print(f"Playing at 720x720: {measure_playback_sync(studio)}")
    for fraction, seconds in ((0.2, 0.12), (1, 0.06)):
        with stall_frames(fraction, seconds):
            result = measure_playback_sync(studio)
        print(f"  {fraction:.0%} of frames {1000 * seconds:.0f} ms slower: {result}")

    window.context.exporter.start(Project(scenes=(SceneConfig(text=NEWS),)), directory / "news.mp4")
    freeze = measure_max_freeze(lambda: not window.context.exporter.path)
    print(f"Longest freeze during an export: {1000 * freeze:.0f} ms")

    for name, text in TEXTS.items():
        studio.editor.setPlainText(text)
        for delay, when in ((0.5, "0.5 s after typing"), (0, "at once")):
            runs = [time_speak_to_audio(studio, after_typing=delay) for _ in range(RUN_COUNT)]
            print(f"Speak to sound, {name}, {when}: {format_summary(runs)}")
    measure_large_project(studio)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        os.environ["AVTTS_HOME"] = directory
        print(
            f"Command to window: {format_summary([time_window_start() for _ in range(RUN_COUNT)])}"
        )
        reduce_interpreter_latency()
        apply_theme(QApplication(["avtts"]))
        window = MainWindow(AppContext())
        run_benchmarks(window, Path(directory))
        window.close()


if __name__ == "__main__":
    main()
