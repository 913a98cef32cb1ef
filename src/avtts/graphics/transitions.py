"""Entrances and exits, which change a node's position, opacity and clip but never its image."""

from dataclasses import replace

from avtts.graphics.layout import anchor_rectangle, get_node_bounds
from avtts.render.scene import ImageNode


def ease_out(seconds: float, duration: float) -> float:
    """Return the progress from 0 to 1 of a motion that decelerates to rest at `duration`."""
    return 1 - (1 - min(max(seconds / duration, 0.0), 1.0)) ** 3


def wipe_node(node: ImageNode, progress: float, direction: str) -> list[ImageNode]:
    """Return the fraction `progress` of `node` from its leading edge, or no node if it is empty."""
    bounds = get_node_bounds(node)
    width = round(bounds.width * progress)
    if width == bounds.width:
        return [node]
    clip = anchor_rectangle(bounds, (width, bounds.height), direction, top=bounds.top)
    return [replace(node, clip=clip)] if width else []


def slide_node(node: ImageNode, progress: float, offset: tuple[int, int]) -> list[ImageNode]:
    """Return `node` fading in as it moves from `offset` pixels away, or no node at `progress` 0."""
    if progress == 1:
        return [node]
    x, y = (round(length * (1 - progress)) for length in offset)
    return (
        [replace(node, left=node.left + x, top=node.top + y, opacity=progress)] if progress else []
    )
