"""The Scene: what one frame shows, as heads and images in back-to-front order.

Positions are in pixels from the frame's top left corner, and a node may extend beyond the frame.
Images are compared by identity, so pass the same object for as long as its content is unchanged.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PIL.Image import Image

from avtts.face.controls import Pose

if TYPE_CHECKING:
    from avtts.face.head import Head


class Rectangle(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def translate(self, x: int, y: int) -> Rectangle:
        return Rectangle(self.left + x, self.top + y, self.width, self.height)

    def intersect(self, other: Rectangle) -> Rectangle:
        """Return the overlap with `other`, whose area is 0 if there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rectangle(left, top, max(right - left, 0), max(bottom - top, 0))

    def union(self, other: Rectangle) -> Rectangle:
        """Return the bounding box of this rectangle and `other`, ignoring an empty one."""
        if not (self.area and other.area):
            return self if self.area else other
        left, top = min(self.left, other.left), min(self.top, other.top)
        right, bottom = max(self.right, other.right), max(self.bottom, other.bottom)
        return Rectangle(left, top, right - left, bottom - top)


@dataclass(frozen=True, eq=False)
class ImageNode:
    """An unscaled image: RGBA with straight alpha, or RGB if it is opaque."""

    image: Image
    left: int = 0
    top: int = 0
    opacity: float = 1.0
    clip: Rectangle | None = None  #: the part of the frame outside which nothing is drawn


@dataclass(frozen=True, eq=False)
class HeadNode:
    """A posed head, seen by its own camera in `viewport`."""

    name: str  #: identifies the presenter from frame to frame
    head: Head
    pose: Pose
    viewport: Rectangle
    view: str = "front"
    yaw_degrees: float = 0.0  #: the presenter's rotation to the viewer's right, added to the view's
    #: The height of the subject that the viewport shows, or None for the view's own framing.
    height_mm: float | None = None
    background: Image | None = None  #: of the viewport's size; None is transparent
    corner_radius: float = 0.0  #: of the viewport, in pixels; half a square's side gives a circle


type Node = ImageNode | HeadNode


@dataclass(frozen=True, eq=False)
class Scene:
    size: tuple[int, int]
    nodes: Sequence[Node]
    #: A still scene of the same size that is cross-faded with this one, compared by identity.
    outgoing: Scene | None = None
    outgoing_weight: float = 0.0  #: from 1, where only `outgoing` shows, to 0
    foreground: Sequence[ImageNode] = ()  #: drawn last, so the cross-fade does not affect it
