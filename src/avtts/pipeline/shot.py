"""The Shot: the position of an utterance among a project's scenes and speakers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from avtts.pipeline.speaker import Speaker
from avtts.project.model import SceneConfig


@dataclass(frozen=True, kw_only=True)
class Shot:
    """With its utterance, it determines every frame, so frames can be drawn in any order."""

    speaker: Speaker = field(default_factory=Speaker)
    scene: SceneConfig = field(default_factory=SceneConfig)  #: with its defaults resolved
    scene_index: int = 0
    scene_start: float = 0.0  #: seconds into the clip
    text_offset: int = 0  #: of the scene's text in that of the clip, which word spans index
    spoken_length: int = 0  #: the characters of the scene's text that earlier utterances speak
    presenters: tuple[Speaker, ...] = ()  #: those on screen, in reading order
    #: The speakers with a title who first speak on screen in this scene, and get a lower third.
    introduced_names: frozenset[str] = frozenset()
    #: For each of those whose first turn has begun, its time in the clip.
    introduction_times: Mapping[str, float] = field(default_factory=dict)
    is_headline_continued: bool = False  #: the previous scene has the same one
