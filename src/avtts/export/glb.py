"""The animated head as binary glTF, in metres with y up.

Muscles and contacts are not linear, so the controls cannot be morph targets themselves. Instead
each part gets the principal components of its own movement in this clip, and every frame is
projected on them. Three joints carry head rotation and breathing.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from avtts.dsp.types import FloatArray
from avtts.errors import InputError
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.gltf_builder import GltfBuilder
from avtts.face.controls import Pose
from avtts.face.head import Head, Part
from avtts.face.head.muscle_rig import BREATH_RISE_MM
from avtts.geometry.mesh import compute_vertex_normals
from avtts.pipeline.clip_source import ClipSource
from avtts.pipeline.utterance import Utterance

METERS_PER_MM = 0.001
#: The maximum vertex error in the sampled frames; less than the gap between sealed lips.
TOLERANCE_MM = 0.25
MAX_MORPH_TARGETS = 40
SAMPLED_FRAME_COUNT = 240
ROUGHNESS = {"skin": 0.55, "eye": 0.1, "mouth": 0.35, "hair": 0.6, "cloth": 0.9}


@dataclass(frozen=True)
class MorphTargets:
    """Vertices as `mean + weights @ targets`."""

    mean: FloatArray  #: (vertices, 3)
    targets: FloatArray  #: (targets, vertices, 3)
    projection: FloatArray  #: (targets, vertices * 3)

    def compute_weights(self, points: FloatArray) -> FloatArray:
        return np.asarray(self.projection @ (points - self.mean).astype(np.float32).ravel())


@contextmanager
def open_glb_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    head, fps = _get_only_head(context), context.render_config.fps
    samples = np.array(
        [head.apply_pose(pose).vertices for pose in _sample_poses(context.clip)], np.float32
    )
    morphs = {
        part.name: _fit_morph_targets(samples[:, head.vertex_indices[part.name]])
        for part in head.parts
    }
    tracks: dict[str, array[float]] = defaultdict(lambda: array("f"))

    def write(utterance: Utterance) -> None:
        animation = utterance.animation(fps)
        for frame_index, posed in enumerate(map(head.apply_pose, animation.iter_poses())):
            context.report_progress(frame_index / len(animation.frames))
            tracks["rotation"].extend(posed.head_rotation.ravel())
            tracks["breath"].append(posed.breath)
            for name, morph in morphs.items():
                if len(morph.targets):
                    tracks[f"weights of {name}"].extend(
                        morph.compute_weights(posed.vertices[head.vertex_indices[name]])
                    )

    yield write
    _build_document(head, samples[0], morphs, tracks, fps).save(context.path)


def _get_only_head(context: ExportContext) -> Head:
    speakers = context.render_config.speakers
    names = {name for scene in context.clip.timeline.scenes for name in scene.config.speakers}
    if len({speakers[name].options.head for name in names}) > 1:
        raise InputError(
            "{path} can hold one head, and the project has several; "
            "write a video, or choose one for all speakers with --head",
            code="glb_with_several_heads",
            path=context.output_path,
        )
    return speakers[names.pop()].head


def _sample_poses(clip: ClipSource) -> list[Pose]:
    """Return the poses of up to `SAMPLED_FRAME_COUNT` frames, drawn from the whole clip."""
    fps = clip.render_config.fps
    order = np.random.default_rng(0).permutation(math.ceil(clip.duration * fps))
    sampled_frames = set(order[:SAMPLED_FRAME_COUNT].tolist())
    animations = (
        utterance.animation(fps)
        for utterance in clip
        if sampled_frames & set(utterance.timed_score.get_frame_range(fps))
    )
    return [
        animation.get_pose(frame)
        for animation in animations
        for frame in animation.frames
        if frame in sampled_frames
    ]


def _build_document(
    head: Head,
    points: FloatArray,
    morphs: dict[str, MorphTargets],
    tracks: Mapping[str, Sequence[float]],
    fps: float,
) -> GltfBuilder:
    builder = GltfBuilder()
    rotations, breaths = np.reshape(tracks["rotation"], (-1, 3, 3)), np.array(tracks["breath"])
    times = builder.add_accessor(np.arange(len(rotations)) / fps)
    neck, rise = (
        np.asarray(head.jaw.neck_pivot) * METERS_PER_MM,
        np.outer(breaths, (0, BREATH_RISE_MM * METERS_PER_MM, 0)),
    )
    skull = builder.add("nodes", name="head", translation=neck.tolist())
    shoulders = builder.add("nodes", name="shoulders")
    body = builder.add("nodes", name="body", children=[skull, shoulders])
    binds = np.array([np.eye(4)] * 3)
    binds[1, 3, :3] = -neck  # column-major
    joints = [body, skull, shoulders]
    skin = builder.add("skins", joints=joints, inverseBindMatrices=builder.add_accessor(binds))
    builder.add_channel(times, shoulders, "translation", rise)
    builder.add_channel(times, skull, "translation", neck + _get_skull_rise_fraction(head) * rise)
    builder.add_channel(
        times, skull, "rotation", Rotation.from_matrix(rotations).as_quat(canonical=True)
    )
    builder.roots.append(body)
    for part in head.parts:
        mesh = _add_mesh(builder, head, part, morphs[part.name], points)
        node = builder.add("nodes", name=part.name, mesh=mesh, skin=skin)
        builder.roots.append(node)
        if weights := tracks.get(f"weights of {part.name}"):
            builder.add_channel(times, node, "weights", np.array(weights))
    return builder


def _get_skull_rise_fraction(head: Head) -> float:
    """Return the skull's rise with breathing, as a fraction of that of the shoulders."""
    return float(head.breath_weights[head.neck_weights.argmax()])


