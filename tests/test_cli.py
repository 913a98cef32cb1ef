"""The command line, run as a subprocess."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

SENTENCE = "نجحت في الامتحان!"
COMMAND = [sys.executable, "-m", "avtts"]


@pytest.fixture(autouse=True)
def use_empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)


def run_avtts(*arguments, stdin=b"", **environment):
    result = subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, env=os.environ | environment
    )
    return result.returncode, result.stdout.decode(), result.stderr.decode()


def test_render_writes_video_without_display(tmp_path):
    outputs = ["joy.json", "joy.mp4", "joy.pho", "joy.wav"]
    options = [part for name in outputs for part in ("-o", name)]
    assert run_avtts("render", SENTENCE, "-e", "فرح", *options)[:2] == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == outputs
    words = json.loads((tmp_path / "joy.json").read_bytes())["words"]
    assert [(word["text"], word["emotion"]) for word in words] == [
        ("نجحت", "joy"),
        ("في", "joy"),
        ("الامتحان", "joy"),
    ]


def test_text_stage_prints_one_line_per_input_line_in_c_locale():
    lines = "بَابٌ\r\n\r\nنُورٌ\r\n".encode("utf-16")
    assert run_avtts("phonemes", "-f", "-", stdin=lines, LC_ALL="C") == (
        0,
        "b 'aa b\n\nn 'uu r\n",
        "",
    )


def test_render_warns_once_per_unpronounceable_symbol():
    status, _, warning = run_avtts("render", "مرحبا 🎉. أهلا 🎉", "-o", "a.wav")
    assert (status, warning.count("\n"), warning.count("🎉")) == (0, 1, 1)
    assert warning.startswith("avtts: warning: ")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ([""], "empty"),
        (["... !"], "nothing to"),
        ([], "either the text or -f"),
        (["-f", "absent.txt"], "absent.txt"),
        ([SENTENCE, "-e", "glee"], "choose from neutral, joy"),
        ([SENTENCE, "--voice", "nobody"], "builtin"),
        ([SENTENCE, "--head", "nobody"], "female"),
        ([SENTENCE, "--view", "top"], "three-quarter"),
        ([SENTENCE, "--size", "big"], "1280x720"),
        ([SENTENCE, "--size", "641x360"], "642x360"),
        ([SENTENCE, "--fps", "nan"], "from 10 to 120"),
        ([SENTENCE, "--rate", "9"], "0.15"),
        ([SENTENCE, "--background", "transparent"], "choose a colour"),
        ([SENTENCE, "-o", "a.avi"], ".mp4"),
        ([SENTENCE, "-o", "absent/a.wav"], "create the directory"),
        (["a.mp4"], "give it with -f"),
        ([SENTENCE * 300 + "[pause 99s]"], "60"),
        ([SENTENCE, "--lout"], "avtts render --help"),
    ],
)
def test_render_reports_invalid_argument_in_one_line_and_keeps_existing_file(
    tmp_path, arguments, expected_message
):
    (tmp_path / "a.mp4").write_text("existing video")
    status, output, error = run_avtts("render", *arguments, "-o", "a.mp4", "--overwrite")
    assert status != 0
    assert (output, error.count("\n")) == ("", 1), error
    assert expected_message in error
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.mp4": "existing video"
    }


def test_render_without_mbrola_prints_install_hint():
    status, _, error = run_avtts(
        "render", SENTENCE, "--voice", "mbrola-ar1", "-o", "a.wav", PATH=""
    )
    assert (status, error.count("\n")) == (1, 1)
    assert "install" in error


def test_render_without_opengl_prints_install_hint(tmp_path):
    no_drivers = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "absent.json")}
    status, _, error = run_avtts("render", SENTENCE, "-o", "a.mp4", **no_drivers)
    assert (status, error.count("\n")) == (1, 1), error
    assert "OpenGL" in error
    assert "install" in error
    assert not list(tmp_path.iterdir())


def test_render_never_replaces_its_input(tmp_path):
    (tmp_path / "a.json").write_text(SENTENCE, encoding="utf-8")
    assert run_avtts("render", "-f", "a.json", "-o", "./a.json", "--overwrite")[0] == 1
    with (tmp_path / "a.json").open() as file:
        assert subprocess.run(
            [*COMMAND, "render", "-f", "-", "-o", "a.json", "--overwrite"], stdin=file
        ).returncode
    assert (tmp_path / "a.json").read_text(encoding="utf-8") == SENTENCE


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_render_leaves_directory_unchanged(tmp_path, signal_number):
    (tmp_path / "a.mp4").write_text("existing video")
    arguments = ["render", SENTENCE * 200, "-o", "a.mp4", "-o", "a.wav", "--size", "320x180"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "--overwrite"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as render:
        while render.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*/*")):
            time.sleep(0.05)
        render.send_signal(signal_number)
        assert render.communicate()[1].strip() == b""
    assert render.returncode == 130
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.mp4": "existing video"
    }


def test_render_replaces_its_own_output_and_others_only_with_overwrite(tmp_path):
    assert run_avtts("render", "نعم", "-o", "a.srt")[0] == 0
    assert run_avtts("render", "لا", "-o", "a.srt", "--rate", "2")[0] == 0
    (tmp_path / "a.srt").write_text("edited")
    status, _, error = run_avtts("render", "نعم", "-o", "a.srt", stdin=b"y\n")
    assert (status, error.count("\n")) == (1, 1)
    assert "--overwrite" in error
    assert (tmp_path / "a.srt").read_text() == "edited"
    assert run_avtts("render", "نعم", "-o", "a.srt", "--overwrite")[0] == 0
    assert "نعم" in (tmp_path / "a.srt").read_text("utf-8")


@pytest.mark.parametrize(("answer", "is_replaced"), [(b"y\n", True), (b"\n", False)])
@pytest.mark.parametrize(
    "arguments",
    [["render", "نعم", "-o", "a.srt", "-o", "b.srt"], ["batch", "jobs.csv", "-o", "."]],
    ids=["render", "batch"],
)
def test_terminal_user_is_asked_once_before_overwriting(tmp_path, arguments, answer, is_replaced):
    (tmp_path / "jobs.csv").write_text("text,output\nنعم,a.srt\nلا,b.srt", encoding="utf-8")
    paths = [tmp_path / "a.srt", tmp_path / "b.srt"]
    for path in paths:
        path.write_text("edited")
    controller, terminal = pty.openpty()
    os.write(controller, answer)
    result = subprocess.run([*COMMAND, *arguments], stdin=terminal, stderr=terminal, timeout=120)
    transcript = os.read(controller, 65536).decode()
    os.close(terminal)
    os.close(controller)
    assert transcript.count("replace 2 files? [y/N]") == 1
    assert result.returncode == (0 if is_replaced else 1)
    assert [path.read_bytes() != b"edited" for path in paths] == [is_replaced] * 2


def test_render_removes_staging_directory_of_killed_render_only(tmp_path):
    arguments = [*COMMAND, "render", SENTENCE * 200, "-o", "a.mp4", "--size", "160x90"]
    with subprocess.Popen(arguments) as render:
        try:
            while not (staged_paths := list(tmp_path.glob(".*/*"))):
                assert render.poll() is None
                time.sleep(0.05)
            render.send_signal(signal.SIGSTOP)
            assert run_avtts("render", "نعم", "-o", "b.srt")[0] == 0
            assert staged_paths[0].exists()
        finally:
            render.kill()
    assert run_avtts("render", "نعم", "-o", "b.srt")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["b.srt"]


def test_help_loads_no_heavy_library():
    status, usage, imports = run_avtts("--help", PYTHONPROFILEIMPORTTIME="1")
    assert status == 0
    assert "render" in usage
    assert "numpy" not in imports


def test_closed_output_pipe_prints_no_error():
    arguments = [*COMMAND, "phonemes", "بَابٌ"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        program.stdout.close()
        assert program.stderr.read() == b""


def test_doctor_reports_missing_components_with_hints(tmp_path):
    status, report, _ = run_avtts("doctor", PATH="")
    lines = {line[7:29].strip(): line for line in report.splitlines()}
    assert status == 0
    assert all(lines[part].startswith("ok") for part in ("OpenGL", "encoders", "voice builtin"))
    assert lines["voice mbrola-ar1"].startswith("no")
    assert "install" in lines["voice mbrola-ar1"]

    status, report, _ = run_avtts("doctor", __EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "absent"))
    assert status == 1
    assert "FAILED OpenGL" in report
