"""Rendering a Scene into the current OpenGL context.

A frame takes three passes: `prepare_frame` poses the heads on the CPU, `render_heads` draws each
into its own layer, and `composite_frame` redraws the regions of the frame that have changed.
"""

from collections import Counter
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from avtts.render.gl import GL, Framebuffer, ProgramCache, is_software_renderer
from avtts.render.head_layer import HeadLayer, PreparedHead
from avtts.render.head_renderer import HeadRenderer
from avtts.render.image_tiles import ImageTiles
from avtts.render.quad import BlendMode, Quad, QuadRenderer, find_changed_regions, merge_regions
from avtts.render.resource_cache import ResourceCache
from avtts.render.scene import HeadNode, ImageNode, Rectangle, Scene
from avtts.render.settings import validate_quality

CLOSE_VIEWS = ("mouth", "inside")  #: these use the fine mesh at any quality
MAX_CACHED_HEADS = 6  #: meshes and textures
MAX_CACHED_LAYERS = 2  #: each holds up to seven framebuffers of its viewport's size


class _HeadJob(NamedTuple):
    renderer: HeadRenderer
    layer: HeadLayer
    prepared: PreparedHead
    quad: Quad


class PreparedFrame(NamedTuple):
    """A scene with its heads posed. It is valid until two more frames have been prepared."""

    scene: Scene
    heads: dict[int, _HeadJob]  #: by index in `scene.nodes`


