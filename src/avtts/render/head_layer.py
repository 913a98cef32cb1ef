"""The image of one HeadNode, in its own framebuffer and updated incrementally.

The background and the clothes change only with breathing. At standard quality they are cached as
one static layer per breath step; a frame restores the dirty rectangle from it and draws the head.
"""

import math
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

from avtts.dsp.types import FloatArray, IntArray
from avtts.face.controls import Pose
from avtts.face.head import Head, PosedFace
from avtts.render.camera import create_camera
from avtts.render.gl import GL, Framebuffer
from avtts.render.head_renderer import HeadRenderer
from avtts.render.mesh_renderer import DrawList
from avtts.render.quad import BlendMode
from avtts.render.scene import HeadNode, Rectangle

MSAA_SAMPLES = 4  #: per pixel, at high quality
BREATH_STEPS = 4  #: each moves the body by 0.2 mm, which antialiasing hides
MAX_CACHED_PIXELS = 12_000_000  #: in all static layers; a larger frame redraws them instead
BOUNDS_MARGIN = 2  #: pixels, for the antialiased outlines
_NO_HEAD_MOTION = {"head_right": 0, "head_up": 0, "head_tilt": 0, "breath": 0}
_EMPTY = Rectangle(0, 0, 0, 0)


class PreparedHead(NamedTuple):
    """The result of the CPU work for one pose."""

    pose: Pose
    posed: PosedFace
    draw_list: DrawList | None  #: None for the cutaway view
    bounds: Rectangle


@dataclass
class _StaticLayer:
    framebuffer: Framebuffer
    breath_step: int | None = None
    body_bounds: Rectangle = _EMPTY
    collar: DrawList | None = None  #: the outlines that the neck overwrites


