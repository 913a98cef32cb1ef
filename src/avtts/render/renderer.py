"""Rendering one head that fills the frame: the simplest Scene."""

from dataclasses import replace

from PIL.Image import Image

from avtts.face.controls import Pose
from avtts.face.head import Head
from avtts.render.background import create_background
from avtts.render.scene import HeadNode, ImageNode, Node, Rectangle, Scene
from avtts.render.scene_renderer import SceneRenderer
from avtts.render.settings import Picture


class Renderer:
    """Renders `head`. Create, use and close it with the same OpenGL 3.3 core context current.

    `scene_renderer` is by default a new one, at the quality of `picture`.
    """

    def __init__(
        self, head: Head, picture: Picture, *, scene_renderer: SceneRenderer | None = None
    ) -> None:
        self.picture = picture
        #: Degrees by which the presenter is turned to the viewer's right, on top of the view.
        self.turn = 0.0
        self._head, self._background = head, create_background(picture)
        self._scene_renderer = scene_renderer or SceneRenderer(picture.quality)

    def resize(self, size: tuple[int, int]) -> None:
        """Change the frame to `size`, a width and height in pixels."""
        self.picture = replace(self.picture, size=size)
        self._background = create_background(self.picture)

    def draw(self, pose: Pose, framebuffer: int = 0, caption: Image | None = None) -> None:
        """Draw `pose` into `framebuffer`, which has the frame's size and no multisampling.

        `caption` is an RGBA image, composited unscaled at the bottom center. It is uploaded
        only when it is not the same object as the last.
        """
        self._scene_renderer.draw(self.create_scene(pose, caption), framebuffer)

    def create_scene(self, pose: Pose, caption: Image | None = None) -> Scene:
        """Return the scene that `draw` renders for `pose` and `caption`."""
        frame, view = Rectangle(0, 0, *self.picture.size), self.picture.view
        nodes: list[Node] = [
            HeadNode("", self._head, pose, frame, view, self.turn, background=self._background)
        ]
        if caption:
            left, top = (frame.width - caption.width) // 2, frame.height - caption.height
            nodes.append(ImageNode(caption, left, top))
        return Scene(frame.size, nodes)

    def close(self) -> None:
        self._scene_renderer.close()
