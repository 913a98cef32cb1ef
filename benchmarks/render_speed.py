"""Compares the run time of `avtts render` with that of pyrender, and of the encoder alone.

    python benchmarks/render_speed.py

pyrender pins an old PyOpenGL, so install it with
`pip install --no-deps pyrender && pip install freetype-py imageio networkx six`.

avtts is timed as a command, from a cold start. The two baselines are timed after loading, with
precomputed poses or frames, and write no audio.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import av
import click
import numpy as np
from numpy.typing import NDArray

import avtts
from avtts.export.video import MP4, open_video
from avtts.face.controls import Pose
from avtts.face.head import Head
from avtts.render import Offscreen

SENTENCES = (Path(__file__).with_name("sentences") / "test.txt").read_text("utf-8").splitlines()
SIZE, FPS = (1280, 720), 25


def select_sentences(seconds: float) -> list[str]:
    """Return sentences that take at least `seconds` to speak."""
    sentences = SENTENCES[:1]
    while (duration := avtts.speak(" ".join(sentences)).duration) < seconds:
        count = max(len(sentences) + 1, int(len(sentences) * seconds / duration))
        sentences = (SENTENCES * 100)[:count]
    return sentences


def run_render_command(arguments: list[str], output_directory: Path) -> tuple[float, float]:
    """Run `avtts render` with `arguments`; return the seconds taken and peak megabytes."""
    # A child inherits its parent's peak memory, so a small process launches the command.
    launch = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [
        sys.executable,
        "-m",
        "avtts",
        "render",
        *arguments,
        "-o",
        str(output_directory / "avtts.mp4"),
    ]
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", launch, *command]).split()
    return float(seconds), int(kilobytes) / 1024


def time_encoding(frames: Iterable[NDArray[np.uint8]], path: Path) -> float:
    start_time = time.perf_counter()
    with open_video(path, MP4, SIZE, FPS) as file:
        for frame_index, frame in enumerate(frames):
            file.write_frame(frame_index, frame)
    return time.perf_counter() - start_time


def run_pyrender(head: Head, poses: list[Pose], output_directory: Path) -> float:
    """Return the seconds to render and encode `poses` with pyrender, using its antialiasing."""
    import pyrender
    from pyrender_scene import HeadScene

    scene, renderer = HeadScene(head, SIZE), pyrender.OffscreenRenderer(*SIZE)
    posed = [[part.points.astype(np.float32) for part in head.meshes(pose)] for pose in poses]
    images = (
        np.ascontiguousarray(renderer.render(scene.update_vertices(points))[0]) for points in posed
    )
    frames = (av.VideoFrame.from_ndarray(rgb).to_ndarray(format="yuv420p") for rgb in images)
    return time_encoding(frames, output_directory / "pyrender.mp4")


@click.command(help=__doc__)
@click.option("--seconds", default=30.0, help="Duration of the speech.")
@click.option("--peer/--no-peer", default=True, help="Time pyrender, which takes minutes.")
@click.option("--long", is_flag=True, help="Also render ten minutes, for the peak memory.")
@click.option("--keep", type=click.Path(path_type=Path), help="A directory for the videos.")
def main(seconds: float, peer: bool, long: bool, keep: Path | None) -> None:
    clip = avtts.speak(" ".join(select_sentences(seconds)))
    head = clip.render_config.head
    poses = [pose for utterance in clip for pose in utterance.animation(FPS).iter_poses()]
    with tempfile.TemporaryDirectory() as scratch_directory:
        output_directory = keep or Path(scratch_directory)
        with Offscreen(head, clip.render_config.picture) as offscreen:
            frames = list(offscreen.yuv420(poses))
        runs = [
            (
                run_render_command([clip.text], output_directory)[0],
                time_encoding(frames, output_directory / "encoder.mp4"),
            )
            for _ in range(3)
        ]
        command, encoder = np.median(runs, axis=0)
        print(f"{clip.duration:.1f} s of speech, {len(poses)} frames")
        print(f"avtts render   {command:6.2f} s  {clip.duration / command:.1f}x real time")
        print(f"encoder alone  {encoder:6.2f} s  avtts takes {command / encoder:.1f}x as long")
        if peer:
            baseline = run_pyrender(head, poses, output_directory)
            print(f"pyrender       {baseline:6.2f} s  avtts is {baseline / command:.1f}x faster")
        for length in (1, 10, 600) if long else (1, 10):
            text = " ".join(select_sentences(length))
            elapsed, megabytes = run_render_command([text], output_directory)
            print(
                f"{avtts.speak(text).duration:.1f} s of speech: {elapsed:.2f} s, {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    os.environ["PYOPENGL_PLATFORM"] = "egl"  # pyrender's headless backend
    main()
