"""The OpenGL resources of one head, which every camera and layout shares."""

from contextlib import ExitStack
from functools import cached_property, partial, reduce

import numpy as np

from avtts.face.head import Head
from avtts.render.cutaway import Cutaway
from avtts.render.gl import ProgramCache
from avtts.render.mesh_renderer import MeshRenderer


class HeadRenderer:
    """The renderers of the parts of `head`, each built on first use."""

    def __init__(
        self, exit_stack: ExitStack, programs: ProgramCache, head: Head, *, is_high_quality: bool
    ) -> None:
        self.head, self._exit_stack, self._programs = head, exit_stack, programs
        self._create_mesh_renderer = partial(
            MeshRenderer, exit_stack, programs, head, is_high_quality=is_high_quality
        )
        self.rest_pose = head.apply_pose({})
        self._clothes = [part for part in head.parts if part.material == "cloth"]
        static_vertices = [
            ids[~head.neck_overlap_mask[ids]]
            for ids in (head.vertex_indices[part.name] for part in self._clothes)
        ]
        #: Those drawn in every frame: the head, and the edges of the collar around it.
        self.dynamic_vertices = reduce(np.setdiff1d, static_vertices, np.unique(head.triangles))

    @cached_property
    def face(self) -> MeshRenderer:
        return self._create_mesh_renderer([p for p in self.head.parts if p.material != "cloth"])

    @cached_property
    def body(self) -> MeshRenderer | None:
        return self._create_mesh_renderer(self._clothes) if self._clothes else None

    @cached_property
    def cutaway(self) -> Cutaway:
        return Cutaway(self._exit_stack, self._programs, self.head)
