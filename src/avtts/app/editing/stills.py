"""What the Studio asks to have drawn: the still of a scene, or a moment of the playback."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from avtts.app.editing.edits import set_option
from avtts.app.editing.missing_files import omit_missing_files
from avtts.errors import InputError
from avtts.pipeline.scene_defaults import list_speaking_names
from avtts.pipeline.utterance import Utterance
from avtts.project.files import list_project_files
from avtts.project.model import Project, SpeakerConfig
from avtts.project.silent_scenes import convert_pauses_to_durations
from avtts.runtime.paths import get_data_directory

#: Stands in for a text on which the picture does not depend, or that cannot be spoken.
PLACEHOLDER_TEXT = "نعم"
EMPTY_SCENE_SECONDS = 1.0


class Still(NamedTuple):
    """One scene without what its picture does not depend on, so that few edits change it."""

    project: Project
    modification_times: tuple[int, ...]  #: of the files that it depends on, in nanoseconds


class Moment(NamedTuple):
    project: Project
    utterance: Utterance  #: of the clip of `project`
    seconds: float  #: into that clip


class FrameRequest(NamedTuple):
    still: Still
    moment: Moment | None = None  #: shown instead of `still`
    idle_seconds: float | None = None  #: the time of the still's idle animation, if it has one
    yaw_degrees: float = 0.0  #: added to each presenter's rotation
    blend_start: float = 0.0  #: identifies a cross-fade from the poses of the preceding frame
    blend_seconds: float = float("inf")  #: since the start of that cross-fade


def create_still(project: Project, index: int) -> Still:
    """Return the still of the scene at `index`. It needs no recording, voice or missing file."""
    scene = project.scenes[index]
    has_text = bool(scene.text.strip())
    shows_text = has_text and (project.speakers or project.options.captions)
    scene = replace(
        scene,
        text=scene.text if shows_text else PLACEHOLDER_TEXT * bool(has_text or scene.recording),
        recording=None,
        duration=EMPTY_SCENE_SECONDS,
        transition=None,
        chapter="",
    )
    introduced_names = find_introduced_names(project, index)
    speakers = {
        name: SpeakerConfig(
            title="" if name in introduced_names else speaker.title,
            options=set_option(speaker.options, "voice", None),
        )
        for name, speaker in project.speakers.items()
    }
    options = set_option(project.options, "voice", None)
    still_project = omit_missing_files(
        replace(
            project, scenes=(scene,), speakers=speakers, options=options, music=None, loudness=None
        )
    )
    modification_times = []
    for path in (*list_project_files(still_project), get_data_directory() / "emotions.yaml"):
        with suppress(OSError):
            modification_times.append(path.stat().st_mtime_ns)
    return Still(still_project, tuple(modification_times))


def create_playable_project(project: Project) -> Project:
    """Return `project` with what an unfinished one may lack: files, and content in every scene."""
    project = convert_pauses_to_durations(omit_missing_files(project))
    scenes = (
        scene if scene.has_content else replace(scene, duration=EMPTY_SCENE_SECONDS)
        for scene in project.scenes
    )
    return replace(project, scenes=tuple(scenes))


def find_introduced_names(project: Project, index: int) -> frozenset[str]:
    """Return the speakers with a title who speak on screen before the scene at `index`."""
    titled_names = frozenset(name for name, speaker in project.speakers.items() if speaker.title)
    names: set[str] = set()
    for scene in project.scenes[:index]:
        if names >= titled_names:
            break
        with suppress(InputError):
            names |= list_speaking_names(scene, project)
    return titled_names & names
