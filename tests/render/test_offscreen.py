"""Frames from real OpenGL."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from avtts.errors import InputError
from avtts.face.head import PRESENTERS, load_head
from avtts.render import Offscreen, Picture
from avtts.render.camera import create_camera
from avtts.render.settings import VIEWS

load_cached_head = cache(load_head)
GREEN = (0, 255, 0)
EXPRESSIONS = [
    {},
    {"emotion.zygomatic": 1.1, "emotion.oculi": 0.8, "emotion.depressor_labii": 0.3},
    {"emotion.depressor_anguli": 0.9, "emotion.mentalis": 0.8, "upper_lid": 7, "gaze_up": -10},
    {"emotion.corrugator": 1.2, "emotion.levator_nasi": 0.7, "emotion.levator_labii": 0.5},
    {"emotion.risorius": 1.1, "emotion.frontalis_inner": 1.2, "upper_lid": -15, "gaze_right": 20},
]
SPEECH = [
    {"jaw": 12},
    {"jaw": -1, "risorius": 0.6, "levator_labii": 0.4, "depressor_labii": 0.5},
    {"jaw": 2.5, "oris": 1.2, "funnel": 0.4},
    {"jaw": 4, "seal": 1, "press": 1},
    {"jaw": 2, "tuck": 1},
]


def open_renderer(name="male", size=(240, 240), **options):
    return Offscreen(load_cached_head(name), Picture(size, **{"quality": "standard"} | options))


def project_to_pixels(head, view, size, points):
    x, y = create_camera(head, view, size).project(points)
    return np.stack([(1 + x) / 2 * size[0], (1 - y) / 2 * size[1]], 1)


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_shows_jaw_rotation(view):
    with open_renderer(view=view) as renderer:
        closed, opened_jaw = (renderer.rgba({"jaw": jaw}).astype(int) for jaw in (0, 8))
    assert closed.shape == (240, 240, 4)
    assert (closed[..., 3] == 255).all()
    assert (np.abs(closed - opened_jaw).max(-1) > 30).sum() > 40


@pytest.mark.parametrize("name", PRESENTERS)
@pytest.mark.parametrize("size", [(320, 180), (180, 320), (200, 200), (640, 100), (101, 499)])
def test_any_aspect_ratio_frames_whole_head_down_to_bottom_edge(name, size):
    with open_renderer(name, size, background="transparent") as renderer:
        alpha = renderer.rgba({})[..., 3]
    assert not alpha[0].any()
    assert alpha[-1, size[0] // 2] == 255
    (_, chin), *_ = project_to_pixels(
        load_cached_head(name), "front", size, np.array([load_cached_head(name).landmarks.chin])
    )
    assert chin < 0.8 * size[1]
    assert not alpha[: int(chin) - 10, [0, -1]].any()


@pytest.mark.parametrize("name", PRESENTERS)
@pytest.mark.parametrize("view", ["front", "three-quarter"])
def test_oral_cavity_is_visible_only_between_lips(name, view, monkeypatch):
    """With the teeth and tongue tinted green, green appears only between the lips."""
    head, size = load_head(name), (500, 600)
    green_tint = np.array([0, 1, 0, 0])
    inner = ("upper teeth", "lower teeth", "tongue")
    head.parts = tuple(
        replace(p, colours=p.colours * green_tint) if p.name in inner else p for p in head.parts
    )
    # Clipping would mask the fault.
    monkeypatch.setattr("avtts.render.mesh_batch.MeshBatch.clip_triangles", lambda *_: None)
    with Offscreen(head, Picture(size, view, "transparent", "standard")) as renderer:
        for pose in (expression | viseme for expression in EXPRESSIONS for viseme in SPEECH):
            red, green, blue, alpha = np.moveaxis(renderer.rgba(pose).astype(int), -1, 0)
            points = head.apply_pose(pose).vertices
            lips = Image.new("1", size)
            ImageDraw.Draw(lips).polygon(
                project_to_pixels(head, view, size, points[head.lips.opening.boundary_loop])
                .ravel()
                .tolist(),
                1,
                1,
            )
            between = ndimage.binary_dilation(np.asarray(lips), iterations=2)
            assert not ((green > 2 * np.maximum(red, blue) + 30) & ~between).any(), pose
            features = np.concatenate(
                [head.lips.opening.boundary_loop, head.eyes[0].opening.boundary_loop]
            )
            (left, top), (right, bottom) = np.percentile(
                project_to_pixels(head, view, size, points[features]), (0, 90), 0
            ).astype(int)
            assert (alpha[top:bottom, left:right] == 255).all(), pose


@pytest.mark.parametrize("name", PRESENTERS)
def test_no_background_shows_through_the_clothes_from_the_side(name):
    with open_renderer(name, (540, 960), view="side", background="transparent") as renderer:
        covered = renderer.rgba({})[600:, :, 3] > 0
    assert (ndimage.binary_fill_holes(covered) & ~covered).sum() == 0


def test_yuv420_yields_one_frame_per_pose_despite_lookahead():
    poses = [{"jaw": step / 3} for step in range(9)]
    with open_renderer(size=(120, 120)) as renderer:
        assert not list(renderer.yuv420([]))
        separate_frames = [next(renderer.yuv420([pose])) for pose in poses]
        np.testing.assert_array_equal(list(renderer.yuv420(poses)), separate_frames)


def test_edges_are_smooth_and_alpha_is_straight():
    with open_renderer(size=(400, 400), background="transparent") as renderer:
        pixels = renderer.rgba({})
    cheeks = pixels[225:250]
    edge = cheeks[(cheeks[..., 3] > 40) & (cheeks[..., 3] < 215)]
    assert len(edge) > len(cheeks)
    assert np.median(edge[:, 0]) > 90  # the colour of skin, not darkened by its coverage


def test_high_quality_resembles_standard_quality():
    frames = []
    for quality in ("standard", "high"):
        with open_renderer(quality=quality) as renderer:
            frames.append(renderer.rgba(EXPRESSIONS[1]).astype(float))
    assert 0 < np.abs(frames[0] - frames[1]).mean() < 3


def test_wrinkles_follow_the_muscles():
    with open_renderer(size=(500, 720)) as renderer:
        smooth, raised = (
            renderer.rgba({"frontalis_inner": x})[..., 1].astype(float) for x in (0, 1)
        )
    (x, top), (_, bottom) = project_to_pixels(
        load_cached_head("male"), "front", (500, 720), np.array([[0, 56, 24], [0, 34, 26]])
    ).astype(int)
    ripple = [
        np.diff(green[top:bottom, x - 15 : x + 15].mean(1)).std() for green in (smooth, raised)
    ]
    assert ripple[1] > 2.5 * ripple[0]


def test_background_accepts_colors_and_images(tmp_path):
    halves = Image.new("RGB", (300, 100), "red")
    halves.paste("blue", (0, 50, 300, 100))
    halves.save(tmp_path / "خلفية.png")
    for background, corner in (
        ("lime", (*GREEN, 255)),
        ("#102030", (16, 32, 48, 255)),
        ("transparent", (0, 0, 0, 0)),
        (tmp_path / "خلفية.png", (255, 0, 0, 255)),
    ):
        with open_renderer(background=background) as renderer:
            assert tuple(renderer.rgba({})[0, 0]) == corner
    (tmp_path / "bad.png").write_text("no picture")
    with pytest.raises(InputError, match="PNG or JPEG"):
        open_renderer(background=tmp_path / "bad.png")


def test_yuv420_is_bt709_and_independent_of_previous_frames():
    caption = Image.new("RGBA", (101, 21), (255, 255, 0, 200))
    poses = [
        {"head_right": 15 * np.sin(i), "head_tilt": i - 4, "breath": i // 3 / 2, "jaw": i}
        for i in range(9)
    ]
    captions = [None, caption, caption, None, None, caption, None, None, None]
    with open_renderer(background="#c02040") as renderer:
        frames = list(renderer.yuv420(poses, captions))
        for pose, frame_caption, yuv in zip(poses, captions, frames, strict=True):
            with open_renderer(background="#c02040") as fresh:
                red, green, blue, _ = np.moveaxis(fresh.rgba(pose, frame_caption) / 255, -1, 0)
            luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
            assert np.abs(yuv[:240] - (16 + 219 * luma)).max() < 1.5
            for plane, chroma in zip(
                yuv[240:].reshape(2, 120, 120),
                ((blue - luma) / 1.8556, (red - luma) / 1.5748),
                strict=True,
            ):
                assert (
                    np.abs(plane - (128 + 224 * chroma.reshape(120, 2, 120, 2).mean((1, 3)))).max()
                    < 2.5
                )


@pytest.mark.parametrize("name", PRESENTERS)
def test_rgba_is_independent_of_previous_frames(name):
    pose = {"jaw": 5, "breath": 0.5}
    with open_renderer(name) as fresh, open_renderer(name) as used:
        for step in range(12):
            used.rgba({"head_right": step, "breath": step // 4 / 2})
        used.rgba(pose)
        assert np.array_equal(used.rgba(pose), fresh.rgba(pose))


def test_caption_is_drawn_unscaled():
    noise = np.random.default_rng(0).integers(0, 256, (20, 100, 3), np.uint8)
    with open_renderer() as renderer:
        pixels = renderer.rgba({}, Image.fromarray(noise).convert("RGBA"))
    assert np.abs(pixels[-20:, 70:170, :3] - noise.astype(int)).max() <= 1


def test_yuv420_rejects_odd_size():
    with open_renderer(size=(101, 100)) as renderer, pytest.raises(InputError, match="even"):
        next(renderer.yuv420([{}]))


def test_turning_and_resizing_match_a_new_renderer():
    with open_renderer(view="three-quarter", size=(200, 260)) as fresh, open_renderer() as renderer:
        renderer.rgba({})
        renderer.renderer.resize((200, 260))
        renderer.renderer.turn = 30
        turned, expected = renderer.rgba({}).astype(float), fresh.rgba({})
    assert np.abs(turned - expected).mean() < 12


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


def test_heads_and_pictures_import_no_opengl():
    code = "import sys, avtts.face.head, avtts.render.settings; sys.exit('OpenGL' in sys.modules)"
    assert run_python(code).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers of EGL")
def test_missing_opengl_error_names_install_command(tmp_path):
    code = "from avtts.render import *; Offscreen(None, Picture())"
    last_line = run_python(code, __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path)).stderr.splitlines()[-1]
    assert "UnavailableError" in last_line
    assert "apt install" in last_line
