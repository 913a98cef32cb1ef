"""The Compositor: the Scene that a clip shows at any time."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from PIL.Image import Image

from avtts.compositor.bullet_timing import get_bullet_times
from avtts.compositor.scene_builder import SceneBuilder
from avtts.dsp.interpolation import smoothstep
from avtts.face.animation import Animation
from avtts.face.controls import Pose
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.timeline import FADE_SECONDS
from avtts.pipeline.utterance import Utterance
from avtts.render.scene import Node, Scene

#: The age at which a graphic has finished its entrance, and has not begun to leave.
SETTLED_SECONDS = 2.0
#: The frame rate at which the last pose of an outgoing scene is sampled.
_OUTGOING_FPS = 25


@dataclass(frozen=True)
class _UtteranceTracks:
    """What changes from frame to frame of `utterance`."""

    utterance: Utterance
    fps: float
    animations: Mapping[str, Animation]  #: by presenter name
    bullet_times: list[float]
    get_caption: Callable[[float], Image | None]

    def get_poses(self, seconds: float) -> dict[str, Pose]:
        frames = self.utterance.timed_score.get_frame_range(self.fps)
        frame = min(max(round(seconds * self.fps), frames.start), frames.stop - 1)
        return {name: item.get_pose(frame) for name, item in self.animations.items() if frames}


class Compositor:
    """Composes any utterance of the clip of `render_config`, in any order. Close it after use.

    It keeps the state of one scene and one utterance, so memory does not grow with the clip.
    """

    def __init__(self, render_config: RenderConfig) -> None:
        self._render_config = render_config
        self._builder: SceneBuilder | None = None
        self._scene_index = -1
        self._tracks: _UtteranceTracks | None = None
        self._outgoing: tuple[Utterance, Scene] | None = None  #: with its last frame

    def close(self) -> None:
        if self._builder:
            self._builder.close()
        self._builder, self._scene_index, self._tracks = None, -1, None

    def resize(self, size: tuple[int, int]) -> None:
        """Lay out later frames for `size`, a width and height in pixels."""
        if size != self._render_config.picture.size:
            self.close()
            self._outgoing = None
            project = self._render_config.project
            options = project.options.override(size=size)
            self._render_config = RenderConfig(replace(project, options=options))

    def iter_scenes(self, utterance: Utterance, fps: float) -> Iterator[Scene]:
        """Yield a Scene for each frame of `utterance` at `fps`."""
        frames = utterance.timed_score.get_frame_range(fps)
        return (self.compose(utterance, frame / fps, fps) for frame in frames)

    def compose(self, utterance: Utterance, seconds: float, fps: float = 60) -> Scene:
        """Return the frame at the clip time `seconds`, with the faces animated at `fps`."""
        outgoing = utterance.outgoing
        if not outgoing or (fade := (seconds - outgoing.end) / FADE_SECONDS) >= 1:
            return self._build_scene(utterance, seconds, fps)
        # A ticker that both scenes have scrolls on in front of the cross-fade.
        with_ticker = outgoing.shot.scene.ticker != utterance.shot.scene.ticker
        if not self._outgoing or self._outgoing[0] is not outgoing:
            last_frame = self._build_scene(outgoing, outgoing.end, _OUTGOING_FPS, with_ticker)
            self._outgoing = outgoing, last_frame
        scene = self._build_scene(utterance, seconds, fps, with_ticker)
        overlay = self._select_scene(utterance).overlay
        return replace(
            scene,
            outgoing=self._outgoing[1],
            outgoing_weight=1 - float(smoothstep(fade)),
            foreground=() if with_ticker else overlay.get_ticker_nodes(seconds),
        )

    def compose_still(self, utterance: Utterance, seconds: float | None = None) -> Scene:
        """Return a frame with every graphic and bullet in place.

        The faces and the caption are those at the clip time `seconds`. Without it, the faces rest.
        """
        builder, shot = self._select_scene(utterance), utterance.shot
        poses, caption = dict[str, Pose](), None
        if seconds is not None:
            tracks = self._get_tracks(utterance, self._render_config.fps)
            poses, caption = tracks.get_poses(seconds), tracks.get_caption(seconds)
        time = utterance.start if seconds is None else seconds
        bullet_seconds = [math.inf] * len(shot.scene.bullets)
        lower_thirds = [
            replace(lower_third, elapsed_seconds=SETTLED_SECONDS)
            for lower_third in builder.get_lower_thirds(shot, time)
        ]
        nodes = [
            *builder.get_nodes(shot, poses, time - shot.scene_start, bullet_seconds),
            *builder.overlay.get_nodes(time, math.inf, lower_thirds),
            *self._create_caption_nodes(builder, caption),
        ]
        return Scene(self._render_config.picture.size, nodes)

    def _build_scene(
        self, utterance: Utterance, seconds: float, fps: float, with_ticker: bool = True
    ) -> Scene:
        builder, shot = self._select_scene(utterance), utterance.shot
        tracks, scene_seconds = self._get_tracks(utterance, fps), seconds - shot.scene_start
        bullet_seconds = [seconds - time for time in tracks.bullet_times]
        # The previous headline fades out before this one enters.
        headline_delay = FADE_SECONDS if shot.scene_index and shot.scene.transition == "fade" else 0
        nodes = [
            *builder.get_nodes(shot, tracks.get_poses(seconds), scene_seconds, bullet_seconds),
            *builder.overlay.get_nodes(
                seconds,
                math.inf if shot.is_headline_continued else scene_seconds - headline_delay,
                builder.get_lower_thirds(shot, seconds),
                with_ticker=with_ticker,
            ),
            *self._create_caption_nodes(builder, tracks.get_caption(seconds)),
        ]
        return Scene(self._render_config.picture.size, nodes)

    def _select_scene(self, utterance: Utterance) -> SceneBuilder:
        if self._builder is None or self._scene_index != utterance.shot.scene_index:
            self.close()
            self._builder = SceneBuilder(utterance.shot, self._render_config)
            self._scene_index = utterance.shot.scene_index
        return self._builder

    def _get_tracks(self, utterance: Utterance, fps: float) -> _UtteranceTracks:
        if self._tracks and self._tracks.utterance is utterance and self._tracks.fps == fps:
            return self._tracks
        builder, shot = self._select_scene(utterance), utterance.shot
        animations = {
            presenter.name: utterance.get_presenter_animation(
                presenter, fps, builder.get_directions(shot, index)
            )
            for index, presenter in enumerate(shot.presenters)
        }
        bullet_times = get_bullet_times(builder.bullet_offsets, utterance)
        self._tracks = _UtteranceTracks(
            utterance, fps, animations, bullet_times, self._create_caption_provider(utterance)
        )
        return self._tracks

    def _create_caption_provider(self, utterance: Utterance) -> Callable[[float], Image | None]:
        if not self._render_config.captions:
            return lambda _: None
        from avtts.captions.burn_in import create_caption_provider

        config = self._render_config
        return create_caption_provider(utterance, config.picture.size, theme=config.project.theme)

    def _create_caption_nodes(self, builder: SceneBuilder, caption: Image | None) -> list[Node]:
        if caption is None:
            return []
        from avtts.captions.burn_in import create_caption_node

        size = self._render_config.picture.size
        return [create_caption_node(caption, size, builder.overlay.caption_bottom)]
