"""Scenes of several heads and images, from real OpenGL."""

import copy
import gc
import pkgutil
import random
import weakref
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from PIL import Image

from avtts.face.head import load_head
from avtts.render import OffscreenSceneRenderer, Picture
from avtts.render.background import create_background
from avtts.render.scene import HeadNode, ImageNode, Rectangle, Scene

load_cached_head = cache(load_head)
SIZE = (200, 120)
FRAME = Rectangle(0, 0, *SIZE)


@pytest.fixture(scope="module")
def renderer():
    with OffscreenSceneRenderer("standard") as renderer:
        yield renderer


def create_noise(size, mode="RGBA", seed=0):
    shape = (size[1], size[0], len(mode))
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


def create_head_node(viewport=FRAME, name="male", pose=None, **options):
    return HeadNode(name, load_cached_head(name), pose or {}, viewport, **options)


def iter_random_scenes(seed, count):
    """Yield scenes that each differ from the previous one by a few random edits."""
    rng = random.Random(seed)
    images = [
        create_noise(size, mode, index)
        for index, size in enumerate([SIZE, SIZE, (61, 23), (61, 23), (5000, 9)])
        for mode in ("RGB", "RGBA")
    ]

    def create_rectangle():
        origin = rng.randint(-30, 130), rng.randint(-30, 60)
        return Rectangle(*origin, rng.randint(40, 130), rng.randint(40, 130))

    def create_node():
        if rng.random() < 0.5:
            image = rng.choice(images)
            left = rng.randint(-4150, -3900) if image.width > 200 else rng.choice([0, -7, 90])
            clip = rng.choice([None, create_rectangle()])
            return ImageNode(image, left, rng.choice([0, 53]), rng.choice([1, 1, 0.4, 0]), clip)
        viewport = rng.choice([FRAME, create_rectangle(), create_rectangle()])
        return create_head_node(
            viewport,
            rng.choice(["male", "female"]),
            yaw_degrees=rng.choice([0, 12]),
            height_mm=rng.choice([None, 500]),
            background=rng.choice(
                [None, *(create_noise(viewport.size, m) for m in ("RGB", "RGBA"))]
            ),
            corner_radius=rng.choice([0, 0, 20]),
        )

    def edit_node(node):
        if isinstance(node, ImageNode):
            same_size = [image for image in images if image.size == node.image.size]
            return replace(node, image=rng.choice(same_size), left=node.left + rng.choice([0, 3]))
        pose = {"jaw": rng.uniform(0, 8), "head_right": rng.uniform(-20, 20)}
        return replace(node, pose=pose | {"breath": rng.choice([0, 0, 0.5, 1])})

    scene = Scene(SIZE, [create_node() for _ in range(4)])
    for _ in range(count):
        nodes = [edit_node(node) if rng.random() < 0.4 else node for node in scene.nodes]
        match rng.randrange(12):
            case 0 | 1:
                nodes[rng.randrange(4)] = create_node()
            case 2:
                rng.shuffle(nodes)
            case 3:
                scene = replace(scene, outgoing=replace(scene, outgoing=None), outgoing_weight=0.7)
            case 4 | 5:
                scene = replace(scene, outgoing=None)
            case 6:
                scene = Scene(rng.choice([SIZE, (154, 130)]), nodes)
        yield (scene := replace(scene, nodes=nodes))


@pytest.mark.parametrize(("quality", "count"), [("standard", 50), ("high", 10)])
def test_frames_are_independent_of_previous_frames(quality, count):
    scenes = list(iter_random_scenes(count, count))
    with OffscreenSceneRenderer(quality) as renderer, OffscreenSceneRenderer(quality) as reference:
        yuv_frames = list(renderer.iter_yuv420(scenes))
        rgba_frames = [renderer.render_rgba(scene) for scene in scenes]
        for index, scene in enumerate(scenes):
            for _ in range(2):  # evicts the layers and images, and reallocates the frame
                reference.render_rgba(Scene((16, 16), []))
            renamed = [
                replace(node, name=str(index)) if isinstance(node, HeadNode) else node
                for node in scene.nodes
            ]
            fresh_scene = replace(scene, nodes=renamed)
            np.testing.assert_array_equal(reference.render_rgba(fresh_scene), rgba_frames[index])
            np.testing.assert_array_equal(*reference.iter_yuv420([fresh_scene]), yuv_frames[index])


def test_nodes_composite_as_in_pillow(renderer):
    wall, overlay = create_noise(SIZE, "RGB"), create_noise((9000, 30), seed=1)
    head = create_head_node(Rectangle(70, 10, 100, 110), height_mm=450)
    expected = wall.convert("RGBA")
    expected.alpha_composite(Image.fromarray(renderer.render_rgba(Scene(SIZE, [head]))))
    strip = overlay.crop((4020, 0, 4170, 30))
    strip.putalpha(strip.getchannel("A").point(lambda alpha: round(alpha / 2)))
    expected.alpha_composite(strip, (20, 80))
    ticker = ImageNode(overlay, -4000, 80, opacity=0.5, clip=Rectangle(20, 0, 150, 500))
    pixels = renderer.render_rgba(Scene(SIZE, [ImageNode(wall), head, ticker]))
    assert np.abs(pixels.astype(int) - expected).max() <= 2


@pytest.fixture
def record_calls(monkeypatch):
    """Return a function that lists the results of the calls to a method of `avtts.render`."""

    def record_calls(name):
        results, method = [], pkgutil.resolve_name(f"avtts.render.{name}")

        def wrapper(*args, **kwargs):
            results.append(method(*args, **kwargs))
            return results[-1]

        monkeypatch.setattr(f"avtts.render.{name}", wrapper)
        return results

    return record_calls


