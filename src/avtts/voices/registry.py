"""Voice lookup by name or by path. Only the selected backend is imported."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from avtts.errors import InputError
from avtts.runtime.optional_dependencies import require_extra
from avtts.runtime.type_checks import argument_to_path, check_type
from avtts.voices.base import Voice

BUILTIN_VOICE_NAMES = (
    *("builtin", "builtin-female", "builtin-2", "builtin-female-2"),
    *("builtin-child", "builtin-elder"),
)


def _load_builtin(name: str) -> Voice:
    from avtts.voices.builtin import load_builtin

    return load_builtin(name)


def _load_voice_file(path: Path) -> Voice:
    from avtts.voices.builtin import load_voice_file

    return load_voice_file(path)


def _load_mbrola(database: str, directory: Path | None = None) -> Voice:
    from avtts.voices.mbrola import load_mbrola

    return load_mbrola(database, directory)


def _load_piper(path: Path | None = None) -> Voice:
    require_extra("piper")
    from avtts.voices.piper import load_piper

    return load_piper(path)


_LOADERS: dict[str, Callable[[], Voice]] = {
    **{name: partial(_load_builtin, name) for name in BUILTIN_VOICE_NAMES},
    "mbrola-ar1": partial(_load_mbrola, "ar1"),
    "mbrola-ar2": partial(_load_mbrola, "ar2"),
    "piper": _load_piper,
}
VOICE_NAMES = tuple(_LOADERS)


def load_voice(name: str | os.PathLike[str] | None = None, *, female: bool = False) -> Voice:
    """Load a voice.

    Args:
        name: One of `VOICE_NAMES`, or the path of a voice file or of a directory that contains one.
            The default is `builtin`. `piper` is downloaded on first use.
        female: Whether the default is `builtin-female`.

    Raises:
        TypeError: An argument has the wrong type.
        InputError: `name` is neither a known name nor a valid voice.
        UnavailableError: The voice is not installed. The message says how to install it.
    """
    check_type("name", name, str, os.PathLike, None)
    check_type("female", female, bool)
    if name is None:
        return _load_builtin("builtin-female" if female else "builtin")
    if isinstance(name, str) and (loader := _LOADERS.get(name.strip().lower().replace("_", "-"))):
        return loader()
    path = argument_to_path("name", name)
    # Unlike Path.exists, os.path.exists never raises, even for a name that is too long.
    if not name or not os.path.exists(path):  # noqa: PTH110
        raise InputError(
            "unknown voice {name!r}; choose from {choices}, or give the path of a voice",
            code="unknown_voice",
            name=os.fspath(name),
            choices=", ".join(VOICE_NAMES),
        )
    file = _find_single_voice(path) if path.is_dir() else path
    return (_find_loader(file) or partial(_load_voice_file, file))()


def _find_loader(file: Path) -> Callable[[], Voice] | None:
    """Return a function that loads `file`, or None if its name is not that of a voice file."""
    if file.name.endswith((".onnx", ".onnx.json")):
        return partial(_load_piper, file.with_name(file.name.removesuffix(".json")))
    if f"mbrola-{file.name}" in _LOADERS:
        return partial(_load_mbrola, file.name, file.parent)
    return partial(_load_voice_file, file) if file.suffix == ".npz" else None


def _find_single_voice(directory: Path) -> Path:
    # macOS writes a hidden `._NAME` beside each file that it copies to a foreign file system.
    files = [
        file for file in directory.glob("[!.]*") if file.suffix != ".json" and _find_loader(file)
    ]
    if not files:
        raise InputError(
            "{directory} contains no voice; give the path of a .npz file, Piper .onnx file "
            "or MBROLA voice",
            code="no_voice_in_directory",
            directory=directory,
        )
    if len(files) > 1:
        raise InputError(
            "{directory} contains {count} voices; give the path of one of them",
            code="multiple_voices_in_directory",
            directory=directory,
            count=len(files),
        )
    return files[0]
