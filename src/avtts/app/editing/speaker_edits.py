"""Edits of a project's speakers, which keep the turns in its texts consistent with them."""

import html
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count

from avtts.app.editing.edits import set_project_option
from avtts.errors import InputError
from avtts.project.model import Project, SpeakerConfig
from avtts.project.options import ClipOptions
from avtts.text.markup.given_names import assign_genders
from avtts.text.markup.speaker_names import (
    SpeakerNames,
    validate_speaker_name,
)
from avtts.text.markup.turns import find_turn_labels

#: It is in Arabic in any interface language, since it labels turns in the text.
DEFAULT_NAME = "المتحدث {number}"
#: The name in SSML's `voice` element.
_VOICE_NAME = re.compile(r"""(<voice\s[^<>]*?\bname\s*=\s*["'])([^"'<>]+)(["'])""")


def set_speaker(project: Project, name: str, speaker: SpeakerConfig) -> Project:
    """Replace the speaker `name`, or add it after the others."""
    return replace(project, speakers={**project.speakers, name: speaker})


def add_speaker(project: Project, heads: Iterable[str]) -> Project:
    """Add a speaker with a default name.

    The first takes over the project's head and voice. A later one gets an unused one of `heads`.
    """
    names = (DEFAULT_NAME.format(number=number) for number in count(len(project.speakers) + 1))
    name = next(name for name in names if name not in project.speakers)
    if project.speakers:
        used_heads = [get_option(project, item, "head") for item in project.speakers.values()]
        options = ClipOptions().override(head=next((x for x in heads if x not in used_heads), None))
    else:
        options = ClipOptions().override(voice=project.options.voice)
        project = set_project_option(project, "voice", None)
    return set_speaker(project, name, SpeakerConfig(options=options))


def add_named_speakers(project: Project, names: Iterable[str]) -> Project:
    """Give a project without speakers one for each of `names`, with a head that suits it.

    The project's voice passes to those who have the project's head.
    """
    speakers = {}
    for name, head in assign_genders(names).items():
        voice = project.options.voice if head == project.options.head else None
        speakers[name] = SpeakerConfig(options=ClipOptions().override(head=head, voice=voice))
    return replace(set_project_option(project, "voice", None), speakers=speakers)


def get_option(project: Project, speaker: SpeakerConfig, name: str) -> object:
    """Return the option `name` of `speaker`, which is that of `project` unless it is set."""
    is_set = name in speaker.options.explicit_names
    return getattr(speaker.options if is_set else project.options, name)


def rename_speaker(project: Project, name: str, new_name: str) -> Project:
    """Rename the speaker `name` everywhere. Raises `InputError` if `new_name` is not valid."""
    validate_speaker_name(new_name)
    if SpeakerNames(project.speakers.keys() - {name}).find_name(new_name):
        raise InputError(
            "cannot name a speaker {name!r}; choose a short name of letters that no other one has",
            code="unusable_speaker_name",
            name=new_name,
        )
    speakers = {new_name if key == name else key: value for key, value in project.speakers.items()}
    return replace(_reassign_turns(project, name, new_name), speakers=speakers)


def remove_speaker(project: Project, name: str) -> Project:
    """Remove the speaker `name`. Its turns pass to the first remaining one, or lose their label."""
    speakers = {key: value for key, value in project.speakers.items() if key != name}
    scenes = tuple(
        replace(scene, layout=None) if scene.layout == "two-shot" and len(speakers) < 2 else scene
        for scene in _reassign_turns(project, name, next(iter(speakers), "")).scenes
    )
    return replace(project, scenes=scenes, speakers=speakers)


def _reassign_turns(project: Project, name: str, new_name: str) -> Project:
    def reassign_text(text: str) -> str:
        return _replace_labels(text, project.speakers, name, new_name)

    def reassign_speakers(speakers: tuple[str, ...]) -> tuple[str, ...]:
        new_names = (new_name if item == name else item for item in speakers)
        return tuple(dict.fromkeys(filter(None, new_names)))

    scenes = (
        replace(
            scene,
            text=reassign_text(scene.text),
            bullets=tuple(map(reassign_text, scene.bullets)),
            speakers=reassign_speakers(scene.speakers),
        )
        for scene in project.scenes
    )
    return replace(project, scenes=tuple(scenes))


def _replace_labels(text: str, speakers: Collection[str], name: str, new_name: str) -> str:
    """Return `text` with `new_name` for the speaker `name`. An empty one removes the labels."""
    parts, position = [], 0
    for label in find_turn_labels(text, speakers):
        if label.speaker == name:
            start, end = label.name_span if new_name else label.span
            parts += [text[position:start], new_name or label.opener]
            position = end
    names = SpeakerNames(speakers)

    def replace_voice_name(match: re.Match[str]) -> str:
        is_renamed = new_name and names.find_name(html.unescape(match[2])) == name
        return match[1] + html.escape(new_name) + match[3] if is_renamed else match[0]

    return _VOICE_NAME.sub(replace_voice_name, "".join(parts) + text[position:])
