"""What a video or a window needs besides the utterances: the project's speakers and picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from avtts.pipeline.speaker import Speaker
from avtts.project.model import Project, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions, validate_frame_rate
from avtts.render import Picture

if TYPE_CHECKING:
    from avtts.face.head import Head


@dataclass(frozen=True)
class RenderConfig:
    """The validated rendering options of `project`."""

    project: Project
    picture: Picture = field(init=False)

    def __post_init__(self) -> None:
        options = self.project.options
        picture = Picture(options.size, options.view, options.background, options.quality)
        object.__setattr__(self, "picture", picture)
        validate_frame_rate(self.fps)

    @classmethod
    def from_options(cls, options: ClipOptions) -> Self:
        """Return the configuration of one scene with one speaker."""
        return cls(Project(scenes=(SceneConfig(),), options=options, loudness=None))

    @property
    def fps(self) -> float:
        return self.project.options.fps

    @property
    def captions(self) -> bool:
        return self.project.options.captions

    @cached_property
    def speakers(self) -> dict[str, Speaker]:
        """The speakers by name. A project that names none has one, with an empty name."""
        configs = self.project.speakers or {"": SpeakerConfig()}
        speakers: dict[str, Speaker] = {}
        for name, config in configs.items():
            options = self.project.options.override(**config.options.get_explicit_values())
            earlier_heads = tuple(
                speaker.options.head
                for speaker in speakers.values()
                if speaker.name and speaker.options.voice is None
            )
            speakers[name] = Speaker(name, config.title, options, earlier_heads)
        return speakers

    @property
    def first_speaker(self) -> Speaker:
        return next(iter(self.speakers.values()))

    @property
    def head(self) -> Head:
        """The head of the first speaker."""
        return self.first_speaker.head

    @cached_property
    def is_transparent(self) -> bool:
        """Whether the background of any scene is transparent or translucent."""
        backgrounds = {scene.background or self.picture.background for scene in self.project.scenes}
        colors = (replace(self.picture, background=name).background_rgba for name in backgrounds)
        return any(color and color[3] < 255 for color in colors)
