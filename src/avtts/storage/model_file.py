"""The file format of trained models: a NumPy `.npz` archive with a JSON `header`, and no pickle."""

import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from avtts.errors import InputError, create_read_error

type HeaderFields = Mapping[str, Any]
type NamedArrays = Mapping[str, NDArray[Any]]

_CORRUPTION_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


@dataclass(frozen=True, slots=True)
class ModelFormat:
    """The reader and writer of one kind of model."""

    kind: Literal["an avtts voice", "an emotion model", "an inversion model"]
    version: int  #: the format version that is written
    training_script: str  #: the path that error messages recommend
    older_versions: tuple[int, ...] = ()  #: the other versions that are read

    def read[T](self, path: Path, build: Callable[[HeaderFields, NamedArrays], T]) -> T:
        """Return `build(header, arrays)` for the archive at `path`.

        Raises:
            InputError: The file is unreadable, corrupt or of another version. A `LookupError`,
                `TypeError` or `ValueError` from `build` counts as corruption.
        """
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                header = msgspec.json.decode(archive["header"].item())
                if (version := header["version"]) in (self.version, *self.older_versions):
                    return build(header, {key: archive[key] for key in archive if key != "header"})
        except OSError as error:
            raise create_read_error(path, error) from error
        except _CORRUPTION_ERRORS as error:
            raise self._create_corruption_error(path) from error
        raise InputError(
            "{path} is of version {version}, not {expected_version}; train one with {script}",
            code="model_version_unsupported",
            path=path,
            version=version,
            expected_version=self.version,
            script=self.training_script,
        )

    def write(self, path: Path, fields: HeaderFields, arrays: NamedArrays) -> None:
        """Write `arrays` to `path`, with the version and `fields` as the header."""
        header = msgspec.json.encode({"version": self.version, **fields})
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, header=header, **arrays)

    def _create_corruption_error(self, path: Path) -> InputError:
        """Each kind has its own template, so that the whole message can be translated."""
        match self.kind:
            case "an avtts voice":
                return InputError(
                    "{path} is not an avtts voice, or is damaged; train one with {script}",
                    code="voice_model_invalid",
                    path=path,
                    script=self.training_script,
                )
            case "an emotion model":
                return InputError(
                    "{path} is not an emotion model, or is damaged; train one with {script}",
                    code="emotion_model_invalid",
                    path=path,
                    script=self.training_script,
                )
            case "an inversion model":
                return InputError(
                    "{path} is not an inversion model, or is damaged; train one with {script}",
                    code="inversion_model_invalid",
                    path=path,
                    script=self.training_script,
                )
