"""Adapt the built-in voice to a directory of one speaker's recordings, for `--voice PATH`.

    python -m scripts.train_voice CORPUS -o voice.npz

docs/voice-training.md describes the corpus format.
"""

import argparse
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from avtts.core.phonemes import CONSONANTS
from avtts.errors import AvttsError, AvttsWarning, OutputError
from avtts.voices.builtin.acoustic_features import SampleRate
from avtts.voices.builtin.model import BANDWIDTH_HZ, Speaker, VoiceHeader
from avtts.voices.builtin.voice_file import VoiceFile

from .corpus import Utterance, read_corpus
from .dataset import SpeakerCorpus, build_dataset
from .labels import NOTATIONS

#: Adaptation starts from the one of these whose pitch is closest to the speaker's.
_INITIAL_SPEAKERS = ("builtin", "builtin-female")


def train_voice(
    utterances: Sequence[Utterance], *, sample_rate: SampleRate | None, epochs: int, credit: str
) -> VoiceFile:
    """Adapt the bundled model to `utterances`, and print its error.

    `sample_rate` is by default the highest that the recordings allow. `credit` is the attribution.
    """
    # Imported here, since PyTorch takes seconds to load.
    from .fitting.adaptation import adapt_acoustic_model

    phonemes = {segment.phoneme for utterance in utterances for segment in utterance.segments}
    if missing := [phoneme for phoneme in CONSONANTS if phoneme not in phonemes]:
        warnings.warn(
            AvttsWarning(
                "the corpus lacks {phonemes}, which may be mispronounced; record words with them",
                code="voice_corpus_lacks_phonemes",
                phonemes=" ".join(missing),
            ),
            stacklevel=2,
        )

    bundled, arrays = VoiceFile.load_bundled(), build_dataset([SpeakerCorpus(utterances)])
    base_pitch = round(min(float(np.median(arrays["f0_hz"][arrays["is_voiced"]])), 500), 1)
    initial = min(
        (bundled.header.speakers[name] for name in _INITIAL_SPEAKERS),
        key=lambda speaker: abs(speaker.base_pitch - base_pitch),
    )
    arrays["formant_ratios"][:] = initial.formant_ratio
    weights, embedding, error_db = adapt_acoustic_model(
        arrays, bundled.weights, initial.embedding, epochs=epochs
    )
    if np.isfinite(error_db):
        print(f"held-out envelope error: {error_db:.2f} dB")
    sample_rate = sample_rate or (24000 if arrays["bandwidths_hz"][0] > BANDWIDTH_HZ else 16000)
    speakers = {
        "adapted": Speaker(embedding, base_pitch, initial.formant_ratio, initial.fourth_formant_hz)
    }
    credit = f"{credit}\nAdapted from: {bundled.header.credit}".strip()
    return VoiceFile(VoiceHeader(sample_rate, credit, speakers), {**bundled.weights, **weights})


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m scripts.train_voice", description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--labels", choices=NOTATIONS, default="avtts")
    parser.add_argument("--sample-rate", type=int, choices=get_args(SampleRate))
    parser.add_argument("--epochs", type=int, default=25)
    parser.add_argument("--credit", default="", help="the attribution, stored in the voice file")
    options = parser.parse_args(arguments)
    if options.epochs < 1:
        parser.error("--epochs must be at least 1")
    try:
        if options.output.exists() or not options.output.parent.is_dir():
            raise OutputError(
                "cannot write {path}; name a new file in a directory that exists",
                code="voice_output_invalid",
                path=options.output,
            )
        utterances = read_corpus(options.directory, options.labels)
        train_voice(
            utterances,
            sample_rate=options.sample_rate,
            epochs=options.epochs,
            credit=options.credit,
        ).save(options.output)
    except (AvttsError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
