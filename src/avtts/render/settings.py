"""The render settings: size, view, background and quality."""

import os
from dataclasses import dataclass
from pathlib import Path

from PIL import ImageColor

from avtts.core import defaults
from avtts.errors import InputError
from avtts.runtime.type_checks import check_type

VIEWS = ("front", "three-quarter", "side", "mouth", "inside")
QUALITIES = ("auto", "standard", "high")
TRANSPARENT = "transparent"
MIN_SIZE_PIXELS, MAX_SIZE_PIXELS = 16, 4096  #: pixels per side


@dataclass(frozen=True)
class Picture:
    """Validated render settings. An invalid value raises `InputError`."""

    size: tuple[int, int] = defaults.SIZE  #: width and height in pixels
    view: str = defaults.VIEW
    #: None for the studio, a colour ("green", "#204060"), an image file, or "transparent".
    background: str | Path | None = None
    quality: str = defaults.QUALITY  #: auto is high on a GPU, and standard without one

    def __post_init__(self) -> None:
        check_type("size", self.size, tuple, list)
        check_type("background", self.background, str, os.PathLike, None)
        is_valid = (
            isinstance(side, int) and MIN_SIZE_PIXELS <= side <= MAX_SIZE_PIXELS
            for side in self.size
        )
        if len(self.size) != 2 or not all(is_valid):
            raise InputError(
                "cannot render a frame of {size}; give the width and height "
                "as whole numbers from {min_size} to {max_size} pixels",
                code="invalid_frame_size",
                size="x".join(map(str, self.size)),
                min_size=MIN_SIZE_PIXELS,
                max_size=MAX_SIZE_PIXELS,
            )
        if self.view not in VIEWS:
            raise InputError(
                "unknown view {name!r}; choose one of {choices}",
                code="unknown_view",
                name=self.view,
                choices=", ".join(VIEWS),
            )
        validate_quality(self.quality)
        if self.background is not None and not (
            self.background_rgba or Path(self.background).is_file()
        ):
            raise InputError(
                "the background {name!r} is neither a colour nor a file; "
                "give a name such as green, a code such as #204060, an image, or transparent",
                code="unknown_background",
                name=str(self.background),
            )

    @property
    def background_rgba(self) -> tuple[int, ...] | None:
        """The background as RGBA from 0 to 255, or None if it is not a solid color."""
        if not isinstance(self.background, str):
            return None
        name = self.background.strip().lower()
        try:
            red, green, blue, *alpha = ImageColor.getrgb("#0000" if name == TRANSPARENT else name)
        except ValueError:
            return None
        return red, green, blue, *(alpha or [255])


def validate_quality(quality: str) -> None:
    """Raise `InputError` unless `quality` is one of `QUALITIES`."""
    if quality not in QUALITIES:
        raise InputError(
            "unknown quality {name!r}; choose one of {choices}",
            code="unknown_quality",
            name=quality,
            choices=", ".join(QUALITIES),
        )


def validate_video_size(size: tuple[int, int]) -> None:
    """Raise `InputError` unless both sides of `size` are even, as 4:2:0 chroma requires."""
    width, height = size
    if width % 2 or height % 2:
        raise InputError(
            "a video needs an even width and height; choose {size}",
            code="video_size_not_even",
            size=f"{width + width % 2}x{height + height % 2}",
        )
