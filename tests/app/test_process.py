"""The app as a process of its own, typed into through the X server."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from avtts.project.reader import read_project

COMMAND = [sys.executable, "-m", "avtts"]


def wait_until(is_done):
    deadline = time.monotonic() + 60
    while not (result := is_done()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def run_app(environment):
    def xdotool(*arguments):
        result = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True)
        return result.stdout.decode().split()

    with subprocess.Popen(COMMAND, env=environment, stderr=subprocess.PIPE) as app:
        try:
            (window,) = wait_until(
                lambda: xdotool("search", "--onlyvisible", "--pid", str(app.pid))
            )
            xdotool("windowfocus", "--sync", window)
            yield app, xdotool
        finally:
            app.kill()


def test_crash_and_second_instance_lose_no_text_or_setting(x_display, audio_sink, data_directory):
    environment = os.environ | x_display | audio_sink
    first, second = (
        data_directory / "drafts" / "studio-1.yaml",
        data_directory / "drafts" / "studio-2.yaml",
    )

    def type_key(xdotool, key, path, ending):
        xdotool("key", key)
        wait_until(lambda: path.exists() and read_project(path).scenes[0].text.endswith(ending))

    with run_app(environment) as (_, xdotool):
        type_key(xdotool, "1", first, "1")
        with run_app(environment) as (other, xdotool):
            type_key(xdotool, "2", second, ".2")
            xdotool("key", "ctrl+l")
            wait_until(lambda: "language=" in (data_directory / "app.ini").read_text())
            other.terminate()
            assert other.wait() == 0, other.stderr.read()
    with run_app(environment) as (_, xdotool):
        type_key(xdotool, "3", first, ".13")


def test_missing_audio_device_is_reported_and_playback_continues(x_display, tmp_path):
    script = """
from PySide6.QtWidgets import QApplication
from avtts.app.context import AppContext
from avtts.app.main_window import MainWindow
application = QApplication()
window = MainWindow(AppContext())
window.show()
window.page.editor.setPlainText("نعم")
window.page.transport_bar.load_if_stale()
window.context.message_posted.connect(print)
window.page.controller.finished.connect(window.close)
window.page.controller.play()
application.exec()
"""
    (tmp_path / "alsa.conf").write_text("pcm.default { type hw card 31 }")
    silent = {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "PULSE_SERVER": "unix:"}
    arabic = {"LANGUAGE": "ar", "LC_ALL": "ar_EG.UTF-8", "PYTHONUTF8": "1"}
    environment = os.environ | x_display | silent | arabic
    result = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, timeout=60
    )
    assert "لا يوجد جهاز صوت" in result.stdout.decode(), result.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no screen"),
        ({"DISPLAY": "unused", "QT_QPA_PLATFORM": "absent"}, "cannot open a window"),
    ],
)
def test_missing_display_prints_one_line(settings, cause):
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | settings
    result = subprocess.run(COMMAND, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert cause in result.stderr


def test_frozen_objects_skip_collection_and_are_still_freed():
    script = """
import gc, weakref
from avtts.app.main import reduce_interpreter_latency
reduce_interpreter_latency()
kept = {"a score"}
gc.collect()
assert not any(each is kept for each in gc.get_objects())
freed = weakref.finalize(kept, int)
del kept
assert not freed.alive
"""
    subprocess.run([sys.executable, "-c", script], check=True)