class HeadLayer:
    """Draws the region `crop` of the viewport of `node`, for any pose of `head`."""

    def __init__(
        self,
        exit_stack: ExitStack,
        node: HeadNode,
        head: Head,
        crop: Rectangle,
        *,
        is_high_quality: bool,
    ) -> None:
        self._exit_stack = exit_stack
        self._node = node  # referenced so that the `id` of its head and background stay unique
        self._is_high_quality, self._is_cutaway = is_high_quality, node.view == "inside"
        yaw_degrees = 0 if self._is_cutaway else node.yaw_degrees
        camera = create_camera(head, node.view, node.viewport.size, yaw_degrees, node.height_mm)
        self._camera = camera.crop(node.viewport.size, crop)
        #: Holds the latest image, with premultiplied alpha.
        self.framebuffer = Framebuffer(exit_stack, crop.size, depth=not is_high_quality)
        self.is_opaque = False
        self._background: Framebuffer | None = None
        if node.background:
            image = node.background.crop((crop.left, crop.top, crop.right, crop.bottom))
            image = image.convert("RGBA")
            self.is_opaque = image.getchannel("A").getextrema() == (255, 255)
            self._background = Framebuffer(exit_stack, crop.size)
            self._background.upload(image if self.is_opaque else image.convert("RGBa"))
        self._static_layers: dict[int, _StaticLayer] = {}
        self._static_layer_count = (
            1 if is_high_quality else min(max(MAX_CACHED_PIXELS // crop.area, 1), BREATH_STEPS + 1)
        )
        self._prepared: PreparedHead | None = None
        self._drawn: PreparedHead | None = None
        self._body_bounds = _EMPTY

    def prepare(self, renderer: HeadRenderer, pose: Pose) -> PreparedHead:
        """Do the CPU work for `pose`, which can overlap the rasterization of the previous pose."""
        pose, head = dict(pose), renderer.head
        if self._prepared and self._prepared.pose == pose:
            return self._prepared
        if self._is_cutaway:
            posed = head.apply_pose({**pose, **_NO_HEAD_MOTION})
            self._prepared = PreparedHead(pose, posed, None, self.framebuffer.bounds)
        else:
            posed = head.apply_pose(pose)
            points = head.apply_head_rotation(posed)
            draw_list = renderer.face.prepare_face(posed, points, self._camera)
            bounds = self._compute_bounds(points, renderer.dynamic_vertices)
            self._prepared = PreparedHead(pose, posed, draw_list, bounds)
        return self._prepared

    def render(self, renderer: HeadRenderer, prepared: PreparedHead) -> list[Rectangle]:
        """Start drawing `prepared` into `self.framebuffer`, and return its dirty rectangles."""
        previous, self._drawn = self._drawn, prepared
        if prepared is previous:
            return []
        bounds, breath_step = self.framebuffer.bounds, round(BREATH_STEPS * prepared.posed.breath)
        static_layer = self._get_static_layer(breath_step)
        if self._is_high_quality:
            self._draw_static_layer(renderer, static_layer, prepared.posed.breath)
            self._draw_face(renderer, prepared, static_layer.framebuffer, None)
            static_layer.framebuffer.copy_to(self.framebuffer.id, bounds)
            return [bounds]
        if static_layer.breath_step != breath_step:
            static_layer.breath_step = breath_step
            self._draw_static_layer(renderer, static_layer, breath_step / BREATH_STEPS)
        regions = [prepared.bounds.union(previous.bounds) if previous else bounds]
        if previous and round(BREATH_STEPS * previous.posed.breath) != breath_step:
            regions.append(self._body_bounds.union(static_layer.body_bounds))
        self._body_bounds = static_layer.body_bounds
        for region in regions:
            static_layer.framebuffer.copy_to(self.framebuffer.id, region, depth=True)
        self._draw_face(renderer, prepared, self.framebuffer, static_layer.collar)
        return regions

    def _get_static_layer(self, breath_step: int) -> _StaticLayer:
        if (index := breath_step % self._static_layer_count) not in self._static_layers:
            size, samples = self.framebuffer.bounds.size, MSAA_SAMPLES * self._is_high_quality
            framebuffer = Framebuffer(self._exit_stack, size, depth=True, samples=samples)
            self._static_layers[index] = _StaticLayer(framebuffer)
        return self._static_layers[index]

    def _draw_static_layer(
        self, renderer: HeadRenderer, layer: _StaticLayer, breath: float
    ) -> None:
        target = layer.framebuffer
        target.clear(target.bounds)
        if self._background:
            self._background.copy_to(target.id, target.bounds)
        if not self._is_cutaway and (body := renderer.body):
            points = renderer.head.apply_head_rotation(replace(renderer.rest_pose, breath=breath))
            draw_list = body.prepare(points, self._camera)
            _bind_for_meshes(target)
            body.draw_opaque(draw_list)
            body.draw_translucent(draw_list)
            layer.collar = body.select_outlines(draw_list, renderer.head.neck_overlap_mask)
            layer.body_bounds = self._compute_bounds(points, body.batch.ids)

    def _draw_face(
        self,
        renderer: HeadRenderer,
        prepared: PreparedHead,
        target: Framebuffer,
        collar: DrawList | None,
    ) -> None:
        _bind_for_meshes(target)
        if not prepared.draw_list:
            renderer.cutaway.draw(prepared.posed, self._camera)
            return
        renderer.face.draw_opaque(prepared.draw_list)
        if collar and renderer.body:
            renderer.body.draw_opaque(collar)
        renderer.face.draw_translucent(prepared.draw_list)

    def _compute_bounds(self, points: FloatArray, indices: IntArray) -> Rectangle:
        """Return the pixel bounding box of the rows `indices` of `points`."""
        x, y = self._camera.project(points.T.take(indices, 1).T)
        width, height = self.framebuffer.bounds.size
        left = math.floor((1 + x.min()) * width / 2) - BOUNDS_MARGIN
        top = math.floor((1 - y.max()) * height / 2) - BOUNDS_MARGIN
        right = math.ceil((1 + x.max()) * width / 2) + BOUNDS_MARGIN
        bottom = math.ceil((1 - y.min()) * height / 2) + BOUNDS_MARGIN
        return Rectangle(left, top, right - left, bottom - top).intersect(self.framebuffer.bounds)


def _bind_for_meshes(target: Framebuffer) -> None:
    target.bind()
    GL.glEnable(GL.GL_DEPTH_TEST)
    BlendMode.STRAIGHT.apply()