def test_viewport_beyond_the_frame_is_cropped(renderer):
    node = create_head_node(
        Rectangle(0, 0, 240, 200), background=create_background(Picture((240, 200)))
    )
    whole = renderer.render_rgba(Scene((240, 200), [node]))
    shifted = replace(node, viewport=node.viewport.translate(-100, -50))
    cropped = renderer.render_rgba(Scene((90, 120), [shifted]))
    assert np.abs(whole[50:170, 100:190].astype(int) - cropped).mean() < 0.5
    outside = replace(node, viewport=node.viewport.translate(300, 0))
    assert not renderer.render_rgba(Scene(SIZE, [outside])).any()


def test_corner_radius_gives_an_antialiased_circle(renderer):
    background = Image.new("RGB", (100, 100), "red")
    node = create_head_node(Rectangle(-20, 7, 100, 100), background=background, corner_radius=50)
    alpha = renderer.render_rgba(Scene(SIZE, [node]))[..., 3]
    y, x = np.indices(alpha.shape) + 0.5
    coverage = (50.5 - np.hypot(x - 30, y - 57)).clip(0, 1)
    assert np.abs(alpha - 255 * coverage).max() <= 1


@pytest.mark.parametrize("width", [90, 200, 600])
def test_height_mm_sets_the_scale_at_any_aspect_ratio(renderer, width):
    size, head = (width, 250), load_cached_head("male")
    node = create_head_node(Rectangle(0, 0, *size), height_mm=500)
    alpha = renderer.render_rgba(Scene(size, [node]))[..., 3]
    assert np.argmax(alpha.any(1)) == pytest.approx(10, abs=3)
    assert np.flatnonzero(alpha[60]).mean() == pytest.approx(width / 2, abs=3)
    hair_mm = head.skin.vertices[head.vertex_indices["hair"], 0]
    assert alpha[:60].any(0).sum() == pytest.approx(np.ptp(hair_mm) / 2, abs=6)


def test_cross_fade_mixes_both_scenes_and_draws_the_outgoing_one_once(renderer, record_calls):
    outgoing, incoming = (
        Scene(SIZE, [create_head_node(pose={"head_right": x})]) for x in (-20, 20)
    )
    ends = [
        np.asarray(Image.fromarray(renderer.render_rgba(scene)).convert("RGBa"), float)
        for scene in (outgoing, incoming)
    ]
    draw_calls = record_calls("mesh_renderer.MeshRenderer.prepare_face")
    for weight in (1, 0.7, 0.2, 0):
        pixels = renderer.render_rgba(replace(incoming, outgoing=outgoing, outgoing_weight=weight))
        expected = weight * ends[0] + (1 - weight) * ends[1]
        assert np.abs(Image.fromarray(pixels).convert("RGBa") - expected).max() <= 2.5
    assert len(draw_calls) <= 2


def test_only_changed_rectangles_are_read_back(renderer, record_calls):
    size, ticker = (640, 360), create_noise((900, 16))
    wall = ImageNode(create_noise(size, "RGB"))
    still = create_head_node(Rectangle(200, 100, 200, 200), "female")
    scenes = [
        Scene(
            size,
            [wall, still, create_head_node(FRAME, pose={"jaw": x}), ImageNode(ticker, -x, 344)],
        )
        for x in (0, 1, 1)
    ]
    reads = record_calls("gl.Framebuffer.read")
    frames = renderer.iter_yuv420(scenes)
    next(frames)
    next(frames)
    assert len(reads) == 3
    assert sum(pixels.size for pixels in reads[1:]) < 0.1 * reads[0].size
    next(frames)
    assert len(reads) == 3


def test_rendering_during_iteration_does_not_change_yuv420_frames(renderer):
    scenes = list(iter_random_scenes(3, 4))
    expected = list(renderer.iter_yuv420(scenes))
    for frame, expected_frame in zip(renderer.iter_yuv420(scenes), expected, strict=True):
        np.testing.assert_array_equal(frame, expected_frame)
        for side in (30, 40, 50):
            renderer.render_rgba(Scene(SIZE, [create_head_node(Rectangle(0, 0, side, side))]))


def test_cuts_reuse_meshes_and_programs(renderer, record_calls):
    def render_cuts(sides):
        for side, name in product(sides, ("male", "female")):
            renderer.render_rgba(Scene(SIZE, [create_head_node(Rectangle(0, 0, side, side), name)]))

    render_cuts([100])
    builds = [
        record_calls(name) for name in ("gl.Program.__init__", "mesh_batch.MeshBatch.__init__")
    ]
    render_cuts([60, 90, 120, 100])
    assert builds == [[], []]


def test_resources_are_bounded_over_many_scenes_and_heads():
    live_heads, texture_counts = weakref.WeakSet(), []
    with OffscreenSceneRenderer("standard") as renderer:
        from OpenGL import GL

        for index in range(16):
            live_heads.add(head := copy.copy(load_cached_head("male")))
            node = HeadNode(str(index), head, {}, FRAME, background=create_noise(SIZE))
            scene = Scene(SIZE, [ImageNode(create_noise((20 + index, 20))), node])
            renderer.render_rgba(replace(scene, outgoing=scene, outgoing_weight=0.5))
            texture_counts.append(sum(map(GL.glIsTexture, range(400))))
        gc.collect()
        assert len(live_heads) <= 8
    assert texture_counts[-1] == texture_counts[9]
