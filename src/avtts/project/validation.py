"""Finding a project's mistakes before anything renders. No head or voice is loaded."""

import contextlib
import re
from collections.abc import Collection, Iterator
from dataclasses import fields, replace
from itertools import accumulate
from typing import Any

import avtts.text
from avtts.core.sentence import validate_rate
from avtts.errors import InputError, create_line_error
from avtts.graphics.theme import Theme
from avtts.project.file_validation import FileValidator
from avtts.project.model import (
    DIRECTIONS,
    LAYOUT_NAMES,
    MEDIA_FITS,
    TRANSITIONS,
    Project,
    Region,
    SceneConfig,
)
from avtts.project.options import OPTION_NAMES, ClipOptions, validate_frame_rate
from avtts.render import Picture
from avtts.text.markup.dialogue_detection import Dialogue, detect_dialogue
from avtts.text.markup.given_names import assign_genders
from avtts.text.markup.parser import has_words
from avtts.text.markup.speaker_names import (
    SpeakerNames,
    fold_speaker_name,
    validate_speaker_name,
)
from avtts.text.normalization.user_lexicon import parse_lexicon_entry

MAX_SCENE_COUNT = 2000
MAX_SPEAKER_COUNT = 50
MAX_TOTAL_CHARACTERS = 5_000_000  #: of the texts of all scenes
MAX_DURATION_SECONDS = 3600.0  #: of a scene's `duration`
MIN_LOUDNESS_LUFS, MAX_LOUDNESS_LUFS = -40.0, -8.0
MIN_MUSIC_VOLUME_DB, MAX_MUSIC_VOLUME_DB = -40.0, 20.0
MIN_REGION_FRACTION = 0.05  #: of the frame's width or height
_REGION_TOLERANCE = 1e-6
_BULLET_LAYOUTS = (None, "side", "corner", "voice-over")
_PRESENTER_COUNTS = {None: 2, "two-shot": 2, "voice-over": 0}
_SCENE_KEY_NAMES = "|".join(field.name for field in fields(SceneConfig))
_KEY_LINE = re.compile(rf"^[ \t]*(?:- )?({_SCENE_KEY_NAMES}|speaker):", re.MULTILINE)


class ProjectError(InputError):
    """A mistake in a project. A scene's number is `params["scene"]`."""

    key_path: tuple[str | int, ...]  #: the keys and indices of the value, as in the file
    cause: InputError  #: the mistake, without its location
    text_line: int | None  #: the line of a scene's text, from 1


def validate_project(project: Project, files: FileValidator | None = None) -> None:
    """Raise `ProjectError` for the first mistake in `project`.

    `files` checks the files that it names. By default, each is opened once.
    """
    files = files or FileValidator()
    _validate_counts(project)
    _validate_options(project.options, (), files)
    _validate_graphics(project, files)
    _validate_audio(project, files)
    _validate_lexicon(project)
    _validate_speakers(project, files)
    for index, scene in enumerate(project.scenes):
        _validate_scene_values(scene, ("scenes", index), project, files)
        _validate_layout(scene, ("scenes", index), project)
        _validate_speech(scene, ("scenes", index), project)


def validate_dialogue(project: Project) -> None:
    """Raise `ProjectError` if `project` has no speakers and its texts are a dialogue."""
    if dialogue := find_undeclared_dialogue(project):
        heads = assign_genders(dialogue.names[:MAX_SPEAKER_COUNT])
        entries = ", ".join(f"{name}: {{head: {head}}}" for name, head in heads.items())
        cause = InputError(
            "the text is a dialogue, and the project has no speakers; add the line `{example}`, "
            "or to have the names spoken, write a comma instead of each colon",
            code="dialogue_without_speakers",
            name=dialogue.names[0],  # which locates the line in a folded text
            example=f"speakers: {{{entries}}}",
        )
        raise _create_error(("scenes", dialogue.text_index, "text"), cause, dialogue.line)


def find_undeclared_dialogue(project: Project) -> Dialogue | None:
    """Return the dialogue in the texts of `project`, if it has no speakers."""
    return None if project.speakers else detect_dialogue(scene.text for scene in project.scenes)


def validate_choice(key: str, name: str | None, choices: Collection[str]) -> None:
    """Raise `InputError` unless `name`, the value of `key`, is None or one of `choices`."""
    if name is not None and name not in choices:
        raise InputError(
            "unknown `{key}` {name!r}; choose from {choices}",
            code="unknown_project_choice",
            key=key,
            name=name,
            choices=", ".join(choices),
        )


