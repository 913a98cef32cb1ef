"""`speak`: the clip of a text, a document, a presentation or a project."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from avtts.api.clip import Clip
from avtts.core.emotions import Emotion
from avtts.errors import InputError
from avtts.inputs import InputSource, TextSource, create_input_source
from avtts.inputs.file_types import is_project_file
from avtts.media.presentation_detection import is_presentation
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.scene_speech import SynthesizedSpeech
from avtts.pipeline.timeline_builder import build_timeline
from avtts.pipeline.utterance import Utterance
from avtts.project.files import list_project_files
from avtts.project.lecture import create_lecture
from avtts.project.model import Project
from avtts.project.options import ClipOptions
from avtts.project.sources import override_project, text_to_project
from avtts.runtime.type_checks import argument_to_path, check_type

if TYPE_CHECKING:
    from avtts.mixing.mixer import Mixer


@dataclass(frozen=True)
class ProjectClip(Clip):
    """A project as its speakers speak it."""

    origin = "speak"

    def __iter__(self) -> Iterator[Utterance]:
        utterances = self.timeline.iter_utterances()
        return map(self._mixer.mix, utterances) if self._mixer else utterances

    def iter_preview(self, first_scene: int = 0) -> Iterator[Utterance]:
        for utterance in self.timeline.iter_utterances(first_scene):
            yield self._mixer.mix(utterance, is_preview=True) if self._mixer else utterance

    @property
    def sample_rate(self) -> int:
        return next(self.iter_preview()).sample_rate

    @property
    def channel_count(self) -> int:
        return 2 if self._mixer else 1

    def measure_loudness(self) -> Iterator[float]:
        return map(self.timeline.get_progress, self._mixer.measure() if self._mixer else ())

    @cached_property
    def _mixer(self) -> Mixer | None:
        """None if the audio is that of one voice, unchanged."""
        project = self.render_config.project
        has_other_sources = project.music or any(
            scene.recording or scene.media for scene in project.scenes
        )
        if project.loudness is None and len(project.speakers) < 2 and not has_other_sources:
            return None
        from avtts.mixing.mixer import Mixer

        return Mixer(project, self.timeline.iter_utterances)


def speak(
    source: str | os.PathLike[str] | Project,
    /,
    *,
    emotion: str | Emotion | None = None,
    voice: str | Path | None = None,
    head: str | Path | None = None,
    rate: float | None = None,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    fps: float | None = None,
    view: str | None = None,
    background: str | Path | None = None,
    quality: str | None = None,
    captions: bool | None = None,
    slides: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
) -> ProjectClip:
    """Return a clip in which one or more presenters speak Arabic text.

    An option that is given overrides a project. One that is None has the project's value, or else
    the default.

    Args:
        source: Text, with or without diacritics. It may contain tags such as `[joy]` or Markdown,
            or be SSML. A `Path` names a project, a presentation, or a text, document, subtitle or
            `.pho` file.
        emotion: A name, with a strength or in a blend: `joy`, `فرح:0.5`, `joy:0.6+surprise:0.4`.
            The default is `neutral`.
        voice: A name or a path. The default is the built-in voice that matches the head.
        head: `male` (the default), `female`, or the path of a mesh.
        rate: The speaking rate as a multiple of the normal one, from 0.15 to 4.
        seed: The random seed of blinks, glances and small variations of intonation; 0 by default.
        size: The frame's width and height in pixels; 1280 by 720 by default.
        fps: The frame rate; 25 by default. NTSC rates are exact: 29.97 means 30000/1001.
        view: `front` (the default), `three-quarter`, `side`, `mouth` or `inside`.
        background: A colour, the path of an image, or `transparent`. The default is a studio.
        quality: `standard`, `high`, or `auto` (the default), which is `high` on a GPU.
        captions: Whether to draw the text on the frames, with the spoken word highlighted.
        slides: A PDF or a presentation, whose pages the text selects with `[slide N]` tags.
        encoding: The file's text encoding, if it is not UTF-8, UTF-16 or Windows-1256.

    Raises:
        InputError: There is nothing to say, or an option or the project is invalid.
        UnavailableError: The voice is not installed.
    """
    check_type("source", source, str, os.PathLike, Project)
    check_type("encoding", encoding, str, None)
    overrides = ClipOptions().override(
        emotion=emotion,
        voice=voice,
        head=head,
        rate=rate,
        seed=seed,
        size=size,
        fps=fps,
        view=view,
        background=background,
        quality=quality,
        captions=captions,
    )
    slides_path = None if slides is None else argument_to_path("slides", slides)
    source = source if isinstance(source, str | Project) else Path(source)
    project, input_source = _load_project(source, slides_path, encoding)
    render_config = RenderConfig(project := override_project(project, overrides))
    if overrides.captions and any(scene.recording for scene in project.scenes):
        from avtts.project.validation import validate_project

        validate_project(project)  # captions need each recording's transcript
    speech = (
        SynthesizedSpeech(input_source, render_config.first_speaker, {}) if input_source else None
    )
    input_paths = [path for path in (source, slides_path) if isinstance(path, Path)]
    input_paths += list_project_files(project)
    clip = ProjectClip(render_config, build_timeline(render_config, speech), tuple(input_paths))
    next(clip.timeline.iter_utterances())  # a text with nothing to say raises here, not later
    return clip


def _load_project(
    source: str | Path | Project, slides: Path | None, encoding: str | None
) -> tuple[Project, InputSource | None]:
    """Return the project of `source`, and the input source that replaces its text, if any."""
    # The readers are imported here, as a plain text needs none of them.
    if isinstance(source, Project):
        from avtts.project.silent_scenes import convert_pauses_to_durations
        from avtts.project.validation import validate_project

        _reject_slides(slides)
        validate_project(project := convert_pauses_to_durations(source))
        return project, None
    if isinstance(source, Path) and is_project_file(source):
        from avtts.project.reader import read_project

        _reject_slides(slides)
        return read_project(source, encoding=encoding), None
    if slides or (isinstance(source, Path) and is_presentation(source)):
        return create_lecture(source, slides, encoding=encoding), None
    input_source = create_input_source(source, encoding=encoding)
    if isinstance(input_source, TextSource):
        project = text_to_project(input_source.text)
        return project, None if project.speakers else input_source
    return text_to_project(""), input_source


def _reject_slides(slides: Path | None) -> None:
    if slides:
        raise InputError(
            "a project names its own slides; leave out --slides, "
            "and write media: {name}#1 in a scene",
            code="slides_with_project",
            name=slides.name,
        )
