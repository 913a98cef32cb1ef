"""The files that a project refers to, and their paths as a project file spells them."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from avtts.graphics.theme import Theme
from avtts.project.model import Project, SceneConfig
from avtts.project.options import ClipOptions

#: The options that take either a name or a path.
PATH_OPTIONS = ("head", "voice", "background")
#: The file that is read along with a model: a Piper voice's configuration, or a head's landmarks.
_SIDECAR_SUFFIXES = {".onnx": ".onnx.json"} | dict.fromkeys(
    (".obj", ".gltf", ".glb"), ".landmarks.yaml"
)
#: By the suffix of a mesh or material file, how it names the files that it needs.
_REFERENCE_PATTERNS = {
    ".obj": re.compile(r"^\s*mtllib\s+(.*\S)", re.MULTILINE),
    ".mtl": re.compile(r"^\s*map_\w+\s+(.*\S)", re.MULTILINE),
    ".gltf": re.compile(r'"uri"\s*:\s*"(?!data:)([^"]+)"'),
}

type _PathConverter = Callable[[Path], Path]


def is_path(value: str | Path | None) -> bool:
    """Return whether the `value` of one of `PATH_OPTIONS` is a path, not a name or a color."""
    if not isinstance(value, str):
        return value is not None
    return bool(re.search(r"[./\\]", value)) and not re.match(r"(?i)(?:rgb|hs[lvb])a?\(", value)


def list_project_files(project: Project) -> list[Path]:
    """Return the distinct paths in `project`, whether or not they exist.

    A voice may be a directory. `iter_file_dependencies` finds the other files of a head or a voice.
    """
    paths: dict[Path, Path] = {}
    _convert_paths(project, lambda path: paths.setdefault(path, path))
    return list(paths)


def list_with_sidecar(path: Path) -> list[Path]:
    """Return the files in the directory `path`, or the file `path` and its sidecar file."""
    if path.is_dir():
        return sorted(filter(Path.is_file, path.iterdir()))
    sidecar = path.with_suffix(_SIDECAR_SUFFIXES.get(path.suffix.lower(), path.suffix))
    return sorted(filter(Path.is_file, {path, sidecar}))


def iter_file_dependencies(path: Path) -> Iterator[Path]:
    """Yield the files of `list_with_sidecar`, and those that they refer to, such as textures."""
    if not path.is_file():
        yield from list_with_sidecar(path) if path.is_dir() else ()
        return
    yield from list_with_sidecar(path := Path(os.path.normpath(path)))
    suffix = path.suffix.lower()
    if path.name.endswith(".onnx.json"):  # a Piper voice may be named by its configuration
        yield from filter(Path.is_file, [path.with_suffix("")])
    if pattern := _REFERENCE_PATTERNS.get(suffix):
        for name in pattern.findall(path.read_text("utf-8", errors="replace")):
            dependency = path.parent / (unquote(name) if suffix == ".gltf" else name)
            if dependency.suffix.lower() != suffix and dependency.is_file():
                yield from iter_file_dependencies(dependency)


def replace_project_paths(project: Project, mapping: Mapping[Path, Path]) -> Project:
    """Return `project` with each path that is a key of `mapping` replaced by its value."""
    return _convert_paths(project, lambda path: mapping.get(path, path))


def resolve_path(text: str, directory: Path) -> Path:
    """Return the absolute path for `text`, which is relative to the absolute `directory`.

    A project may come from another operating system. If no file has exactly that path, backslashes
    separate directories, and names match regardless of case and Unicode normalization.
    """
    exact, portable = (
        Path(os.path.normpath(directory / os.path.expanduser(spelling)))  # noqa: PTH111
        for spelling in (text, text.replace("\\", "/"))
    )
    return exact if os.path.lexists(exact) else _find_equivalent_path(portable)


def format_relative_path(path: str | Path, directory: Path) -> str:
    """Return the text that `resolve_path` converts to `path`, with forward slashes."""
    path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111
    try:
        text = Path(os.path.relpath(path, directory)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()
    return text if is_path(text) and re.match(r"[\w.]", text) else f"./{text}"


def _find_equivalent_path(path: Path) -> Path:
    """Return the one existing path that equals `path` but for case or normalization, or `path`."""
    found = Path(path.anchor)
    for part in path.parts[1:]:
        matches = [found / part] if os.path.lexists(found / part) else []
        with contextlib.suppress(OSError, ValueError):
            key = _fold_file_name(part)
            matches = matches or [
                child for child in found.iterdir() if _fold_file_name(child.name) == key
            ]
        if len(matches) != 1:
            return path
        found = matches[0]
    return found


def _fold_file_name(name: str) -> str:
    visible = (char for char in name if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", "".join(visible)).casefold()


def _convert_paths(project: Project, convert: _PathConverter) -> Project:
    project = _convert_fields(project, ("logo",), convert)
    return replace(
        project,
        options=_convert_options(project.options, convert),
        theme=_convert_fields(project.theme, ("font", "bold_font"), convert),
        music=project.music and replace(project.music, path=convert(project.music.path)),
        speakers={
            name: replace(speaker, options=_convert_options(speaker.options, convert))
            for name, speaker in project.speakers.items()
        },
        scenes=tuple(_convert_scene(scene, convert) for scene in project.scenes),
    )


def _convert_options(options: ClipOptions, convert: _PathConverter) -> ClipOptions:
    return _convert_fields(options, PATH_OPTIONS, convert)


def _convert_scene(scene: SceneConfig, convert: _PathConverter) -> SceneConfig:
    media = scene.media and replace(scene.media, path=convert(scene.media.path))
    return _convert_fields(replace(scene, media=media), ("recording", "background"), convert)


def _convert_fields[T: (Project, SceneConfig, ClipOptions, Theme)](
    record: T, names: tuple[str, ...], convert: _PathConverter
) -> T:
    """Return `record` with `convert` applied to each field in `names` that holds a path."""
    paths = {name: Path(value) for name in names if is_path(value := getattr(record, name))}
    changes: dict[str, Any] = {
        name: converted for name, path in paths.items() if (converted := convert(path)) != path
    }
    return replace(record, **changes)
