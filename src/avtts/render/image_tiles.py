"""The textures of a frame's images, tiled because a ticker can exceed the texture size limit."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import count, product
from typing import NamedTuple

from PIL.Image import Image

from avtts.render.gl import Framebuffer
from avtts.render.quad import BlendMode, Quad
from avtts.render.scene import ImageNode, Rectangle

TILE_SIZE = 4096  #: pixels per side


class _Tile(NamedTuple):
    image: Image  #: referenced so that its `id` stays unique
    framebuffer: Framebuffer
    exit_stack: ExitStack
    upload_index: int


class ImageTiles:
    """Holds the visible tiles of one frame. A new tile reuses an unused texture of its size."""

    def __init__(self, exit_stack: ExitStack) -> None:
        self._tiles: dict[tuple[int, Rectangle], _Tile] = {}
        self._upload_indices = count()
        exit_stack.callback(self.update, [], Rectangle(0, 0, 0, 0))

    def update(self, nodes: Sequence[ImageNode], frame: Rectangle) -> dict[ImageNode, list[Quad]]:
        """Upload the tiles of `nodes` that show in `frame`, and return the quads of each node."""
        placements = [(node, *tile) for node in nodes for tile in _iter_visible_tiles(node, frame)]
        keys = {(id(node.image), crop) for node, crop, _ in placements}
        unused = [self._tiles.pop(key) for key in self._tiles.keys() - keys]
        quads: dict[ImageNode, list[Quad]] = {node: [] for node in nodes}
        for node, crop, visible in placements:
            if (key := (id(node.image), crop)) not in self._tiles:
                self._tiles[key] = self._upload_tile(node.image, crop, unused)
            quads[node].append(
                Quad(
                    self._tiles[key].framebuffer,
                    crop.translate(node.left, node.top),
                    visible,
                    BlendMode.STRAIGHT,
                    content_key=self._tiles[key].upload_index,
                    is_opaque=node.image.mode == "RGB" and node.opacity >= 1,
                    opacity=min(node.opacity, 1),
                )
            )
        for tile in unused:
            tile.exit_stack.close()
        return quads

    def _upload_tile(self, image: Image, crop: Rectangle, unused: list[_Tile]) -> _Tile:
        sizes = [tile.framebuffer.bounds.size for tile in unused]
        if crop.size in sizes:
            _, framebuffer, exit_stack, _ = unused.pop(sizes.index(crop.size))
        else:
            framebuffer = Framebuffer(exit_stack := ExitStack(), crop.size)
        box = crop.left, crop.top, crop.right, crop.bottom
        pixels = image if crop.size == image.size else image.crop(box)
        framebuffer.upload(pixels if pixels.mode == "RGBA" else pixels.convert("RGBA"))
        return _Tile(image, framebuffer, exit_stack, next(self._upload_indices))


def _iter_visible_tiles(node: ImageNode, frame: Rectangle) -> Iterator[tuple[Rectangle, Rectangle]]:
    """Yield the rectangle of each tile in the image, and its visible part in `frame`."""
    clip, bounds = frame.intersect(node.clip or frame), Rectangle(0, 0, *node.image.size)
    for left, top in product(*(range(0, side, TILE_SIZE) for side in bounds.size)):
        crop = Rectangle(left, top, TILE_SIZE, TILE_SIZE).intersect(bounds)
        if (
            visible := crop.translate(node.left, node.top).intersect(clip)
        ).area and node.opacity > 0:
            yield crop, visible
