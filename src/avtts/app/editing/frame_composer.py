"""The Scenes that the Studio shows: those of the export, or a still with idle faces."""

from dataclasses import replace
from typing import NamedTuple

from avtts.app.editing.edits import replace_scene, set_project_option
from avtts.app.editing.preview_clip import create_preview_clip
from avtts.app.editing.stills import (
    PLACEHOLDER_TEXT,
    FrameRequest,
    Moment,
    Still,
)
from avtts.app.pose_blending import BLEND_SECONDS, blend_poses
from avtts.compositor import Compositor
from avtts.errors import InputError
from avtts.face.controls import Pose
from avtts.face.idle import IdleAnimator
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.utterance import Utterance
from avtts.playback.utterance_buffer import ANIMATION_FPS
from avtts.project.model import Project
from avtts.render.scene import HeadNode, Scene

#: Between the idle animations of two presenters, so that they do not blink together.
IDLE_OFFSET_SECONDS = 23.0


class _ComposedStill(NamedTuple):
    key: tuple[Still, tuple[int, int]]
    scene: Scene
    idle_animators: dict[str, IdleAnimator]  #: by presenter name


class FrameComposer:
    """Keeps the state of the last still and the last played project. Close it after use."""

    def __init__(self) -> None:
        self._still: _ComposedStill | None = None
        self._playback: tuple[tuple[Project, tuple[int, int]], Compositor] | None = None
        self._poses: dict[str, Pose] = {}
        self._blend_origin: tuple[float, dict[str, Pose]] = (0.0, {})

    def close(self) -> None:
        if self._playback:
            self._playback[1].close()
        self._playback = None

    def compose(self, request: FrameRequest, size: tuple[int, int]) -> tuple[Scene, Pose]:
        """Return the Scene of `request` at `size` in pixels, and the pose of whoever speaks."""
        if moment := request.moment:
            scene, poses = self._compose_moment(moment, size), dict[str, Pose]()
        else:
            self.close()
            scene, poses = self._compose_still(request, size)
        if request.blend_start != self._blend_origin[0]:
            self._blend_origin = (request.blend_start, self._poses)
        origins, self._poses = self._blend_origin[1], {}
        nodes = list(scene.nodes)
        for index, node in enumerate(nodes):
            if isinstance(node, HeadNode):
                pose = poses.get(node.name, node.pose)
                if request.blend_seconds < BLEND_SECONDS and node.name in origins:
                    pose = blend_poses(origins[node.name], pose, request.blend_seconds)
                self._poses[node.name] = pose
                yaw_degrees = node.yaw_degrees + request.yaw_degrees
                nodes[index] = replace(node, pose=pose, yaw_degrees=yaw_degrees)
        name = moment.utterance.shot.speaker.name if moment else next(iter(self._poses), "")
        return replace(scene, nodes=nodes), self._poses.get(name, {})

    def _compose_moment(self, moment: Moment, size: tuple[int, int]) -> Scene:
        if not self._playback or self._playback[0] != (moment.project, size):
            self.close()
            config = RenderConfig(set_project_option(moment.project, "size", size))
            self._playback = ((moment.project, size), Compositor(config))
        return self._playback[1].compose(moment.utterance, moment.seconds, ANIMATION_FPS)

    def _compose_still(
        self, request: FrameRequest, size: tuple[int, int]
    ) -> tuple[Scene, dict[str, Pose]]:
        if not self._still or self._still.key != (request.still, size):
            self._still = _create_composed_still(request.still, size)
        if (seconds := request.idle_seconds) is None:
            return self._still.scene, {}
        return self._still.scene, {
            name: animator.get_pose(seconds + index * IDLE_OFFSET_SECONDS)
            for index, (name, animator) in enumerate(self._still.idle_animators.items())
        }


def _create_composed_still(still: Still, size: tuple[int, int]) -> _ComposedStill:
    try:
        config, utterance = _read_first_utterance(still.project, size)
    except InputError:  # Speak reports an error in the text, and any other one recurs here
        project = replace_scene(still.project, 0, text=PLACEHOLDER_TEXT)
        config, utterance = _read_first_utterance(set_project_option(project, "captions", 0), size)
    has_caption = config.captions and utterance.words
    compositor = Compositor(config)
    try:
        scene = compositor.compose_still(
            utterance, utterance.words[0].start if has_caption else None
        )
    finally:
        compositor.close()
    animators = {
        item.name: IdleAnimator(item.options.emotion) for item in utterance.shot.presenters
    }
    return _ComposedStill((still, size), scene, animators)


def _read_first_utterance(
    project: Project, size: tuple[int, int]
) -> tuple[RenderConfig, Utterance]:
    clip = create_preview_clip(set_project_option(project, "size", size))
    return clip.render_config, next(clip.timeline.iter_utterances())
