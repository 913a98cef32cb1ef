"""From utterances to scenes: layouts, presenters, media, graphics and transitions."""

from avtts.compositor.compositor import Compositor

__all__ = ["Compositor"]
