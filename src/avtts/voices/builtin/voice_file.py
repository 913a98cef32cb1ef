"""Voice files: NumPy `.npz` archives with a JSON `header` and float16 weights."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from avtts.core.phonemes import PAUSE
from avtts.runtime.paths import ASSETS
from avtts.storage.model_file import HeaderFields, ModelFormat, NamedArrays
from avtts.voices.builtin.acoustic_features import FRAME_MS
from avtts.voices.builtin.layers import Weights
from avtts.voices.builtin.linguistic_features import PhoneSegment
from avtts.voices.builtin.model import SpeakerModel, VoiceHeader
from avtts.voices.builtin.version1 import Version1Model

BUNDLED_PATH = ASSETS / "voices" / "builtin.npz"
_FORMAT = ModelFormat("an avtts voice", 2, "scripts/train_voice", older_versions=(1,))


@dataclass(frozen=True, slots=True)
class VoiceFile:
    """The content of a file of the current version."""

    header: VoiceHeader
    weights: Weights

    @classmethod
    def load_bundled(cls) -> Self:
        return _FORMAT.read(BUNDLED_PATH, cls.from_arrays)

    @classmethod
    def from_arrays(cls, header: HeaderFields, arrays: NamedArrays) -> Self:
        weights = {name: weight.astype(np.float32) for name, weight in arrays.items()}
        return cls(msgspec.convert(header, VoiceHeader), weights)

    def save(self, path: Path) -> None:
        weights = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        _FORMAT.write(path, msgspec.to_builtins(self.header), weights)

    def select_speaker(self, name: str) -> SpeakerModel:
        return SpeakerModel(self.weights, self.header.speakers[name], self.header.sample_rate)


def read_model(path: Path) -> SpeakerModel | Version1Model:
    """Return the first speaker of the file at `path`, of any version, or raise `InputError`."""
    return _FORMAT.read(path, _build_model)


def _build_model(header: HeaderFields, arrays: NamedArrays) -> SpeakerModel | Version1Model:
    """Build a model, and run it once to detect a missing, misshapen or non-finite weight."""
    model: SpeakerModel | Version1Model
    if header["version"] == 1:
        model = Version1Model.from_arrays(header, arrays)
    else:
        file = VoiceFile.from_arrays(header, arrays)
        model = file.select_speaker(next(iter(file.header.speakers)))
    f0_hz = np.full(1, model.base_pitch, np.float32)
    np.asarray_chkfinite(model.predict([PhoneSegment(PAUSE, FRAME_MS)], f0_hz).envelope)
    return model
