"""Writing a project as a file that `read_project` reads back unchanged."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import yaml

from avtts.graphics.theme import THEMES, Theme
from avtts.project.files import PATH_OPTIONS, format_relative_path, is_path
from avtts.project.model import (
    FORMAT_VERSION,
    LOUDNESS_TARGETS,
    SPEAKER_OPTIONS,
    Music,
    Project,
    Region,
    SceneConfig,
    SpeakerConfig,
)
from avtts.project.options import NTSC_FRAME_RATES, OPTION_NAMES, ClipOptions
from avtts.storage.atomic_write import write_bytes_atomically

_MAX_WIDTH = 2**31 - 1  #: in characters; the most that LibYAML accepts, so that no line is folded
#: Text that needs no quotes, in YAML and after `repair_yaml`.
_PLAIN_TEXT = re.compile(
    r"(?![\ufeff\u061c])[\w./](?:[^:：#]|(?<=\S)#)*(?<![\s\u061c\u200b-\u206f])"
)
#: What the reader would normalize: unusual line ends, and invisible characters in indentation.
_NEEDS_ESCAPES = re.compile(r"[\x85\u2028\u2029]|(?:^|\n) *[\xa0\u061c\u200b-\u206f]|\A\s|\n +\n")


class _Representer(yaml.representer.SafeRepresenter):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style: str | None
        if _NEEDS_ESCAPES.search(data):
            style = '"'
        elif "\n" in data:
            style = "|"
        else:
            style = None if _PLAIN_TEXT.fullmatch(data) and data != "none" else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def represent_float(self, data: float) -> yaml.ScalarNode:
        is_integer = float(data).is_integer()
        return self.represent_int(int(data)) if is_integer else super().represent_float(float(data))


_Representer.add_representer(str, _Representer.represent_str)
_Representer.add_multi_representer(float, _Representer.represent_float)
_Representer.add_representer(float, _Representer.represent_float)


class _Dumper(_Representer, yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Indent a list under its key."""
        super().increase_indent(flow, indentless=False)


class _FastDumper(_Representer, yaml.CSafeDumper):
    """It uses LibYAML, which does not indent lists and writes emoji as escapes."""


def write_project(project: Project, path: str | os.PathLike[str]) -> None:
    """Write `project` to `path` atomically, as UTF-8. Raises `OutputError`."""
    path = Path(path)
    write_bytes_atomically(path, format_project(project, path.parent).encode())


def format_project(
    project: Project, directory: str | os.PathLike[str], *, is_fast: bool = False
) -> str:
    """Return `project` as YAML, with its paths relative to `directory`. It need not be valid.

    A key that has its default value is omitted, except an option that was set explicitly.
    `is_fast` gives less readable YAML in a small fraction of the time.
    """
    data = _Serializer(Path(directory)).serialize_project(project)
    dumper = _FastDumper if is_fast else _Dumper
    return yaml.dump(data, Dumper=dumper, allow_unicode=True, sort_keys=False, width=_MAX_WIDTH)


class _Serializer:
    """Converts a project to the dictionaries and lists of a file in `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def serialize_project(self, project: Project) -> dict[str, Any]:
        loudness_names = {lufs: name for name, lufs in LOUDNESS_TARGETS.items()}
        converters: dict[str, Callable[[Any], object]] = {
            "theme": self._serialize_theme,
            "direction": str,
            "transition": str,
            "logo": self._format_path,
            "ticker": list,
            "music": self._serialize_music,
            "loudness": lambda lufs: "off" if lufs is None else loudness_names.get(lufs, lufs),
            "lexicon": dict,
            "speakers": lambda speakers: {
                name: self._serialize_speaker(speaker) for name, speaker in speakers.items()
            },
        }
        return {
            "version": FORMAT_VERSION,
            **self._serialize_options(project.options, OPTION_NAMES),
            **_serialize_changes(project, Project(scenes=()), converters),
            "scenes": [self._serialize_scene(scene) for scene in project.scenes],
        }

    def _format_path(self, path: str | Path | None) -> str:
        return format_relative_path(path, self._directory) if path else ""

    def _format_name_or_path(self, value: str | Path) -> str:
        return self._format_path(value) if is_path(value) else str(value)

    def _serialize_options(self, options: ClipOptions, names: Collection[str]) -> dict[str, Any]:
        converters: dict[str, Callable[[Any], object]] = {
            **dict.fromkeys(PATH_OPTIONS, self._format_name_or_path),
            "emotion": str,
            "size": lambda size: "x".join(map(str, size)),
            "fps": lambda fps: round(fps, 3) if fps in NTSC_FRAME_RATES else fps,
        }
        values = {name: getattr(options, name) for name in names}
        return {
            name: converters[name](value) if name in converters else value
            for name, value in values.items()
            if value is not None
            and (name in options.explicit_names or value != getattr(ClipOptions, name))
        }

    def _serialize_theme(self, theme: Theme) -> str | dict[str, Any]:
        """Return the name of the most similar theme, and any fields that differ from it."""
        converters: dict[str, Callable[[Any], object]] = {
            field.name: self._format_path if field.name.endswith("font") else str
            for field in fields(Theme)
        }
        changes = {name: _serialize_changes(theme, THEMES[name], converters) for name in THEMES}
        name = min(changes, key=lambda name: len(changes[name]))
        return {"name": name, **changes[name]} if changes[name] else name

    def _serialize_music(self, music: Music) -> str | dict[str, Any]:
        file = self._format_path(music.path)
        return {"file": file, "volume": music.volume_db} if music.volume_db else file

    def _serialize_speaker(self, speaker: SpeakerConfig) -> dict[str, Any]:
        data = self._serialize_options(speaker.options, SPEAKER_OPTIONS)
        return {**data, "title": speaker.title} if speaker.title else data

    def _serialize_scene(self, scene: SceneConfig) -> dict[str, Any]:
        converters: dict[str, Callable[[Any], object]] = {
            **dict.fromkeys(("layout", "transition", "chapter"), str),
            "speakers": list,
            "duration": float,
            "media": lambda media: (
                self._format_path(media.path) + ("" if media.page is None else f"#{media.page}")
            ),
            "fit": str,
            "background": self._format_name_or_path,
            "presenter_regions": lambda regions: [region._asdict() for region in regions],
            "media_region": Region._asdict,
            **dict.fromkeys(("headline", "title", "subtitle"), str),
            **dict.fromkeys(("bullets", "ticker"), list),
            "recording": self._format_path,
            "text": str,
        }
        data = {}
        for key, value in _serialize_changes(scene, SceneConfig(), converters).items():
            if key in ("speakers", "presenter_regions") and len(value) == 1:
                data[key.removesuffix("s")] = value[0]
            else:
                data["presenter_region" if key == "presenter_regions" else key] = value
        return data or {"text": ""}


def _serialize_changes[T](
    record: T, default: T, converters: dict[str, Callable[[Any], object]]
) -> dict[str, Any]:
    """Return each field in `converters` whose value in `record` is not that in `default`."""
    return {
        name: convert(getattr(record, name))
        for name, convert in converters.items()
        if getattr(record, name) != getattr(default, name)
    }
