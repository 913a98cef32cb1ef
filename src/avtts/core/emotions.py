"""Emotions: the value that a user requests, and the definitions of its face and voice.

`assets/emotions.yaml` gives every emotion its other `names`, a `voice` section for `prosody/` and
a `face` section for `face/`. An `emotions.yaml` in the user's data directory adds emotions, or
replaces sections of the bundled ones. `assets/styles.yaml` defines speaking styles, such as `news`,
in the same format. A style is valid wherever an emotion is, but `emotion_names` does not list it.
"""

import contextlib
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from avtts.core.value_parsing import fold_name, parse_number
from avtts.errors import InputError
from avtts.runtime.paths import ASSETS, get_data_directory
from avtts.runtime.type_checks import check_type
from avtts.storage.yaml_file import read_yaml, validate_data

FORMAT_VERSION = 1  #: of emotions.yaml; assumed if the file has no `version` key
NEUTRAL_NAME = "neutral"
_STYLES_PATH = ASSETS / "styles.yaml"


@dataclass(frozen=True, slots=True)
class Emotion:
    """One emotion at a strength, or a blend of several. Neutral is the empty blend."""

    parts: tuple[tuple[str, float], ...] = ()  #: (name, strength from 0 to 1), strongest first

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse `text` such as `joy`, `فرح`, `anger:0.5` or `joy:0.7+surprise:0.4`."""
        check_type("text", text, str)
        strengths = dict(_parse_part(part) for part in text.split("+"))
        parts = [(name, x) for name, x in strengths.items() if name != NEUTRAL_NAME and x > 0]
        return cls(tuple(sorted(parts, key=lambda part: -part[1])))

    @property
    def name(self) -> str:
        """The strongest emotion of the blend."""
        return self.parts[0][0] if self.parts else NEUTRAL_NAME

    @property
    def weights(self) -> dict[str, float]:
        """The mixing weight of each emotion by name, neutral included. The weights sum to 1."""
        total = sum(strength for _, strength in self.parts)
        weights = {name: strength / max(total, 1.0) for name, strength in self.parts}
        return weights if total >= 1 else {**weights, NEUTRAL_NAME: 1 - total}

    def scale_strength(self, strength: float) -> Self:
        """Return the blend with every part multiplied by `strength`."""
        return type(self)(tuple((name, x * strength) for name, x in self.parts if strength))

    def __str__(self) -> str:
        parts = (name if x == 1 else f"{name}:{x:g}" for name, x in self.parts)
        return "+".join(parts) or NEUTRAL_NAME


NEUTRAL = Emotion()


def emotion_names() -> list[str]:
    """Return the canonical name of every bundled or user-defined emotion."""
    return list(dict.fromkeys(_index_aliases(_load_emotions(_stat_files())).values()))


def list_emotion_and_style_names() -> list[str]:
    """Return the canonical name of every emotion, followed by that of every speaking style."""
    return list(dict.fromkeys([*emotion_names(), *_load_aliases(_stat_files()).values()]))


def list_emotion_aliases() -> list[str]:
    """Return the lookup key of every name and alias of an emotion or a style."""
    return list(_load_aliases(_stat_files()))


def find_emotion(name: str) -> str | None:
    """Return the canonical name for the name or alias `name`, or None if it is unknown."""
    return _load_aliases(_stat_files()).get(fold_name(name))


def load_emotion_settings[T](section: Literal["voice", "face"], schema: type[T]) -> dict[str, T]:
    """Return `section` of every emotion as `schema`, by name; a missing one is that of neutral."""
    return _load_section(_stat_files(), section, schema)  # type: ignore[arg-type]


class _Definition(msgspec.Struct, forbid_unknown_fields=True):
    names: list[str] = []
    voice: dict[str, Any] | None = None
    face: dict[str, Any] | None = None


#: Each file with its modification time: a cache key that changes when the file is edited.
type _FileStamps = tuple[tuple[Path, int], ...]


def _stat_files() -> _FileStamps:
    paths = (ASSETS / "emotions.yaml", get_data_directory() / "emotions.yaml")
    return tuple((path, path.stat().st_mtime_ns) for path in paths if path.is_file())


@functools.lru_cache(maxsize=2)
def _load_definitions(files: _FileStamps) -> list[tuple[Path, str, _Definition]]:
    """Return the styles, then the emotions. A user's emotion replaces the style of its name."""
    emotions = _load_emotions(files)
    taken_names = {name for _, name, _ in emotions}
    styles = [
        (_STYLES_PATH, name, _Definition(style.names) if name in taken_names else style)
        for name, style in _read_definitions(_STYLES_PATH).items()
    ]
    return styles + emotions


@functools.lru_cache(maxsize=2)
def _load_emotions(files: _FileStamps) -> list[tuple[Path, str, _Definition]]:
    found: list[tuple[Path, str, _Definition]] = []
    for path, _ in files:
        # An entry named `Joy` or `فرح` overrides joy; it does not define a new emotion.
        aliases = _index_aliases(found)
        found += [
            (path, aliases.get(fold_name(name), name), definition)
            for name, definition in _read_definitions(path).items()
        ]
    return found


def _read_definitions(path: Path) -> dict[str, _Definition]:
    entries: dict[str, Any] = read_yaml(path, dict[str, Any] | None) or {}  # type: ignore[arg-type]
    if entries.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            "{path} is not of version {version}; upgrade avtts",
            code="unsupported_emotions_version",
            path=path,
            version=FORMAT_VERSION,
        )
    return {
        name: validate_data(entry or {}, _Definition, location=f"{path}, {name}")
        for name, entry in entries.items()
    }


@functools.lru_cache(maxsize=2)
def _load_aliases(files: _FileStamps) -> dict[str, str]:
    return _index_aliases(_load_definitions(files))


def _index_aliases(definitions: list[tuple[Path, str, _Definition]]) -> dict[str, str]:
    return {
        fold_name(alias): name
        for _, name, definition in definitions
        for alias in (name, *definition.names)
    }


@functools.lru_cache(maxsize=8)
def _load_section[T](files: _FileStamps, section: str, schema: type[T]) -> dict[str, T]:
    found = {
        name: validate_data(data, schema, location=f"{path}, {name}, {section}")
        for path, name, definition in _load_definitions(files)
        if (data := getattr(definition, section)) is not None
    }
    return {name: found.get(name, found[NEUTRAL_NAME]) for _, name, _ in _load_definitions(files)}


def _parse_part(text: str) -> tuple[str, float]:
    requested_name, colon, number = (part.strip() for part in text.partition(":"))
    name = find_emotion(requested_name)
    if name is None:
        raise InputError(
            "unknown emotion {name!r}; choose from {choices}",
            code="unknown_emotion",
            name=requested_name,
            choices=", ".join(list_emotion_and_style_names()),
        )
    return name, parse_strength(number) if colon else 1.0


def parse_strength(text: str) -> float:
    """Parse a strength from 0 to 1, written as a decimal or a percentage."""
    with contextlib.suppress(ValueError):
        if 0 <= (strength := parse_number(text)) <= 1:
            return strength
    raise InputError(
        "cannot read the strength {value!r}; give one from 0 to 1, such as 0.5 or 50%",
        code="invalid_strength",
        value=text,
    )
