"""Rendering heads with OpenGL 3.3, which is imported on first use. `Picture` does not need it."""

from typing import TYPE_CHECKING

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "offscreen": ["Offscreen", "OffscreenSceneRenderer"],
        "renderer": ["Renderer"],
        "scene_renderer": ["SceneRenderer"],
        "settings": ["Picture"],
    },
)
__all__ = ["Offscreen", "OffscreenSceneRenderer", "Picture", "Renderer", "SceneRenderer"]

if TYPE_CHECKING:
    from avtts.render.offscreen import Offscreen, OffscreenSceneRenderer
    from avtts.render.renderer import Renderer
    from avtts.render.scene_renderer import SceneRenderer
    from avtts.render.settings import Picture