@contextlib.contextmanager
def _locate_errors(*key_path: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _create_error(key_path, error) from error


def _create_error(
    key_path: tuple[str | int, ...], cause: InputError, text_line: int | None = None
) -> ProjectError:
    located_cause = cause
    if text_line:
        located_cause = create_line_error(text_line, cause)
    match key_path:
        case ("scenes", int(index), *keys):
            error = ProjectError(
                "scene {scene}, `{key}`: {cause}",
                code="error_in_scene",
                scene=index + 1,
                key=keys[0],
                cause=located_cause,
            )
        case _:
            error = ProjectError(
                "`{key}`: {cause}",
                code="error_in_project_key",
                key=".".join(map(str, key_path)),
                cause=located_cause,
            )
    error.key_path, error.cause, error.text_line = key_path, cause, text_line
    return error


def _validate_range(key: str, value: float | None, minimum: float, maximum: float) -> None:
    if value is not None and not minimum <= value <= maximum:
        raise InputError(
            "`{key}` is {value:g}, which is out of range; give a value from {minimum:g} to "
            "{maximum:g}",
            code="project_value_out_of_range",
            key=key,
            value=value,
            minimum=minimum,
            maximum=maximum,
        )


def _validate_counts(project: Project) -> None:
    with _locate_errors("scenes"):
        if not project.scenes:
            raise InputError(
                "the project has no scenes; add one, such as `- text: …` under `scenes:`",
                code="project_without_scenes",
            )
    character_count = sum(len(scene.spoken_text) for scene in project.scenes)
    for key, count, limit in (
        ("scenes", len(project.scenes), MAX_SCENE_COUNT),
        ("speakers", len(project.speakers), MAX_SPEAKER_COUNT),
    ):
        with _locate_errors(key):
            if count > limit:
                raise InputError(
                    "`{key}` has {entry_count:,} entries and the limit is {limit:,}; "
                    "split the project",
                    code="project_too_large",
                    key=key,
                    entry_count=count,
                    limit=limit,
                )
    with _locate_errors("scenes"):
        if character_count > MAX_TOTAL_CHARACTERS:
            raise InputError(
                "the scenes have {length:,} characters and the limit is {limit:,}; "
                "split the project",
                code="project_text_too_long",
                length=character_count,
                limit=MAX_TOTAL_CHARACTERS,
            )


def _validate_options(options: ClipOptions, parent: tuple[str, ...], files: FileValidator) -> None:
    for name in OPTION_NAMES:
        value = getattr(options, name)
        if value == getattr(ClipOptions, name):
            continue
        with _locate_errors(*parent, name):
            match name:
                case "rate":
                    validate_rate(value)
                case "fps":
                    validate_frame_rate(value)
                case "size" | "view" | "quality":
                    Picture(**{name: value})
                case "background":
                    files.validate_background(value)
                case "head":
                    files.validate_head(value)
                case "voice":
                    files.validate_voice(value)


def _validate_graphics(project: Project, files: FileValidator) -> None:
    for key, choices in (("direction", DIRECTIONS), ("transition", TRANSITIONS)):
        with _locate_errors(key):
            validate_choice(key, getattr(project, key), choices)
    for field in fields(Theme):
        change: dict[str, Any] = {field.name: getattr(project.theme, field.name)}
        with _locate_errors("theme", field.name):
            files.validate_theme(replace(Theme(), **change))
    with _locate_errors("logo"):
        if project.logo:
            files.validate_image(project.logo)


def _validate_audio(project: Project, files: FileValidator) -> None:
    with _locate_errors("loudness"):
        _validate_range("loudness", project.loudness, MIN_LOUDNESS_LUFS, MAX_LOUDNESS_LUFS)
    if music := project.music:
        with _locate_errors("music", "file"):
            files.validate_audio(music.path)
        with _locate_errors("music", "volume"):
            _validate_range("volume", music.volume_db, MIN_MUSIC_VOLUME_DB, MAX_MUSIC_VOLUME_DB)


def _validate_lexicon(project: Project) -> None:
    entries: dict[object, tuple[str, object]] = {}
    for word, reading in project.lexicon.items():
        with _locate_errors("lexicon", word):
            key, verbalization = parse_lexicon_entry(word, reading)
            other_word, other_verbalization = entries.setdefault(key, (word, verbalization))
            if other_verbalization != verbalization:
                raise _create_same_name_error(word, other_word)


def _create_same_name_error(name: str, other_name: str) -> InputError:
    return InputError(
        "{name} and {other_name} are spellings of the same name or word; remove or change one",
        code="equivalent_project_keys",
        name=name,
        other_name=other_name,
    )


def _validate_speakers(project: Project, files: FileValidator) -> None:
    names_by_key: dict[str, str] = {}
    for name, speaker in project.speakers.items():
        key = fold_speaker_name(name)
        with _locate_errors("speakers", name):
            if name:  # the empty name is that of the speaker of a text without labels
                validate_speaker_name(name)
            if (other_name := names_by_key.setdefault(key, name)) != name:
                raise _create_same_name_error(name, other_name)
        _validate_options(speaker.options, ("speakers", name), files)


def _validate_scene_values(
    scene: SceneConfig, parent: tuple[str, int], project: Project, files: FileValidator
) -> None:
    for key, choices in ("layout", LAYOUT_NAMES), ("transition", TRANSITIONS), ("fit", MEDIA_FITS):
        with _locate_errors(*parent, key):
            validate_choice(key, getattr(scene, key), choices)
    with _locate_errors(*parent, "duration"):
        _validate_range("duration", scene.duration, 0, MAX_DURATION_SECONDS)
    with _locate_errors(*parent, "speakers"):
        if unknown_names := [name for name in scene.speakers if name not in project.speakers]:
            raise SpeakerNames(project.speakers).create_unknown_name_error(unknown_names[0])
    for index, region in enumerate(scene.presenter_regions):
        with _locate_errors(*parent, "presenter_region", index):
            _validate_region(region)
    with _locate_errors(*parent, "media_region"):
        if scene.media_region:
            _validate_region(scene.media_region)
    with _locate_errors(*parent, "media"):
        if scene.media:
            files.validate_media(scene.media)
    with _locate_errors(*parent, "background"):
        if scene.background:
            files.validate_background(scene.background)
    with _locate_errors(*parent, "recording"):
        if scene.recording:
            files.validate_audio(scene.recording)


def _validate_region(region: Region) -> None:
    """Check that `region` is inside the frame and large enough to see."""
    for start_key, length_key in (("x", "width"), ("y", "height")):
        start, length = getattr(region, start_key), getattr(region, length_key)
        _validate_range(start_key, start, 0, 1 - MIN_REGION_FRACTION)
        if not MIN_REGION_FRACTION <= length <= 1 - start + _REGION_TOLERANCE:
            _validate_range(length_key, length, MIN_REGION_FRACTION, 1 - start)


def _validate_layout(scene: SceneConfig, parent: tuple[str, int], project: Project) -> None:
    with _locate_errors(*parent, "layout"):
        if scene.layout == "two-shot" and len(project.speakers) < 2:
            raise InputError(
                "a two-shot needs two speakers; add them to the project's `speakers`, "
                "or choose the layout full",
                code="two_shot_needs_two_speakers",
            )
        if scene.layout == "side" and not (scene.media or scene.bullets or scene.title):
            raise InputError(
                "the layout side has nothing to show beside the presenter; "
                "add `media`, `bullets` or `title`, or choose the layout full",
                code="side_layout_without_content",
            )
    with _locate_errors(*parent, "bullets"):
        if scene.bullets and scene.layout not in _BULLET_LAYOUTS:
            raise InputError(
                "the layout {layout} cannot show bullets; choose side, corner or voice-over",
                code="bullets_in_wrong_layout",
                layout=scene.layout,
            )
        if scene.bullets and scene.media:
            raise InputError(
                "a scene cannot show both `bullets` and `media`; give an image as `background` "
                "instead, or split the scene",
                code="bullets_with_media",
            )
    with _locate_errors(*parent, "presenter_region"):
        if len(scene.presenter_regions) > (limit := _PRESENTER_COUNTS.get(scene.layout, 1)):
            raise InputError(
                "the scene has more regions than presenters; give at most {limit}, "
                "or choose another layout",
                code="too_many_presenter_regions",
                limit=limit,
            )


def _validate_speech(scene: SceneConfig, parent: tuple[str, int], project: Project) -> None:
    text = scene.spoken_text
    _validate_markup(scene, parent, project)
    with _locate_errors(*parent, "text"):
        if text.strip() and not has_words(text, project.speakers):
            raise InputError(
                "the text has no words; write some, or for a silent scene, "
                "replace `text` with `duration`",
                code="scene_text_without_words",
            )
        if not scene.has_content:
            raise InputError(
                "the scene has nothing to say or show; add `text`, `recording`, `media`, `title` "
                "or `duration`, or remove the scene",
                code="empty_scene",
            )
    if not scene.recording:
        return
    with _locate_errors(*parent, "recording"):
        if project.options.captions and not text.strip():
            raise InputError(
                "captions need the words of the recording; give its transcript as `text`",
                code="recording_without_transcript",
            )
        first_name = next(iter((*scene.speakers, *project.speakers)), "")
        names = dict.fromkeys(
            name or first_name for name in avtts.text.list_speakers(text, project.speakers)
        )
        if len(names) > 1:
            raise InputError(
                "a recording has one speaker, but its text has turns of {names}; "
                "give each speaker's recording its own scene",
                code="recording_with_several_speakers",
                names=", ".join(names),
            )


def _validate_markup(scene: SceneConfig, parent: tuple[str, int], project: Project) -> None:
    text = scene.spoken_text
    if match := _KEY_LINE.search(scene.text):
        key_error = InputError(
            "`{key}:` is inside the text and would be spoken; indent it as far as `text:`",
            code="key_inside_text",
            key=match[1],
        )
        raise _create_error((*parent, "text"), key_error, text.count("\n", 0, match.start()) + 1)
    try:
        avtts.text.check(text, speakers=project.speakers)
    except InputError as error:
        line, cause = error.params.get("line"), error.params.get("cause")
        if not (isinstance(line, int) and isinstance(cause, InputError)):
            raise _create_error((*parent, "text"), error) from error
        if text == scene.text:
            raise _create_error((*parent, "text"), cause, line) from error
        end_lines = accumulate(bullet.count("\n") + 2 for bullet in scene.bullets)
        index = sum(end_line < line for end_line in end_lines)
        raise _create_error((*parent, "bullets", index), cause) from error
