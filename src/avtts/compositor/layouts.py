"""Layouts: where presenters and media go in the frame. `assets/layouts.yaml` defines them."""

import functools
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from avtts.graphics.layout import MAX_SQUARE_ASPECT, inset_rectangle
from avtts.project.model import Region, SceneConfig
from avtts.render.scene import Rectangle
from avtts.runtime.paths import ASSETS
from avtts.storage.yaml_file import read_yaml

#: From the top of a presenter's framing to just below the chin, and to the end of the body.
CHIN_DEPTH_MM, BODY_DEPTH_MM = 295.0, 610.0
#: The framing of a presenter who is alone, and that of one who has to move into a small panel.
BUST_HEIGHT_MM, PANEL_HEIGHT_MM = 420.0, 350.0
SHOULDER_WIDTH_MM = 660.0  #: with a margin for the presenter's rotation
#: The views that show the shoulders. The others are close-ups, which only a panel can frame.
BODY_VIEWS = ("front", "three-quarter", "side")
MEDIA_MARGIN_FRACTION = 0.025  #: of the shorter side of the frame
MIN_CIRCLE_FRACTION = 0.27  #: the diameter of a presenter's circle, likewise
_CENTER, _WHOLE_REGION = (0.5, 0.5), (0, 0, 1, 1)

type Style = Literal["frame", "free", "panel", "circle"]
type Orientation = Literal["landscape", "square", "portrait"]


class _Slot(msgspec.Struct, forbid_unknown_fields=True):
    region: tuple[float, float, float, float] = _WHOLE_REGION
    align: tuple[float, float] = (0.5, 0.5)
    style: Style = "frame"
    top: float | None = None
    height_mm: float | None = None
    yaw_degrees: float = 0.0


class _LayoutDefinition(msgspec.Struct, forbid_unknown_fields=True):
    presenters: list[_Slot] = []
    media: _Slot = msgspec.field(default_factory=_Slot)


@dataclass(frozen=True)
class Placement:
    """A presenter's position in the frame, and the framing of its camera."""

    viewport: Rectangle
    style: Style
    height_mm: float | None = None
    yaw_degrees: float = 0.0

    @property
    def center_x(self) -> float:
        return self.viewport.left + self.viewport.width / 2


