"""The camera of each of the five views, framed for any aspect ratio."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from avtts.dsp.types import FloatArray
from avtts.face.head import Head
from avtts.geometry.transforms import create_rotation_matrix
from avtts.render.scene import Rectangle

CAMERA_DISTANCE_MM = 1300.0  #: as for a portrait lens, so perspective does not enlarge the nose
HEADROOM_MM = 20.0  #: above the hair


class Framing(NamedTuple):
    """The region that a view shows. Lengths are in millimeters from the stomion."""

    yaw_degrees: float  #: the presenter's rotation towards the viewer's right
    pivot_z: float  #: of the vertical axis that the camera orbits
    top: float | None  #: None for just above the hair
    height: float
    min_width: float
    min_y: float  #: a portrait frame extends no lower than this


FRAMINGS = {
    "front": Framing(0, -85, None, 372, 250, -420),
    "three-quarter": Framing(30, -72, None, 372, 270, -420),
    "side": Framing(90, -90, None, 372, 320, -420),
    "mouth": Framing(0, -5, 48, 106, 105, -90),
    "inside": Framing(-90, -36, 58, 126, 150, -85),
}


@dataclass(frozen=True)
class Camera:
    matrix: FloatArray  #: 4x4, from head space to OpenGL's clip space
    position: FloatArray  #: in head space
    pixels_per_mm: float

    def project(self, points: FloatArray) -> FloatArray:
        """Return normalized device x and y, of shape (2, n), for `points` of shape (n, 3)."""
        clip = self.matrix[:, :3] @ points.T + self.matrix[:, 3:]
        return np.asarray(clip[:2] / clip[3])

    def crop(self, size: tuple[int, int], region: Rectangle) -> Camera:
        """Return the camera that shows only `region` of this camera's frame of `size` pixels."""
        transform = np.diag([size[0] / region.width, size[1] / region.height, 1, 1])
        transform[0, 3] = (size[0] - region.left - region.right) / region.width
        transform[1, 3] = (region.top + region.bottom - size[1]) / region.height
        return replace(self, matrix=transform @ self.matrix)


def create_camera(
    head: Head,
    view: str,
    size: tuple[int, int],
    yaw_degrees: float = 0,
    height_mm: float | None = None,
) -> Camera:
    """Return the camera of `view` for a frame of `size` pixels, with `yaw_degrees` added to it.

    `height_mm`, if given, is the height that the frame shows, from just above the hair. If the mesh
    is shorter, the surplus goes above the hair, so that the mesh reaches the bottom edge.
    """
    framing, aspect = FRAMINGS[view], size[0] / size[1]
    _, mouth_y, mouth_z = head.landmarks.stomion
    heights = head.skin.vertices[:, 1] - mouth_y
    top = heights.max() + HEADROOM_MM if framing.top is None or height_mm else framing.top
    mesh_bottom = heights.min() + 12
    if height_mm:
        height, bottom = height_mm, max(top - height_mm, mesh_bottom)
    else:
        min_y = max(framing.min_y, mesh_bottom)
        # A model that ends at the neck is framed closer, so that it reaches the bottom edge.
        subject_height = np.clip(top - min_y, 0.75 * framing.height, framing.height)
        height = max(subject_height, framing.min_width / aspect)
        # Surplus height goes mostly below the face, down to the end of the mesh.
        subject_bottom = top - subject_height
        bottom = max(subject_bottom - 0.75 * (height - subject_height), min(min_y, subject_bottom))
    target = np.array([0, mouth_y + bottom + height / 2, mouth_z + framing.pivot_z])

    # The camera stays level with the face, and a lens shift sets the framing.
    eye_level = np.array([0, mouth_y + min(top - 40, 55), target[2]])
    axes = create_rotation_matrix(right=framing.yaw_degrees + yaw_degrees)
    position = eye_level + CAMERA_DISTANCE_MM * axes[2]
    view_matrix = np.eye(4)
    view_matrix[:3, :3], view_matrix[:3, 3] = axes, -axes @ position
    zoom, shift = 2 * CAMERA_DISTANCE_MM / height, 2 * (target[1] - eye_level[1]) / height
    near, far = CAMERA_DISTANCE_MM - 600, CAMERA_DISTANCE_MM + 600
    projection = [
        [zoom / aspect, 0, 0, 0],
        [0, zoom, shift, 0],
        [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)],
        [0, 0, -1, 0],
    ]
    return Camera(np.array(projection) @ view_matrix, position, size[1] / height)
