"""A project in memory: immutable and picklable, with absolute paths.

A plain text is a project with one scene and no named speaker.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from avtts.graphics.theme import Theme
from avtts.project.options import ClipOptions

FORMAT_VERSION = 1  #: of the project file
SPEAKER_OPTIONS = ("head", "voice", "emotion", "rate")
LAYOUT_NAMES = ("full", "two-shot", "side", "corner", "voice-over")
TRANSITIONS = ("cut", "fade")
MEDIA_FITS = ("contain", "cover")
DIRECTIONS = ("rtl", "ltr")
#: Integrated loudness targets by name, in LUFS.
LOUDNESS_TARGETS = {"online": -16.0, "broadcast": -23.0}


class Region(NamedTuple):
    """A rectangle in fractions of the frame, from its top left corner."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class MediaReference:
    """An image, a video or a page of a PDF."""

    path: Path
    page: int | None = None  #: of a PDF, from 1; None is the first


@dataclass(frozen=True)
class Music:
    """A recording that loops under the whole project, and ducks under speech."""

    path: Path
    volume_db: float = 0.0  #: relative to the default balance with the speech


@dataclass(frozen=True, kw_only=True)
class SpeakerConfig:
    title: str = ""  #: shown under the name in a lower third, which needs it to appear
    #: Only `head`, `voice`, `emotion` and `rate`. An unset one is the project's.
    options: ClipOptions = field(default_factory=ClipOptions)


@dataclass(frozen=True, kw_only=True)
class SceneConfig:
    layout: str | None = None  #: of `LAYOUT_NAMES`; None chooses one that suits the content
    text: str = ""  #: what is spoken, or the transcript of `recording`
    recording: Path | None = None  #: speech that replaces synthesis
    #: The first speaks the text before any name, and a two-shot shows the first two. By default
    #: they follow the order of the turns, then that of the project's speakers.
    speakers: tuple[str, ...] = ()
    duration: float | None = None  #: the minimum in seconds; silence fills the remainder
    transition: str | None = None  #: into this scene, of `TRANSITIONS`; None is the project's
    media: MediaReference | None = None
    fit: str = MEDIA_FITS[0]
    background: str | Path | None = None  #: None is the project's
    headline: str = ""
    #: The heading of `bullets`. Without bullets or media, the text of a title card.
    title: str = ""
    subtitle: str = ""
    bullets: tuple[str, ...] = ()  #: each appears as it is spoken; without `text` they are the text
    ticker: tuple[str, ...] | None = None  #: None is the project's, and an empty one hides it
    chapter: str = ""  #: the name of a chapter that starts here; by default `title` or `headline`
    presenter_regions: tuple[Region, ...] = ()  #: replace the layout's, one for each presenter
    media_region: Region | None = None

    @property
    def spoken_text(self) -> str:
        return self.text if self.text.strip() or self.recording else "\n\n".join(self.bullets)

    @property
    def has_content(self) -> bool:
        """Whether the scene has something to say or to show."""
        is_visible = self.media or self.title or self.headline or self.duration
        return bool(is_visible or self.recording or self.spoken_text.strip())


@dataclass(frozen=True, kw_only=True)
class Project:
    scenes: tuple[SceneConfig, ...]
    speakers: Mapping[str, SpeakerConfig] = field(default_factory=dict)  #: by name
    options: ClipOptions = field(default_factory=ClipOptions)
    theme: Theme = field(default_factory=Theme)
    direction: str = DIRECTIONS[0]  #: `ltr` mirrors the layouts and the graphics
    transition: str = TRANSITIONS[0]
    logo: Path | None = None
    ticker: tuple[str, ...] = ()
    music: Music | None = None
    #: The target of the mix in LUFS, or None to leave the levels as they are.
    loudness: float | None = LOUDNESS_TARGETS["online"]
    #: Readings by written word, as in the user's lexicon, over which they take precedence.
    lexicon: Mapping[str, str] = field(default_factory=dict)
