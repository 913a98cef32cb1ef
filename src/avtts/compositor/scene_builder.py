"""The nodes of one project scene: its background, media, presenters and graphics."""

import functools
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL.Image import Image

from avtts.compositor.bullet_timing import find_bullet_offsets
from avtts.compositor.image_detail import is_detail_covered
from avtts.compositor.layouts import Layout, Placement, get_orientation
from avtts.face.controls import Pose
from avtts.graphics.bullet_list import BulletList
from avtts.graphics.media_frame import draw_frame_nodes
from avtts.graphics.overlay import LowerThird, Overlay
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.title_card import draw_backdrop, draw_title_card
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.scene_defaults import has_title_panel
from avtts.pipeline.shot import Shot
from avtts.render.background import create_background
from avtts.render.scene import HeadNode, ImageNode, Node, Rectangle
from avtts.render.settings import MAX_SIZE_PIXELS, MIN_SIZE_PIXELS

if TYPE_CHECKING:
    from avtts.media.visual import Visual

#: A name appears this long after the start of its speaker's first utterance.
LOWER_THIRD_DELAY_SECONDS = 0.3
#: The corner radius of a presenter's panel, as a fraction of the frame's shorter side.
PANEL_RADIUS_FRACTION = 0.015


class SceneBuilder:
    """Holds what is constant through the scene of `shot`. Close it after use."""

    def __init__(self, shot: Shot, render_config: RenderConfig) -> None:
        self._scene = scene = shot.scene
        self._project = project = render_config.project
        self._picture = replace(render_config.picture, background=scene.background)
        size = self._picture.size
        self.overlay = Overlay(
            size,
            project.theme,
            project.direction,
            logo=project.logo,
            ticker=scene.ticker or (),
            headline=scene.headline,
            has_lower_thirds=bool(shot.introduced_names),
            has_captions=render_config.captions,
        )
        has_graphics = bool(project.logo or scene.ticker or scene.headline or shot.introduced_names)
        self._layout = Layout(
            scene, size, self._get_free_area(), project.direction, self._picture.view, has_graphics
        )
        self.bullet_offsets = (
            find_bullet_offsets(scene.bullets, scene.spoken_text) if scene.bullets else []
        )
        self._exit_stack, self._visual = ExitStack(), None
        if scene.media:
            from avtts.media.visual import open_visual

            self._visual = self._exit_stack.enter_context(
                open_visual(scene.media.path, scene.media.page)
            )
            self._media_rectangle = self._get_media_rectangle(self._visual)

    def close(self) -> None:
        self._exit_stack.close()

    def get_directions(self, shot: Shot, index: int) -> dict[str, float]:
        """Return the side, -1, 0 or 1, on which the presenter at `index` sees each other one."""
        placements = self._layout.placements
        offsets = {
            presenter.name: placement.center_x - placements[index].center_x
            for presenter, placement in zip(shot.presenters, placements, strict=True)
            if placement is not placements[index]
        }
        return {name: (offset > 1) - (offset < -1) for name, offset in offsets.items()}

    def get_nodes(
        self,
        shot: Shot,
        poses: Mapping[str, Pose],
        scene_seconds: float,
        bullet_seconds: Sequence[float],
    ) -> list[Node]:
        """Return everything behind the overlay.

        Args:
            shot: Who is on screen.
            poses: By presenter name. A presenter without one rests.
            scene_seconds: The position in a video.
            bullet_seconds: The time since each bullet appeared; negative if it has not.
        """
        content: list[Node] = [*self._media_frame_nodes]
        if self._visual:
            rectangle = self._media_rectangle
            image = self._visual.get_frame(scene_seconds, rectangle.size)
            content.append(ImageNode(image, rectangle.left, rectangle.top))
        if self._bullet_list:
            content += self._bullet_list.get_nodes(bullet_seconds)
        presenters: list[Node] = [*self._panel_nodes, *self._get_presenter_nodes(shot, poses)]
        # Beside its media, a presenter's shoulder must not cover a corner of it.
        is_content_in_front = self._scene.layout == "side" and not self._scene.presenter_regions
        layers = (presenters + content) if is_content_in_front else (content + presenters)
        return [*self._background_nodes, *layers]

    def _get_presenter_nodes(self, shot: Shot, poses: Mapping[str, Pose]) -> list[HeadNode]:
        return [
            HeadNode(
                presenter.name,
                presenter.head,
                poses.get(presenter.name, {}),
                placement.viewport,
                self._picture.view,
                placement.yaw_degrees,
                placement.height_mm,
                background,
                self._get_corner_radius(placement),
            )
            for presenter, placement, background in zip(
                shot.presenters, self._layout.placements, self._presenter_backgrounds, strict=True
            )
        ]

    def get_lower_thirds(self, shot: Shot, clip_seconds: float) -> list[LowerThird]:
        """Return the names of the presenters who have a title and first speak in this scene."""
        lower_thirds = []
        for presenter, placement in zip(shot.presenters, self._layout.placements, strict=True):
            start = shot.introduction_times.get(presenter.name)
            if start is not None:
                elapsed = clip_seconds - start - LOWER_THIRD_DELAY_SECONDS
                lower_thirds.append(
                    LowerThird(
                        presenter.name,
                        presenter.title,
                        elapsed,
                        *self._get_name_position(placement),
                    )
                )
        return lower_thirds

    def _get_media_rectangle(self, visual: Visual) -> Rectangle:
        """Return the position of `visual`, which shrinks if a circle would hide its detail."""
        scene = self._scene
        rectangle = self._layout.fit_media(visual.size, is_video=bool(visual.duration))
        is_manual = scene.presenter_regions or scene.media_region or scene.fit == "cover"
        if scene.layout != "corner" or is_manual or visual.duration or not scene.media:
            return rectangle
        circle = self._layout.placements[0].viewport
        if is_detail_covered(scene.media, rectangle, circle):
            return self._layout.fit_media_clear_of(circle, visual.size)
        return rectangle

    def _get_name_position(self, placement: Placement) -> tuple[tuple[int, int] | None, int | None]:
        """Return the `column` and the `row_bottom` of a `LowerThird` for `placement`."""
        width = self._picture.size[0]
        if self._scene.layout != "two-shot":
            return None, None
        if get_orientation(self._picture.size) == "portrait":
            return None, placement.viewport.bottom
        return ((0, width // 2) if placement.center_x < width / 2 else (width // 2, width)), None

    def _get_free_area(self) -> Rectangle:
        """Return the area that neither the graphics nor a phone app's controls cover."""
        area = self.overlay.content_area
        if get_orientation(self._picture.size) != "portrait":
            return area
        safe_area = get_safe_area(self._picture.size)
        top, bottom = max(area.top, safe_area.top), min(area.bottom, safe_area.bottom)
        return Rectangle(0, top, self._picture.size[0], max(bottom - top, 1))

    @property
    def _is_title_card(self) -> bool:
        """Over a background of the user's, the title is a panel instead."""
        scene = self._scene
        is_title_alone = scene.layout == "voice-over" and not (scene.bullets or scene.background)
        return is_title_alone and has_title_panel(scene)

    @property
    def _is_presenter_alone(self) -> bool:
        """Whether one presenter fills the frame, so that its camera draws the background too."""
        return not self._visual and [item.style for item in self._layout.placements] == ["frame"]

    @functools.cached_property
    def _background_nodes(self) -> list[ImageNode]:
        if self._is_presenter_alone:
            return []
        scene, project, size = self._scene, self._project, self._picture.size
        has_studio = any(item.style in ("frame", "free") for item in self._layout.placements)
        if self._is_title_card:
            image = draw_title_card(
                size,
                project.theme,
                project.direction,
                scene.title,
                scene.subtitle,
                content_area=self.overlay.content_area,
            )
        elif has_studio or scene.background:
            image = self._create_background(size)
        else:
            image = draw_backdrop(size, project.theme)
        return [ImageNode(image)]

    @functools.cached_property
    def _media_frame_nodes(self) -> list[ImageNode]:
        size = self._picture.size
        if not self._visual or self._media_rectangle.size == size:
            return []
        return draw_frame_nodes(self._media_rectangle, size, self._project.theme)

    @functools.cached_property
    def _panel_nodes(self) -> list[ImageNode]:
        return [
            node
            for placement in self._layout.placements
            if placement.style in ("panel", "circle")
            for node in draw_frame_nodes(
                placement.viewport,
                self._picture.size,
                self._project.theme,
                corner_radius=self._get_corner_radius(placement),
            )
        ]

    @functools.cached_property
    def _presenter_backgrounds(self) -> list[Image | None]:
        return [
            self._create_background(placement.viewport.size)
            if self._is_presenter_alone or placement.style in ("panel", "circle")
            else None
            for placement in self._layout.placements
        ]

    @functools.cached_property
    def _bullet_list(self) -> BulletList | None:
        scene, project = self._scene, self._project
        if self._is_title_card or not has_title_panel(scene):
            return None
        area = self._layout.media_area
        if scene.layout == "corner" and not (scene.presenter_regions or scene.media_region):
            area = self._layout.fit_media_clear_of(self._layout.placements[0].viewport, (16, 9))
        return BulletList(
            area,
            self._picture.size,
            project.theme,
            project.direction,
            scene.title,
            self._get_bullet_texts(),
            subtitle=scene.subtitle,
        )

    def _get_bullet_texts(self) -> list[str]:
        """A bullet that is spoken may start with a speaker's name, which is not shown."""
        if self._scene.text.strip() or not self._project.speakers:
            return list(self._scene.bullets)
        from avtts.text.markup.turns import strip_turn_label

        return [strip_turn_label(text, self._project.speakers) for text in self._scene.bullets]

    def _create_background(self, size: tuple[int, int]) -> Image:
        width, height = (min(max(side, MIN_SIZE_PIXELS), MAX_SIZE_PIXELS) for side in size)
        return create_background(replace(self._picture, size=(width, height))).resize(size)

    def _get_corner_radius(self, placement: Placement) -> float:
        if placement.style == "circle":
            return placement.viewport.width / 2
        return (
            PANEL_RADIUS_FRACTION * min(self._picture.size) if placement.style == "panel" else 0.0
        )
