"""Drawing a head's meshes: materials, textures and draw order."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import groupby
from typing import NamedTuple

import numpy as np
from OpenGL import GL
from PIL.Image import Image

from avtts.dsp.types import BoolArray, FloatArray, IntArray
from avtts.face.head import Head, Part, PosedFace
from avtts.face.head.asset import Material
from avtts.face.head.light_baking import KEY_LIGHT_DIRECTION
from avtts.geometry.mesh import Vector3, compute_face_normals, compute_norms
from avtts.render.camera import Camera
from avtts.render.gl import ProgramCache, Texture
from avtts.render.mesh_batch import MeshBatch


class MaterialUniforms(NamedTuple):
    """The uniforms `scatter` and `specular` of light.glsl."""

    scatter: Vector3
    specular: tuple[float, float, float, float]


#: In draw order: the largest occluder first, and translucent materials last.
MATERIALS = {
    "skin": MaterialUniforms((0.52, 0.33, 0.27), (0.10, 0.26, 55, 0.5)),
    "eye": MaterialUniforms((0, 0, 0), (0, 0, 1, 0)),
    "mouth": MaterialUniforms((0.9, 0.85, 0.8), (0.04, 0.16, 70, 0)),
    "cloth": MaterialUniforms((0.16, 0.16, 0.16), (0.22, 0.05, 20, 0.9)),
    "hair": MaterialUniforms((0.5, 0.5, 0.5), (0.7, 0.3, 30, 2.5)),
}
MAX_TEXELS_PER_PIXEL = 1.15  #: a denser texture only aliases
MIN_WRINKLE_STRENGTH = 0.06  #: a weaker wrinkle is invisible
MIN_OUTLINE_LIGHT = 0.08  #: with a smaller fraction of light, aliasing in the mouth is invisible
LID_CLIP_MARGIN_MM = 2.0  #: beyond this, no head rotation reveals the eye under the lid
OUTLINE_DEPTH_BIAS = 0.3  #: in clip space, equal to about 0.1 mm towards the camera


class _Layer(NamedTuple):
    """Triangles that share a material and a texture."""

    material: Material
    texture: int | None  #: the `id` of its image
    triangles: IntArray
    translucent: bool  #: drawn last, without depth writes


class _DrawCall(NamedTuple):
    layer: _Layer
    indices: IntArray  #: (triangles, 3), or (lines, 2)
    wrinkled: bool = False


class DrawList(NamedTuple):
    """The vertex data and draw calls of one frame."""

    camera: Camera
    vertices: FloatArray
    opaque_calls: list[_DrawCall]
    outline_calls: list[_DrawCall]
    translucent_calls: list[_DrawCall]


class MeshRenderer:
    """Draws `parts` of a head. High quality uses per-pixel lighting and no edge overdraw."""

    def __init__(
        self,
        exit_stack: ExitStack,
        programs: ProgramCache,
        head: Head,
        parts: Sequence[Part],
        *,
        is_high_quality: bool,
    ) -> None:
        self._exit_stack, self._head, self._is_high_quality = exit_stack, head, is_high_quality
        self._programs = programs
        parts = sorted(parts, key=lambda part: list(MATERIALS).index(part.material))
        self.batch = batch = MeshBatch(exit_stack, head, parts)
        self._layers = []
        for (material, texture), group in groupby(
            parts, lambda p: (p.material, p.texture and id(p.texture))
        ):
            layer_parts = list(group)
            triangles = np.concatenate([batch.get_triangle_indices(part) for part in layer_parts])
            translucent = ~np.concatenate([part.find_opaque_triangles() for part in layer_parts])
            self._layers += [
                _Layer(material, texture, triangles[translucent == s], s) for s in (False, True)
            ]
        self._layers = [layer for layer in self._layers if layer.triangles.size]
        self._wrinkles = Texture(exit_stack, head.wrinkles.texture)
        self._images = {
            id(part.texture): (part.texture, _compute_texel_density(part.texture, part))
            for part in parts
            if part.texture is not None
        }
        #: By image and reduction factor. All reductions together are smaller than the original.
        self._textures: dict[tuple[int, int], Texture] = {}
        self._uploaded_vertices: FloatArray | None = None

    def prepare_face(self, posed: PosedFace, points: FloatArray, camera: Camera) -> DrawList:
        """Return the draw list of a head without its clothes; `points` are its final vertices."""
        head, batch, local_vertices = self._head, self.batch, posed.vertices
        strengths = head.wrinkles.compute_strengths(posed.contractions)
        batch.state[:, 0] = strengths.take(batch.ids, mode="clip")
        mouth_rows = slice(batch.rows["lining"].start, batch.rows["tongue"].stop)
        batch.state[mouth_rows, 0] = head.oral_cavity.compute_illumination(
            local_vertices, local_vertices.take(batch.ids[mouth_rows], 0)
        )
        eyeballs = local_vertices[head.vertex_indices["eyes"]].reshape(2, -1, 3)
        lids = [
            eye.compute_lid_clearances(local_vertices, eyeball)
            for eye, eyeball in zip(head.eyes, eyeballs, strict=True)
        ]
        batch.state[batch.rows["eyes"]] = np.concatenate(lids)
        # The inside of the mouth can show only between the lips, and an eye between its lids.
        lips = camera.project(points[head.lips.opening.boundary_loop])
        projected = camera.project(points.T.take(batch.ids[mouth_rows], 1).T)
        low, high = lips.min(1, keepdims=True), lips.max(1, keepdims=True)
        batch.clip_triangles(mouth_rows, np.concatenate([projected < low, projected > high]))
        batch.clip_triangles(
            batch.rows["eyes"], batch.state[batch.rows["eyes"]].T < -LID_CLIP_MARGIN_MM
        )
        return self.prepare(points, camera)

    def prepare(self, points: FloatArray, camera: Camera) -> DrawList:
        """Return the draw list for the vertices `points` and the current `batch.state`."""
        batch = self.batch
        draw_list = DrawList(camera, batch.update_geometry(points, camera.position), [], [], [])
        for layer in self._layers:
            visible = batch.cull_triangles(layer.triangles)
            # The inside of clothes shows behind a collar or a lapel.
            corners = batch.triangles.take(
                layer.triangles if layer.material == "cloth" else visible, 0
            )
            if layer.translucent:
                draw_list.translucent_calls.append(_DrawCall(layer, corners))
                continue
            if layer.material == "skin":  # sample the wrinkle map only where it is visible
                a, b, c = (batch.state[:, 0] > MIN_WRINKLE_STRENGTH).take(corners.T)
                draw_list.opaque_calls.append(
                    _DrawCall(layer, corners.compress(a | b | c, 0), wrinkled=True)
                )
                corners = corners.compress(~(a | b | c), 0)
            draw_list.opaque_calls.append(_DrawCall(layer, corners))
            if layer.material != "eye" and not self._is_high_quality:
                edges = batch.find_silhouette_edges(
                    visible, closed=layer.material in ("skin", "mouth")
                )
                if layer.material == "mouth":
                    edges = edges.compress(
                        batch.state[:, 0].take(edges[:, 0]) > MIN_OUTLINE_LIGHT, 0
                    )
                draw_list.outline_calls.append(_DrawCall(layer, edges))
        return draw_list

    def draw_opaque(self, draw_list: DrawList) -> None:
        """Submit the opaque triangles of `draw_list`, and then its outlines."""
        self._wrinkles.bind(1)
        for call in draw_list.opaque_calls:
            self._submit(draw_list, call)
            if call.layer.material == "skin" and not call.wrinkled:
                GL.glFlush()  # overlaps software rasterization with the next calls
        for call in draw_list.outline_calls:
            self._submit(draw_list, call)

    def draw_translucent(self, draw_list: DrawList) -> None:
        for call in draw_list.translucent_calls:
            self._submit(draw_list, call)

    def select_outlines(self, draw_list: DrawList, vertex_mask: BoolArray) -> DrawList:
        """Return only the outline edges of `draw_list` whose vertices are both in `vertex_mask`."""
        calls = [
            _DrawCall(layer, edges[vertex_mask[self.batch.ids[edges]].all(1)])
            for layer, edges, _ in draw_list.outline_calls
        ]
        return draw_list._replace(opaque_calls=[], outline_calls=calls, translucent_calls=[])

    def _submit(self, draw_list: DrawList, call: _DrawCall) -> None:
        layer, indices, wrinkled = call
        if not indices.size:
            return
        if draw_list.vertices is not self._uploaded_vertices:
            self._uploaded_vertices = draw_list.vertices
            self.batch.vertices.upload(0, draw_list.vertices)
        is_lines = indices.shape[1] == 2
        options = {
            layer.material.upper(): True,
            "TEXTURED": layer.texture is not None,
            "WRINKLED": wrinkled,
            "FINE": self._is_high_quality,
        }
        self._programs.get_program("surface", *filter(options.get, options)).bind(
            key=KEY_LIGHT_DIRECTION,
            scatter=MATERIALS[layer.material].scatter,
            specular=MATERIALS[layer.material].specular,
            wrinkles=1,
            projection=draw_list.camera.matrix,
            camera=draw_list.camera.position,
            depth_bias=OUTLINE_DEPTH_BIAS if is_lines else 0.0,
        )
        if layer.texture is not None:
            self._get_texture(layer.texture, draw_list.camera).bind(0)
        (GL.glEnable if is_lines or layer.material == "hair" else GL.glDisable)(GL.GL_BLEND)
        GL.glDepthMask(not (is_lines or layer.translucent))
        self.batch.vertices.draw(GL.GL_LINES if is_lines else GL.GL_TRIANGLES, indices)

    def _get_texture(self, image_id: int, camera: Camera) -> Texture:
        """Return a texture at its on-screen size, which avoids mipmap lookups."""
        image, texels_per_mm = self._images[image_id]
        reduction_factor = (
            1
            if self._is_high_quality
            else max(round(texels_per_mm / camera.pixels_per_mm / MAX_TEXELS_PER_PIXEL), 1)
        )
        if (key := (image_id, reduction_factor)) not in self._textures:
            # Channel by channel, or Pillow would premultiply by the fourth.
            channels = [image.getchannel(name).reduce(reduction_factor) for name in "RGBA"]
            pixels = np.stack([np.asarray(channel) for channel in channels], -1)
            self._textures[key] = Texture(self._exit_stack, pixels, mipmaps=self._is_high_quality)
        return self._textures[key]


def _compute_texel_density(image: Image, part: Part) -> float:
    """Return the median number of texels of `image` per millimeter of the surface of `part`."""
    if part.uv is None:
        return 0.0
    texels = np.pad(part.uv * image.size, ((0, 0), (0, 1)))
    texel_areas, areas = (
        compute_norms(compute_face_normals(points, part.triangles))
        for points in (texels, part.points)
    )
    return float(np.sqrt(np.median(texel_areas / (areas + 1e-9))))