class SceneRenderer:
    """Renders scenes at `quality`: "auto", "standard" or "high".

    Create, use and close it with the same OpenGL 3.3 core context current.
    """

    framebuffer: Framebuffer  #: holds the latest frame, with premultiplied alpha

    def __init__(self, quality: str) -> None:
        validate_quality(quality)
        self._is_high_quality = quality == "high" or (
            quality == "auto" and not is_software_renderer()
        )
        self._exit_stack = exit_stack = ExitStack()
        self._programs = ProgramCache(exit_stack)
        self._quad_renderer = QuadRenderer(exit_stack, self._programs)
        self._image_tiles = ImageTiles(exit_stack)
        self._heads = ResourceCache[HeadRenderer](exit_stack, MAX_CACHED_HEADS)
        self._layers = ResourceCache[HeadLayer](exit_stack, MAX_CACHED_LAYERS)
        self._framebuffer_stack = exit_stack.enter_context(ExitStack())
        self._outgoing_stack = exit_stack.enter_context(ExitStack())
        self._size: tuple[int, int] | None = None
        self._outgoing: tuple[Scene, Framebuffer] | None = None
        self._quads: list[Quad] = []  # of the frame in `framebuffer`
        self._dirty_regions: list[Rectangle] = []

    def draw(self, scene: Scene, framebuffer: int = 0) -> None:
        """Draw `scene` into `framebuffer`, which has the scene's size and no multisampling."""
        self.render_frame(self.prepare_frame(scene))
        self.framebuffer.copy_to(framebuffer, self.framebuffer.bounds)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)

    def close(self) -> None:
        self._exit_stack.close()

    def prepare_frame(self, scene: Scene) -> PreparedFrame:
        """Pose the heads of `scene`. It can run between the other passes of the previous frame."""
        self._heads.advance_frame()
        self._layers.advance_frame()
        return self._prepare_heads(scene)

    def render_frame(self, frame: PreparedFrame) -> None:
        """Draw `frame` into `self.framebuffer`."""
        self.render_heads(frame)
        self.composite_frame(frame)

    def render_heads(self, frame: PreparedFrame) -> None:
        """Start rasterizing the heads of `frame` into their layers."""
        _set_up_state()
        self._cache_outgoing(frame.scene.outgoing)
        for renderer, layer, prepared, quad in frame.heads.values():
            for region in layer.render(renderer, prepared):
                self._dirty_regions.append(region.translate(quad.bounds.left, quad.bounds.top))
            GL.glFlush()

    def composite_frame(self, frame: PreparedFrame) -> list[Rectangle]:
        """Update `self.framebuffer` after `render_heads`, and return its dirty rectangles."""
        bounds = Rectangle(0, 0, *frame.scene.size)
        quads = self._build_quads(frame, bounds)
        regions = [*self._dirty_regions, *find_changed_regions(self._quads, quads)]
        if bounds.size != self._size:
            self._framebuffer_stack.close()
            self.framebuffer = Framebuffer(self._framebuffer_stack, bounds.size)
            self._size, regions = bounds.size, [bounds]
        self._quads, self._dirty_regions = quads, []
        regions = merge_regions(regions, bounds)
        for region in regions:
            self._quad_renderer.composite(quads, self.framebuffer, region)
        return regions

    def _prepare_heads(self, scene: Scene) -> PreparedFrame:
        jobs, name_counts = {}, Counter[str]()
        for index, node in enumerate(scene.nodes):
            if isinstance(node, HeadNode):
                name_counts[node.name] += 1
                if (visible := node.viewport.intersect(Rectangle(0, 0, *scene.size))).area:
                    jobs[index] = self._prepare_head(node, name_counts[node.name], visible)
        return PreparedFrame(scene, jobs)

    def _prepare_head(self, node: HeadNode, occurrence: int, visible: Rectangle) -> _HeadJob:
        """Pose `node`, the `occurrence`th of its name, whose viewport shows in `visible`."""
        is_high_quality = self._is_high_quality
        head = node.head.fine if is_high_quality or node.view in CLOSE_VIEWS else node.head
        renderer = self._heads.get_or_create(
            head,
            partial(
                HeadRenderer, programs=self._programs, head=head, is_high_quality=is_high_quality
            ),
        )
        crop = visible.translate(-node.viewport.left, -node.viewport.top)
        camera_key = node.view, node.yaw_degrees, node.height_mm, node.viewport.size, crop
        layer = self._layers.get_or_create(
            (node.name, occurrence, head, id(node.background), camera_key),
            lambda exit_stack: HeadLayer(
                exit_stack, node, head, crop, is_high_quality=is_high_quality
            ),
        )
        quad = Quad(
            layer.framebuffer,
            visible,
            visible,
            is_opaque=layer.is_opaque and not node.corner_radius,
            corner_radius=node.corner_radius,
            mask=node.viewport,
        )
        return _HeadJob(renderer, layer, layer.prepare(renderer, node.pose), quad)

    def _cache_outgoing(self, scene: Scene | None) -> None:
        """Render `scene` into a framebuffer of its own, unless it is already there."""
        if scene is (self._outgoing[0] if self._outgoing else None):
            return
        if scene:
            self.render_frame(self._prepare_heads(scene))
        self._outgoing_stack.close()
        self._outgoing = None
        if scene:
            framebuffer = Framebuffer(self._outgoing_stack, scene.size)
            self.framebuffer.copy_to(framebuffer.id, framebuffer.bounds)
            self._outgoing = scene, framebuffer
            self._dirty_regions.append(framebuffer.bounds)

    def _build_quads(self, frame: PreparedFrame, bounds: Rectangle) -> list[Quad]:
        scene, quads = frame.scene, []
        images = [node for node in scene.nodes if isinstance(node, ImageNode)]
        image_quads = self._image_tiles.update([*images, *scene.foreground], bounds)
        for index, node in enumerate(scene.nodes):
            if isinstance(node, ImageNode):
                quads += image_quads[node]
            elif index in frame.heads:
                quads.append(frame.heads[index].quad)
        if self._outgoing and scene.outgoing_weight > 0:
            source, weight = self._outgoing[1], min(scene.outgoing_weight, 1)
            quads.append(
                Quad(source, source.bounds, source.bounds, BlendMode.CROSS_FADE, opacity=weight)
            )
        return quads + [quad for node in scene.foreground for quad in image_quads[node]]


def _set_up_state() -> None:
    """Set the OpenGL state that drawing relies on, since a window's toolkit shares the context."""
    for feature in (GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_CULL_FACE):
        GL.glDisable(feature)
    GL.glEnable(GL.GL_LINE_SMOOTH)
    GL.glDepthFunc(GL.GL_LEQUAL)
