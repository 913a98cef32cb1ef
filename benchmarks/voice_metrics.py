"""Objective speech metrics: intelligibility, predicted opinion scores and speaker similarity.

All are models, not listeners. Their scores are comparable only between voices that read the same
sentences.
"""

import contextlib
import functools
import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any
from unittest.mock import Mock, patch

import numpy as np
from scipy.signal import resample_poly

from avtts.dsp.types import Float32Array
from avtts.runtime.paths import get_data_directory

SAMPLE_RATE = 16000
WHISPER_MODEL = "openai/whisper-large-v3-turbo"
#: It infers fewer words from their context, so it is the stricter test of articulation.
SMALL_WHISPER_MODEL = "openai/whisper-small"
#: Whisper's cost is constant up to 30 s of audio, so sentences are packed into windows.
WINDOW_SECONDS = 28
#: Letters that sound alike. Hamza on a carrier is removed along with the diacritics.
_HOMOPHONE_LETTERS = str.maketrans("ىةٱ", "يها")


def resample_for_metrics(samples: Float32Array, sample_rate: int) -> Float32Array:
    return np.asarray(resample_poly(samples, SAMPLE_RATE, sample_rate), dtype=np.float32)


def predict_mos(waveforms: Sequence[Float32Array]) -> float:
    """Return the mean predicted opinion score, from 1 to 5, of `waveforms` at `SAMPLE_RATE`."""
    import torch

    with torch.inference_mode():
        return float(
            np.mean([_load_distill_mos()(torch.tensor(x)[None]).item() for x in waveforms])
        )


def predict_dnsmos(waveforms: Sequence[Float32Array]) -> float:
    """Return the mean DNSMOS P.808 score, from 1 to 5, of `waveforms` at `SAMPLE_RATE`."""
    from speechmos import dnsmos

    return float(np.mean([dnsmos.run(x.clip(-1, 1), SAMPLE_RATE)["p808_mos"] for x in waveforms]))


def compute_speaker_embedding(waveforms: Sequence[Float32Array]) -> Float32Array:
    """Return Resemblyzer's unit-length embedding of the speaker of `waveforms` at `SAMPLE_RATE`."""
    from resemblyzer import preprocess_wav

    return np.asarray(_load_speaker_encoder().embed_speaker(list(map(preprocess_wav, waveforms))))


def transcribe(waveforms: Sequence[Float32Array], model: str = WHISPER_MODEL) -> str:
    """Transcribe `waveforms` at `SAMPLE_RATE`, by greedy decoding of independent windows."""
    texts = []
    for window in _pack_windows(waveforms):
        segments, _ = _load_whisper(model).transcribe(
            window,
            language="ar",
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            condition_on_previous_text=False,
        )
        texts += [segment.text for segment in segments]
    return " ".join(texts)


def compute_word_errors(reference: str, hypothesis: str) -> tuple[float, list[str]]:
    """Return the word error rate, and each error as `reference > hypothesis`."""
    import jiwer

    result = jiwer.process_words(normalize_transcript(reference), normalize_transcript(hypothesis))
    errors = [
        " ".join(
            [
                *result.references[0][chunk.ref_start_idx : chunk.ref_end_idx],
                ">",
                *result.hypotheses[0][chunk.hyp_start_idx : chunk.hyp_end_idx],
            ]
        )
        for chunk in result.alignments[0]
        if chunk.type != "equal"
    ]
    return result.wer, errors


def normalize_transcript(text: str) -> str:
    """Return the words of `text` without diacritics, hamza marks and punctuation."""
    characters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", "".join(characters).translate(_HOMOPHONE_LETTERS)))


def _pack_windows(waveforms: Sequence[Float32Array]) -> Iterator[Float32Array]:
    packed: list[Float32Array] = []
    for waveform in waveforms:
        if packed and sum(map(len, packed)) + len(waveform) > WINDOW_SECONDS * SAMPLE_RATE:
            yield np.concatenate(packed)
            packed = []
        packed.append(waveform)
    yield np.concatenate(packed)


@functools.cache
def _load_whisper(model: str) -> Any:  # noqa: ANN401  (the library has no types)
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    directory = get_data_directory() / "benchmarks" / model
    if not directory.exists():
        files = ["tokenizer.json", "preprocessor_config.json"]
        TransformersConverter(model, copy_files=files).convert(str(directory), quantization="int8")
    return WhisperModel(str(directory), device="cpu", compute_type="int8")


@functools.cache
def _load_distill_mos() -> Any:  # noqa: ANN401
    # The package imports torchaudio only to read files, and torchaudio lags behind PyTorch.
    sys.modules.setdefault("torchaudio", Mock(__spec__=Mock()))
    import distillmos

    with contextlib.redirect_stdout(sys.stderr):
        return distillmos.ConvTransformerSQAModel().eval()


@functools.cache
def _load_speaker_encoder() -> Any:  # noqa: ANN401
    from resemblyzer import VoiceEncoder

    # The package's own weights predate the format that PyTorch loads by default.
    with patch.dict(os.environ, TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD="1"):
        return VoiceEncoder("cpu", verbose=False)