@dataclass(frozen=True)
class Layout:
    """The layout of `scene` in a frame of `size` pixels, whose graphics leave `area` free."""

    scene: SceneConfig
    size: tuple[int, int]
    area: Rectangle
    direction: str
    view: str
    has_graphics: bool  #: whether anything but a caption limits `area`

    @functools.cached_property
    def placements(self) -> list[Placement]:
        """One for each presenter, in reading order."""
        regions = (*self.scene.presenter_regions, None, None)
        return list(map(self._create_placement, self._definition.presenters, regions, strict=False))

    @property
    def media_area(self) -> Rectangle:
        """The rectangle that holds the media, the bullet points or the title."""
        if self.scene.media_region:
            return _scale_region(self.scene.media_region, self._frame)
        slot = self._definition.media
        if self.scene.fit == "cover" and slot.region == _WHOLE_REGION and self.scene.media:
            return self._frame
        return _scale_region(self._mirror_region(slot), self.area)

    def fit_media(self, media_size: tuple[int, int], *, is_video: bool) -> Rectangle:
        """Return where media of `media_size` goes: all of `media_area`, or as much as it fills.

        Unlike a slide, footage that is the whole picture extends behind the graphics.
        """
        if self.scene.fit == "cover":
            return self.media_area
        slot = self._definition.media
        align = _CENTER if self.scene.media_region else self._mirror_alignment(slot)
        is_whole_picture = slot.region == _WHOLE_REGION and not self.scene.media_region
        is_full_frame = is_video and is_whole_picture and get_orientation(self.size) == "landscape"
        area = self._frame if is_full_frame else self.media_area
        return _fit_rectangle(media_size[0] / media_size[1], area, align)

    def fit_media_clear_of(self, circle: Rectangle, media_size: tuple[int, int]) -> Rectangle:
        """Return the larger position for the media: beside `circle`, or above it."""
        area, margin = self.area, round(MEDIA_MARGIN_FRACTION * min(self.size))
        left = circle.right if self.direction == "rtl" else area.left
        right = area.right if self.direction == "rtl" else circle.left
        regions = (
            Rectangle(left, area.top, right - left, area.height),
            area._replace(height=circle.top - area.top),
        )
        candidates = (
            _fit_rectangle(
                media_size[0] / media_size[1], inset_rectangle(region, margin, margin), _CENTER
            )
            for region in regions
        )
        return max(candidates, key=lambda rectangle: rectangle.width)

    @property
    def _frame(self) -> Rectangle:
        return Rectangle(0, 0, *self.size)

    @property
    def _definition(self) -> _LayoutDefinition:
        return _load_definitions()[str(self.scene.layout)][get_orientation(self.size)]

    def _create_placement(self, slot: _Slot, region: Region | None) -> Placement:
        yaw_degrees = slot.yaw_degrees if self.direction == "rtl" else -slot.yaw_degrees
        if slot.style == "frame" and not region:
            return self._create_full_frame_placement()
        viewport = (
            _scale_region(region, self._frame)
            if region
            else _scale_region(self._mirror_region(slot), self.area)
        )
        height_mm = slot.height_mm or BUST_HEIGHT_MM
        if slot.style == "circle":
            align = _CENTER if region else self._mirror_alignment(slot)
            if not region:  # graphics shrink the area, but the face must stay readable
                height = max(viewport.height, round(MIN_CIRCLE_FRACTION * min(self.size)))
                viewport = viewport._replace(top=viewport.bottom - height, height=height)
            placement = Placement(_fit_rectangle(1, viewport, align), "circle", height_mm)
        elif slot.style == "panel" or self.view not in BODY_VIEWS:
            placement = Placement(viewport, "panel", height_mm, yaw_degrees)
        elif region:
            placement = _create_free_placement(viewport, height_mm, yaw_degrees)
        else:
            top = round(slot.top * self.size[1]) if slot.top is not None else viewport.top
            placement = self._extend_to_bottom(viewport, top, height_mm, yaw_degrees)
        return placement if self.view in BODY_VIEWS else replace(placement, height_mm=None)

    def _create_full_frame_placement(self) -> Placement:
        """Fill the frame, with a wider framing than the view's own if there are graphics."""
        if self.view not in BODY_VIEWS or not self.has_graphics:
            return Placement(self._frame, "frame")
        if get_orientation(self.size) == "portrait":  # the head would be behind the logo
            return self._extend_to_bottom(self.area, self.area.top, BUST_HEIGHT_MM * 1.2, 0.0)
        height_mm = max(BUST_HEIGHT_MM, CHIN_DEPTH_MM * self.size[1] / max(self.area.bottom, 1))
        return Placement(self._frame, "frame", min(height_mm, BODY_DEPTH_MM))

    def _extend_to_bottom(
        self, region: Rectangle, top: int, height_mm: float, yaw_degrees: float
    ) -> Placement:
        """Extend the body from `top` to the frame's bottom, with the chin inside `region`.

        If the body is too short for that, the presenter gets a panel in `region` instead.
        """
        height = self.size[1] - top
        height_mm = max(height_mm, CHIN_DEPTH_MM * height / max(region.bottom - top, 1))
        if height_mm > BODY_DEPTH_MM:
            panel = _fit_rectangle(min(region.width / region.height, 1.3), region, _CENTER)
            return Placement(panel, "panel", PANEL_HEIGHT_MM, yaw_degrees)
        viewport = region._replace(top=top, height=max(height, 1))
        return _create_free_placement(viewport, height_mm, yaw_degrees)

    def _mirror_region(self, slot: _Slot) -> Region:
        region = Region(*slot.region)
        return region if self.direction == "rtl" else region._replace(x=1 - region.x - region.width)

    def _mirror_alignment(self, slot: _Slot) -> tuple[float, float]:
        return slot.align if self.direction == "rtl" else (1 - slot.align[0], slot.align[1])


def get_orientation(size: tuple[int, int]) -> Orientation:
    width, height = size
    if max(size) <= MAX_SQUARE_ASPECT * min(size):
        return "square"
    return "landscape" if width > height else "portrait"


@functools.cache
def _load_definitions() -> dict[str, dict[Orientation, _LayoutDefinition]]:
    return read_yaml(ASSETS / "layouts.yaml", dict[str, dict[Orientation, _LayoutDefinition]])


def _create_free_placement(viewport: Rectangle, height_mm: float, yaw_degrees: float) -> Placement:
    """Widen `viewport` about its center, so that its sides do not crop the shoulders."""
    width = max(round(SHOULDER_WIDTH_MM * viewport.height / height_mm), 1)
    viewport = viewport._replace(left=viewport.left + (viewport.width - width) // 2, width=width)
    return Placement(viewport, "free", height_mm, yaw_degrees)


def _scale_region(region: Region, parent: Rectangle) -> Rectangle:
    return Rectangle(
        parent.left + round(region.x * parent.width),
        parent.top + round(region.y * parent.height),
        max(round(region.width * parent.width), 1),
        max(round(region.height * parent.height), 1),
    )


def _fit_rectangle(aspect: float, parent: Rectangle, align: tuple[float, float]) -> Rectangle:
    """Return the largest rectangle of `aspect` in `parent`. `align` divides the remaining space."""
    width = max(min(parent.width, round(parent.height * aspect)), 1)
    height = max(min(parent.height, round(parent.width / aspect)), 1)
    return Rectangle(
        parent.left + round(align[0] * (parent.width - width)),
        parent.top + round(align[1] * (parent.height - height)),
        width,
        height,
    )