def _fit_morph_targets(samples: FloatArray) -> MorphTargets:
    """Return the fewest orthogonal targets that reproduce `samples` within `TOLERANCE_MM`."""
    mean = samples.mean(0)
    offsets = (samples - mean).reshape(len(samples), -1)
    moving = np.flatnonzero(np.abs(offsets).max(0) > TOLERANCE_MM / 20)
    residual = offsets[:, moving]
    axes = np.linalg.eigh((residual @ residual.T).astype(float))[1][:, ::-1].T.astype(np.float32)
    targets = np.zeros((0, offsets.shape[1]), np.float32)
    for axis in axes[:MAX_MORPH_TARGETS]:
        if np.abs(residual).max(initial=0) < TOLERANCE_MM:
            break
        direction, target = axis @ residual, np.zeros_like(offsets[:1])
        residual = residual - np.outer(axis, direction)
        target[0, moving] = direction * np.abs(axis).max()  # so that weights stay near -1 to 1
        targets = np.concatenate([targets, target])
    projection = targets / np.square(targets).sum(1, keepdims=True)
    return MorphTargets(mean, targets.reshape(len(targets), *mean.shape), projection)


def _add_mesh(
    builder: GltfBuilder, head: Head, part: Part, morph: MorphTargets, head_vertices: FloatArray
) -> int:
    ids = head.vertex_indices[part.name]

    def compute_normals(points: FloatArray) -> FloatArray:
        """Use the welded mesh, so that a texture seam leaves no crease."""
        welded = head_vertices.astype(float)
        welded[ids] = points
        vertex_normals = compute_vertex_normals(welded, ids[part.triangles])[ids]
        return np.where(
            np.linalg.norm(vertex_normals, axis=1, keepdims=True) > 0.5, vertex_normals, (0, 0, 1)
        )

    mean_normals, skull_weights = compute_normals(morph.mean), head.neck_weights[ids]
    shoulder_weights = np.clip(
        head.breath_weights[ids] - _get_skull_rise_fraction(head) * skull_weights,
        0,
        1 - skull_weights,
    )
    joint_weights = np.stack(
        [
            1 - skull_weights - shoulder_weights,
            skull_weights,
            shoulder_weights,
            0 * shoulder_weights,
        ],
        1,
    ).astype(np.float32)
    joint_weights[joint_weights < 1e-7] = 0
    attributes = {
        "POSITION": morph.mean * METERS_PER_MM,
        "NORMAL": mean_normals,
        "COLOR_0": np.clip(part.colours[:, : 4 if part.material == "hair" else 3], 0, 1) ** 2.2,
        "JOINTS_0": ((joint_weights > 0) * (0, 1, 2, 0)).astype(np.uint8),
        "WEIGHTS_0": joint_weights,
        **({} if part.uv is None else {"TEXCOORD_0": part.uv}),
    }
    targets = [
        builder.add_attributes(
            {
                "POSITION": t * METERS_PER_MM,
                "NORMAL": compute_normals(morph.mean + t) - mean_normals,
            }
        )
        for t in morph.targets
    ]
    primitive = {
        "attributes": builder.add_attributes(attributes),
        "indices": builder.add_indices(part.triangles),
        "material": _add_material(builder, part),
        **({"targets": targets} if targets else {}),
    }
    return builder.add("meshes", name=part.name, primitives=[primitive])


def _add_material(builder: GltfBuilder, part: Part) -> int:
    is_hair = part.material == "hair"
    surface: dict[str, Any] = {"metallicFactor": 0, "roughnessFactor": ROUGHNESS[part.material]}
    if part.material == "mouth":  # viewers light it as if the lips cast no shadow
        surface["baseColorFactor"] = [0.5, 0.5, 0.5, 1]
    if part.texture is not None and part.uv is not None:
        image = part.texture if is_hair else part.texture.convert("RGB")
        surface["baseColorTexture"] = {"index": builder.add_texture(image)}
    return builder.add(
        "materials",
        name=part.name,
        pbrMetallicRoughness=surface,
        alphaMode="MASK" if is_hair else "OPAQUE",
        doubleSided=part.material in ("hair", "cloth"),
    )
