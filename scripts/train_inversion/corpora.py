"""Speech with timed phone labels: the built-in voices, Arabic with TextGrids, and EmoDB."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from avtts.core.emotions import Emotion, emotion_names
from avtts.core.phonemes import PAUSE, VOWELS
from avtts.core.score import Phone, Score
from avtts.dsp.types import Float32Array
from avtts.errors import InputError
from avtts.listen.frontend import SAMPLE_RATE
from avtts.media.audio_reader import read_samples
from avtts.prosody import compose
from avtts.storage.text_file import read_text
from avtts.text import read
from avtts.text.arabic.resources import read_table_text
from avtts.voices import load_voice
from scripts.train_voice.corpus import read_corpus

_SHORT_VOWEL_DIACRITICS = "\u064e\u064f\u0650"

#: For each Arabic phoneme or pair of phonemes, the EmoDB labels with the closest articulation.
_ARABIC_TO_EMODB = {
    PAUSE: ". ( (gef", "?": "?", "h": "h H",
    "b": "b p B", "m": "m mm", "f": "f v V vv",
    "t": "t", "d": "d D", "s": "s ss", "z": "z", "n": "n nn N NN", "l": "l L",
    "S": "S C", "j": "j J", "k": "k g", "x": "x X", "G": "G R 4",
    "a": "a A 6 a6 @6 @a", "i": "i I", "u": "u U y Y", "e": "e E @ @E", "o": "o O 9 8",
    "a i": "aI", "a u": "aU aO AU AO ao", "o i": "OY", "o u": "OU", "u a": "Y6",
    "i a": "i6 I6 ia", "i e": "i@ I@", "e a": "E6 e@",
}  # fmt: skip
_EMODB_TO_ARABIC = {
    label: phonemes.split()
    for phonemes, labels in _ARABIC_TO_EMODB.items()
    for label in labels.split()
}
#: During the aspiration of a labial stop the lips are open, in the shape of the next phone.
_EMODB_TO_ARABIC |= {"pasp": ["h"], "basp": ["h"]}
#: The fraction of a diphthong's duration that its first vowel takes.
_DIPHTHONG_ONSET_FRACTION = 0.6


@dataclass(frozen=True, slots=True)
class LabeledUtterance:
    samples: Float32Array  #: mono, at `SAMPLE_RATE`
    phones: list[Phone]
    speaker: str


def synthesize_corpus(minutes: float, rng: np.random.Generator) -> Iterator[LabeledUtterance]:
    """Yield `minutes` of random words in the built-in voices, with random F0, rate and emotion.

    The MBROLA voices are excluded, since their license forbids training on them.
    """
    vocabulary = [
        word + ending
        for table in ("nouns", "adjectives", "verbs")
        for word in read_table_text(f"lexicon/{table}").split()
        for ending in _SHORT_VOWEL_DIACRITICS
    ]
    voices = {name: load_voice(name) for name in ("builtin", "builtin-female")}
    total_seconds = 0.0
    while total_seconds < 60 * minutes:
        name = str(rng.choice(list(voices)))
        word_indices = rng.integers(len(vocabulary), size=rng.integers(1, 9))
        text = " ".join(vocabulary[index] + "،" * (rng.random() < 0.15) for index in word_indices)
        sentences = read(text, emotion=Emotion.parse(rng.choice(emotion_names())))
        f0_hz = voices[name].base_pitch * rng.uniform(0.7, 1.5)
        for score in compose(sentences, base_pitch=f0_hz, rate=np.exp(rng.uniform(-0.55, 0.3))):
            score = Score(tuple(_randomize_vowel_duration(phone, rng) for phone in score.phones))
            voice = voices[name]
            samples = resample_poly(voice.synthesise(score), SAMPLE_RATE, voice.sample_rate)
            yield LabeledUtterance(samples, list(score.phones), name)
            total_seconds += score.duration_ms / 1000


def _randomize_vowel_duration(phone: Phone, rng: np.random.Generator) -> Phone:
    """Return `phone`, randomly lengthened to 400-1500 ms if it is a vowel.

    Teachers sustain a vowel to demonstrate it, and the model must not classify that as hum.
    """
    if phone.phoneme in VOWELS and rng.random() < (0.04 if phone.phoneme[0] == "a" else 0.12):
        return replace(phone, duration_ms=int(rng.integers(400, 1500)))
    return phone


def read_arabic_corpus(directory: Path, notation: str = "avtts") -> Iterator[LabeledUtterance]:
    """Read a corpus in the format of `scripts/train_voice`, with phone labels in `notation`."""
    for utterance in read_corpus(directory, notation):
        segments = utterance.segments
        boundaries_ms = np.cumsum([0, *(segment.duration_ms for segment in segments)])
        phones = _create_phones([segment.phoneme for segment in segments], list(boundaries_ms))
        yield LabeledUtterance(utterance.read_samples(SAMPLE_RATE), phones, directory.name)


def read_emodb(directory: Path, labels_path: Path) -> Iterator[LabeledUtterance]:
    """Read the recordings in `directory`, with their German phones mapped to Arabic ones.

    `labels_path` has the tab-separated columns `utterance`, `start_s` and `phone`.
    """
    rows = csv.reader(read_text(labels_path).splitlines()[1:], delimiter="\t")
    audio_paths = {path.stem: path for path in directory.iterdir()}
    for name, utterance_rows in groupby(rows, lambda row: row[0]):
        if name not in audio_paths:
            continue
        try:
            labels = [(1000 * float(start), label) for _, start, label in utterance_rows]
        except ValueError as error:
            raise InputError(
                "{path} has an invalid row for {utterance}; correct it",
                code="emodb_label_invalid",
                path=labels_path,
                utterance=name,
            ) from error
        samples = read_samples(audio_paths[name], SAMPLE_RATE)
        phones = _emodb_labels_to_phones(labels, 1000 * len(samples) / SAMPLE_RATE)
        yield LabeledUtterance(samples, phones, speaker=name[:2])


def _emodb_labels_to_phones(labels: list[tuple[float, str]], end_ms: float) -> list[Phone]:
    """Map (start in ms, label) pairs. Voice quality, burst and aspiration extend the last phone."""
    segments = [(0.0, [PAUSE])]
    for start_ms, label in labels:
        arabic = _EMODB_TO_ARABIC.get(re.sub(r"^[_!]|(?<=\w)[+-].*", "", label))
        if arabic and arabic != segments[-1][1]:
            segments.append((min(start_ms, end_ms), arabic))
    phonemes, boundaries_ms = [], []
    for (start_ms, arabic), (next_start_ms, _) in pairwise([*segments, (end_ms, [])]):
        phonemes += arabic
        offglide_ms = start_ms + _DIPHTHONG_ONSET_FRACTION * (next_start_ms - start_ms)
        boundaries_ms += [start_ms, offglide_ms][: len(arabic)]
    return _create_phones(phonemes, [*boundaries_ms, end_ms])


def _create_phones(phonemes: list[str], boundaries_ms: list[float]) -> list[Phone]:
    """Round the boundaries to milliseconds, and omit the phones that have no duration."""
    durations_ms = np.diff(np.maximum.accumulate(np.round(boundaries_ms)))
    return [
        Phone(phoneme, int(duration_ms))
        for phoneme, duration_ms in zip(phonemes, durations_ms, strict=True)
        if duration_ms
    ]
