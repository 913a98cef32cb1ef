"""The projects of `examples/` render through the command line, at a small size."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import avtts

EXAMPLE_DIRECTORY = Path(__file__).parents[1] / "examples"
FPS = 10


def run_avtts(*arguments):
    command = [sys.executable, "-m", "avtts", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "size", "speakers"),
    [
        ("bulletin", (320, 180), {"ليلى حداد", "عمر سالم"}),
        ("lecture", (180, 320), {"الأستاذة مريم"}),
    ],
)
def test_example_renders_from_another_directory(name, size, speakers, tmp_path):
    project = shutil.copytree(EXAMPLE_DIRECTORY / name, tmp_path / "نسخة") / f"{name}.yaml"
    video_path, timeline_path = tmp_path / "out.mp4", tmp_path / "out.json"
    options = ["--size", "{}x{}".format(*size), "--fps", FPS, "--captions"]
    result = run_avtts("render", "-f", project, "-o", video_path, "-o", timeline_path, *options)
    assert "warning" not in result.stderr

    timeline = json.loads(timeline_path.read_bytes())
    assert {word["speaker"] for word in timeline["words"]} == speakers
    with av.open(video_path) as container:
        audio = container.streams.audio[0].codec_context
        assert (audio.sample_rate, audio.channels) == (48_000, 2)
        assert len(container.chapters()) >= 4
        frames = np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)])
    assert frames.shape[1:] == size[::-1]
    assert len(frames) == pytest.approx(timeline["duration"] * FPS, abs=1)
    middles = [round((scene["start"] + scene["end"]) / 2 * FPS) for scene in timeline["scenes"]]
    assert len(middles) == 6
    changed_fractions = (np.abs(np.diff(frames[middles].astype(int), axis=0)) > 24).mean((1, 2))
    assert changed_fractions.min() > 0.005


def test_gif_has_the_colors_of_each_scene(tmp_path):
    scenes = "".join(
        f"- {{layout: voice-over, duration: 0.3, background: {color}}}\n"
        for color in ("red", "blue")
    )
    (tmp_path / "colors.yaml").write_text(f"scenes:\n{scenes}")
    avtts.speak(tmp_path / "colors.yaml", size=(32, 32)).save(tmp_path / "colors.gif")
    with Image.open(tmp_path / "colors.gif") as image:
        colors = [frame.convert("RGB").getpixel((9, 9)) for frame in ImageSequence.Iterator(image)]
    assert (colors[0], colors[-1]) == ((255, 0, 0), (0, 0, 255))


def test_output_never_replaces_media_of_the_project(tmp_path):
    directory = shutil.copytree(EXAMPLE_DIRECTORY / "bulletin", tmp_path / "copy")
    with pytest.raises(avtts.InputError, match=r"solar\.mp4"):
        avtts.speak(directory / "bulletin.yaml").save(directory / "solar.mp4", overwrite=True)


def test_normalize_prints_the_spoken_text_of_a_project():
    output = run_avtts("normalize", "-f", EXAMPLE_DIRECTORY / "bulletin" / "bulletin.yaml").stdout
    assert output.startswith("مساء الخير")
    assert "ستمئة" in output.replace(" ", "").replace("مائة", "مئة")
