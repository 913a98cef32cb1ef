"""Reading a project file. Every error names the file, the line and the fix."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from avtts.errors import InputError
from avtts.graphics.theme import THEMES, Theme
from avtts.project.files import PATH_OPTIONS, is_path, resolve_path
from avtts.project.model import (
    FORMAT_VERSION,
    LOUDNESS_TARGETS,
    SPEAKER_OPTIONS,
    MediaReference,
    Music,
    Project,
    Region,
    SceneConfig,
    SpeakerConfig,
)
from avtts.project.options import OPTION_NAMES, ClipOptions, create_name_parser
from avtts.project.silent_scenes import convert_pauses_to_durations
from avtts.project.validation import (
    ProjectError,
    validate_choice,
    validate_dialogue,
    validate_project,
)
from avtts.project.yaml_entry import Entry, KeyPath
from avtts.project.yaml_repair import fold_key, repair_yaml
from avtts.storage.text_file import read_text
from avtts.storage.yaml_file import compose_yaml
from avtts.text.markup.speaker_names import SpeakerNames
from avtts.voices.registry import VOICE_NAMES

MAX_FILE_BYTES = 16_000_000  #: holds the longest valid text, at two bytes a letter
MAX_VALUE_COUNT = 300_000

# Each canonical value, with its space-separated aliases.
LAYOUT_ALIASES = {
    "full": "كامل كاملة",
    "two-shot": "ثنائي ثنائية حوار",
    "side": "جانبي جانبية جانب",
    "corner": "زاوية ركن",
    "voice-over": "تعليق تعليق-صوتي",
}
TRANSITION_ALIASES = {"cut": "قطع", "fade": "cross-fade dissolve تلاشي مزج"}
FIT_ALIASES = {"contain": "احتواء", "cover": "ملء"}
DIRECTION_ALIASES = {"rtl": "", "ltr": ""}
THEME_ALIASES = {
    **dict.fromkeys(THEMES, ""),
    "news": "أخبار",
    "weather": "طقس",
    "lecture": "محاضرة",
}
LOUDNESS_ALIASES = {"online": "إنترنت", "broadcast": "بث", "off": "no false none لا"}

_PAGE_SUFFIX = re.compile(r"(?P<file>.*\S)\s{0,3}#\W{0,3}?(?:page=)?(?P<page>\d{1,9})")
_CLOCK_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([\d]{2}(?:\.\d+)?)")
_REGION_EXAMPLE = "{x: 0.6, y: 0.5, width: 0.4, height: 0.5}"


def read_project(
    path: str | os.PathLike[str], *, encoding: str | None = None, validate: bool = True
) -> Project:
    """Read the project file at `path`.

    Args:
        path: The file. The paths in it are relative to its directory.
        encoding: Its text encoding, if it is not UTF-8, UTF-16 or Windows-1256.
        validate: Whether to apply `validate_project` and `validate_dialogue`. Without it, a project
            with a missing file or an invalid tag opens, so that an editor can correct it.

    Raises:
        InputError: The file is unreadable, is not a project, or has a mistake.
    """
    path = Path(path)
    content = read_text(path, encoding=encoding, max_bytes=MAX_FILE_BYTES)
    entries: dict[KeyPath, Entry] = {}
    project = convert_pauses_to_durations(_read_root(_parse_file(content, path, entries)))
    try:
        if validate:
            validate_project(project)
            validate_dialogue(project)
    except ProjectError as error:
        raise _locate_error(error, entries, content.split("\n")) from error
    return project


def _parse_file(content: str, path: Path, entries: dict[KeyPath, Entry]) -> Entry:
    """Return the root entry, or raise `InputError` unless it is a project of a known version."""
    try:
        content = repair_yaml(content)
    except InputError as error:
        raise InputError(
            "{path}, line {line}: {cause}",
            code="error_at_file_line",
            path=path,
            line=error.params["line"],
            cause=error.params["cause"],
        ) from error
    node = compose_yaml(content, path, max_value_count=MAX_VALUE_COUNT)
    root = node and Entry(node, path, 1, (), entries)
    children = root.get_mapping("scenes: …") if root and root.is_mapping else {}
    keys = {fold_key(key): child for key, child in children.items()}
    if not root or not any(key.startswith(("scen", "speakers", "text")) for key in keys):
        raise InputError(
            "{path} is not a project, since it has no `scenes`; add a line `scenes:` and below it "
            "`- text: …` for each scene, or save its text as a .txt file",
            code="not_a_project",
            path=path,
        )
    if (entry := keys.get("version")) and not entry.is_null:
        if (version := entry.get_number("1")) > FORMAT_VERSION:
            raise entry.create_error(
                InputError(
                    "the project is of version {version:g}, and this avtts reads up to version "
                    "{max_version}; upgrade avtts",
                    code="unsupported_project_version",
                    version=version,
                    max_version=FORMAT_VERSION,
                )
            )
        if version != FORMAT_VERSION:
            raise entry.create_value_error("1")
    return root


def _locate_error(
    error: ProjectError, entries: Mapping[KeyPath, Entry], lines: list[str]
) -> InputError:
    """Return `error` with the line of its key, or of the nearest key that the file has."""
    key_path = error.key_path
    if key_path not in entries and key_path[-1] == "speakers" and len(key_path) > 1:
        key_path = (*key_path[:-1], "speaker")
    while key_path not in entries:
        key_path = key_path[:-1]
    entry, line = entries[key_path], None
    if error.text_line and getattr(entry.node, "style", "") == "|":
        line = entry.node.start_mark.line + 1 + error.text_line
    elif error.text_line:
        # Folding loses the line ends, so the line is found by what the message quotes.
        quoted = next(map(str, error.cause.params.values()), "")
        later_lines = (other.line for other in entries.values() if other.line > entry.line)
        numbers = range(entry.line, min(later_lines, default=len(lines) + 1))
        line = next((number for number in numbers if quoted in lines[number - 1]), None)
    return entry.create_error(error.cause, line)


def _read_root(root: Entry) -> Project:
    keys = ("version", *OPTION_NAMES, *_PROJECT_READERS, "scenes")
    children = root.get_fields(keys, "scenes: …")
    values = _read_values(children, _PROJECT_READERS)
    names = SpeakerNames(values.get("speakers", ()))
    items = children["scenes"].get_items() if "scenes" in children else []
    scenes = tuple(_read_scene(item, names) for item in items)
    return Project(scenes=scenes, options=_read_options(children), **values)


def _read_values(
    children: Mapping[str, Entry], readers: Mapping[str, Callable[[Entry], object]]
) -> dict[str, Any]:
    return {key: readers[key](child) for key, child in children.items() if key in readers}


def _read_options(children: Mapping[str, Entry]) -> ClipOptions:
    options = ClipOptions()
    for key, child in children.items():
        if key not in OPTION_NAMES:
            continue
        value: object
        if key == "size" and not child.is_scalar:
            value = "x".join(item.get_name() for item in child.get_items())
        elif key in PATH_OPTIONS and _has_path(child):
            value = _read_path(child)
        else:
            value = child.get_name() or None
        with child.locate_errors():
            options = options.override(**{key: value})
    return options


def _has_path(entry: Entry) -> bool:
    name = entry.get_name()
    if entry.key == "voice" and name and name not in VOICE_NAMES:
        return is_path(name) or os.path.lexists(_resolve_path(name, entry))
    return is_path(name)


def _resolve_path(text: str, entry: Entry) -> Path:
    return resolve_path(text, entry.path.absolute().parent)


def _read_path(entry: Entry) -> Path | None:
    return _resolve_path(name, entry) if (name := entry.get_name()) else None


def _create_choice_reader(aliases: Mapping[str, str]) -> Callable[[Entry], str]:
    """Return a reader of a name in `aliases`. An unknown one is left for validation to report."""
    parse_name = create_name_parser(aliases)
    return lambda entry: str(parse_name(entry.get_name()))


def _read_theme(entry: Entry) -> Theme:
    keys = [field.name for field in fields(Theme)]
    is_name = entry.is_scalar
    children = {"name": entry} if is_name else entry.get_fields(("name", *keys), "{name: news}")
    theme = Theme()
    if name_entry := children.pop("name", None):
        name = _create_choice_reader(THEME_ALIASES)(name_entry)
        with name_entry.locate_errors():
            validate_choice("theme", name, THEMES)
        theme = THEMES[name]
    readers = {key: _read_path if key.endswith("font") else Entry.get_name for key in keys}
    return replace(theme, **_read_values(children, readers))


def _read_music(entry: Entry) -> Music | None:
    example = "{file: bed.mp3, volume: -6}"
    children = {"file": entry} if entry.is_scalar else entry.get_fields(("file", "volume"), example)
    _require_keys(entry, children, ("file",), example)
    volume = children["volume"].get_number("-6", "db") if "volume" in children else 0.0
    return Music(path, volume) if (path := _read_path(children["file"])) else None


def _read_loudness(entry: Entry) -> float | None:
    if (name := _create_choice_reader(LOUDNESS_ALIASES)(entry)) in LOUDNESS_ALIASES:
        return LOUDNESS_TARGETS.get(name)
    return entry.get_number("-16, online, broadcast, off", "lufs|lkfs")


def _read_lexicon(entry: Entry) -> dict[str, str]:
    return {word: child.get_name() for word, child in entry.get_mapping("{عمان: عَمَّان}").items()}


def _read_texts(entry: Entry) -> tuple[str, ...]:
    return tuple(text for item in entry.get_items() if (text := item.get_text()).strip())


def _read_ticker(entry: Entry) -> tuple[str, ...]:
    return () if entry.plain_text in ("off", "no", "none", "false") else _read_texts(entry)


def _read_speakers(entry: Entry) -> dict[str, SpeakerConfig]:
    speakers = {}
    for name, child in entry.get_mapping("{ليلى: {head: female}}").items():
        children = child.get_fields(("title", *SPEAKER_OPTIONS), "{head: female, title: مذيعة}")
        title = children["title"].get_text() if "title" in children else ""
        speakers[name] = SpeakerConfig(title=title, options=_read_options(children))
    return speakers


def _read_scene(entry: Entry, names: SpeakerNames) -> SceneConfig:
    if entry.is_scalar:
        return SceneConfig(text=entry.get_text())
    example = "- text: …"
    # YAML reads the bare text `- name: words` as a mapping.
    turns = entry.get_mapping(example)
    if turns and all(names.find_name(key) and key not in _SCENE_KEYS for key in turns):
        return SceneConfig(text="\n".join(f"{key}: {turns[key].get_text()}" for key in turns))
    children = entry.get_fields(_SCENE_KEYS, example)
    values = _read_values(children, _SCENE_READERS)
    values["presenter_regions"] = values.pop("presenter_region", ())
    keys = [key for key in ("speaker", "speakers") if key in children]
    typed_names = [name for key in keys for name in _read_speaker_names(children[key], names)]
    return SceneConfig(speakers=tuple(dict.fromkeys(typed_names)), **values)


def _read_speaker_names(entry: Entry, names: SpeakerNames) -> list[str]:
    """Return the declared spelling of each name. Commas, Arabic ones too, separate names."""
    typed_names: list[str] = []
    for item in entry.get_items():
        text = item.get_name()
        typed_names += [text] if names.find_name(text) else re.split(r"\s*[,،]\s*", text)
    return [names.find_name(name) or name for name in typed_names]


def _read_duration(entry: Entry) -> float:
    if clock_time := _CLOCK_TIME.fullmatch(entry.get_name()):
        hours, minutes, seconds = map(float, clock_time.groups("0"))
        return 3600 * hours + 60 * minutes + seconds
    return entry.get_number("5", "s|sec|seconds?|ث|ثانية|ثواني?")


def _read_media(entry: Entry) -> MediaReference | None:
    if not (path := _read_path(entry)):
        return None
    if (match := _PAGE_SUFFIX.fullmatch(entry.get_name())) and not os.path.lexists(path):
        return MediaReference(_resolve_path(match["file"], entry), int(match["page"]))
    return MediaReference(path)


def _read_background(entry: Entry) -> str | Path | None:
    return _read_options({"background": entry}).background


def _read_region(entry: Entry) -> Region:
    children = entry.get_fields(Region._fields, _REGION_EXAMPLE)
    _require_keys(entry, children, Region._fields, _REGION_EXAMPLE)
    return Region(*(children[key].get_number("0.5") for key in Region._fields))


def _require_keys(
    entry: Entry, children: Mapping[str, Entry], keys: tuple[str, ...], example: str
) -> None:
    if missing_keys := [key for key in keys if key not in children]:
        raise entry.create_error(
            InputError(
                "`{key}` has no `{missing_key}`; write it as {example}",
                code="missing_project_key",
                key=entry.key,
                missing_key=missing_keys[0],
                example=example,
            )
        )


_PROJECT_READERS: dict[str, Callable[[Entry], object]] = {
    "theme": _read_theme,
    "direction": _create_choice_reader(DIRECTION_ALIASES),
    "transition": _create_choice_reader(TRANSITION_ALIASES),
    "logo": _read_path,
    "ticker": _read_ticker,
    "music": _read_music,
    "loudness": _read_loudness,
    "lexicon": _read_lexicon,
    "speakers": _read_speakers,
}
_SCENE_READERS: dict[str, Callable[[Entry], object]] = {
    "layout": _create_choice_reader(LAYOUT_ALIASES),
    **dict.fromkeys(("text", "headline", "title", "subtitle", "chapter"), Entry.get_text),
    "recording": _read_path,
    "duration": _read_duration,
    "transition": _create_choice_reader(TRANSITION_ALIASES),
    "media": _read_media,
    "fit": _create_choice_reader(FIT_ALIASES),
    "background": _read_background,
    "bullets": _read_texts,
    "ticker": _read_ticker,
    "presenter_region": lambda entry: tuple(map(_read_region, entry.get_items())),
    "media_region": _read_region,
}
_SCENE_KEYS = (*_SCENE_READERS, "speaker", "speakers")
