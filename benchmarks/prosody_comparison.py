"""Compare the generated intonation and phone durations with recordings of the same sentences.

    python benchmarks/prosody_comparison.py CORPUS

CORPUS contains recordings, a TextGrid with a `phones` tier beside each, and a `transcripts.tsv`
with the columns file, speaker and text; docs/prosody.md names the public corpus. The labels are
those of scripts/fit_durations.py. Each transcript is composed in neutral, and its phones are paired
with the recording's. F0 is tracked in the recording, and read from the points of the Score.
"""

import argparse
import csv
import math
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import numpy as np
from praatio import textgrid

from avtts.core.phonemes import MANNER_BY_PHONEME, PAUSE, VOWELS
from avtts.core.score import Score
from avtts.core.sentence import SentenceKind
from avtts.dsp.pitch import track_pitch
from avtts.dsp.types import Float64Array
from avtts.errors import AvttsWarning
from avtts.media.audio_reader import read_samples
from avtts.prosody import compose
from avtts.text import read

SAMPLE_RATE, HOP_LENGTH = 16_000, 160  #: of F0 tracking
#: A sentence is skipped unless this fraction of its phones has a pair in the recording.
MIN_PAIRED_FRACTION = 0.8
MIN_VOWEL_COUNT = 3  #: per sentence, with a measurable F0
#: The number of equal parts of a sentence in which the median F0 is reported.
CONTOUR_PART_COUNT = 5


@dataclass(frozen=True)
class MeasuredPhone:
    label: str  #: a phoneme without its emphasis mark if it is a vowel; a geminate ends with `:`
    duration_ms: float
    semitones: Float64Array  #: F0 at equal intervals over its voiced part, relative to 1 Hz


@dataclass(frozen=True)
class PhonePair:
    recorded: MeasuredPhone
    generated: MeasuredPhone
    is_accented: bool
    is_before_pause: bool  #: in the recording or the Score, no vowel follows it in its phrase


@dataclass(frozen=True)
class SentencePair:
    speaker: str
    kind: SentenceKind
    phones: list[PhonePair]
    syllable_count: int


def normalize_label(label: str) -> str:
    label = label.lstrip("'")
    return label.rstrip(".") if label in VOWELS else label


def measure_recording(path: Path) -> list[MeasuredPhone]:
    """Return the phones and pauses of the recording at `path`."""
    samples = read_samples(path, SAMPLE_RATE)
    f0_hz = track_pitch(samples, sample_rate=SAMPLE_RATE, hop_length=HOP_LENGTH).f0_hz.astype(float)
    times = np.arange(len(f0_hz)) * HOP_LENGTH / SAMPLE_RATE
    grid = textgrid.openTextgrid(str(path.with_suffix(".TextGrid")), includeEmptyIntervals=False)
    return [
        MeasuredPhone(
            normalize_label(label),
            1000 * (end - start),
            12 * np.log2(f0_hz[(start <= times) & (times < end) & (f0_hz > 0)]),
        )
        for start, end, label in grid.getTier("phones").entries
    ]


def iter_score_phones(score: Score) -> Iterator[tuple[MeasuredPhone, bool]]:
    """Yield each phone or pause of `score` with whether it is accented. Geminates are merged."""
    for phoneme, run in groupby(score.phones, lambda phone: phone.phoneme):
        phones = list(run)
        measured = MeasuredPhone(
            normalize_label(phoneme) + ":" * (len(phones) > 1),
            sum(phone.duration_ms for phone in phones),
            12 * np.log2([f0_hz for phone in phones for _, f0_hz in phone.pitch]),
        )
        yield measured, phones[0].accent > 0


def is_before_pause(phones: list[MeasuredPhone], index: int) -> bool:
    """Return whether a pause or the end follows `phones[index]` before any vowel does."""
    labels = (phone.label for phone in phones[index + 1 :])
    return next((label for label in labels if label in {PAUSE, *VOWELS}), PAUSE) == PAUSE


def iter_sentence_pairs(path: Path, speaker: str, text: str) -> Iterator[SentencePair]:
    """Yield each sentence of `text` whose phones match those of the recording at `path`."""
    recorded = measure_recording(path)
    scores = list(compose(read(text), base_pitch=120))
    rows = [(i, *row) for i, score in enumerate(scores) for row in iter_score_phones(score)]
    generated = [phone for _, phone, _ in rows]
    matcher = SequenceMatcher(
        None, [p.label for p in recorded], [p.label for p in generated], autojunk=False
    )
    pairs_by_sentence = defaultdict(list)
    for recorded_start, generated_start, size in matcher.get_matching_blocks():
        for i, j in enumerate(range(generated_start, generated_start + size), recorded_start):
            sentence_index, phone, is_accented = rows[j]
            if phone.label != PAUSE:
                is_final = is_before_pause(recorded, i) or is_before_pause(generated, j)
                pairs_by_sentence[sentence_index].append(
                    PhonePair(recorded[i], phone, is_accented, is_final)
                )
    for index, pairs in pairs_by_sentence.items():
        phone_count = sum(row[0] == index and row[1].label != PAUSE for row in rows)
        vowels = select_voiced_vowels(pairs)
        if (
            len(pairs) >= MIN_PAIRED_FRACTION * phone_count
            and len(vowels) >= MIN_VOWEL_COUNT
            and vowels[-1].is_before_pause
        ):
            syllable_count = sum(pair.generated.label in VOWELS for pair in pairs)
            yield SentencePair(speaker, scores[index].kind, pairs, syllable_count)


def select_voiced_vowels(pairs: list[PhonePair]) -> list[PhonePair]:
    return [p for p in pairs if p.generated.label in VOWELS and len(p.recorded.semitones)]


def read_corpus(directory: Path) -> list[SentencePair]:
    """Return the paired sentences of every transcript in `directory` with two words or more."""
    with (directory / "transcripts.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    with warnings.catch_warnings(action="ignore", category=AvttsWarning):
        return [
            sentence
            for row in rows
            if len(row["text"].split()) > 1
            for sentence in iter_sentence_pairs(
                directory / row["file"], row["speaker"], row["text"]
            )
        ]


def measure_intonation(sentence: SentencePair, side: str) -> Iterator[tuple[str, float]]:
    """Yield (measure, semitones) for the vowels of `side`, which is `recorded` or `generated`."""
    vowels = select_voiced_vowels(sentence.phones)
    tracks = [getattr(pair, side).semitones for pair in vowels]
    values = np.array([np.median(track) for track in tracks])
    median = float(np.median(values))
    yield "median", median
    yield "range", np.ptp(np.percentile(values, [10, 90]))
    contour = np.interp(np.linspace(0, 1, 50), np.linspace(0, 1, len(values)), values - median)
    for index, part in enumerate(np.split(contour, CONTOUR_PART_COUNT), start=1):
        yield f"part {index}", float(np.median(part))
    yield "ending", float(np.median(tracks[-1][-3:])) - median
    for index, pair in enumerate(vowels[1:-2], start=1):
        if pair.is_accented and not any(p.is_before_pause for p in vowels[index - 1 : index + 2]):
            yield "accent", values[index] - values[index - 1]
            yield "after it", values[index + 1] - values[index]


def print_intonation(sentences: list[SentencePair]) -> None:
    measures: dict[tuple[SentenceKind, str], dict[str, list[float]]] = {}
    for sentence in sentences:
        for side, source in (("recorded", sentence.speaker), ("generated", "avtts")):
            row = measures.setdefault((sentence.kind, source), defaultdict(list))
            for name, value in measure_intonation(sentence, side):
                row[name].append(value)
    parts = [f"part {index + 1}" for index in range(CONTOUR_PART_COUNT)]
    columns = ["range", *parts, "ending", "accent", "after it"]
    print("Median F0 measures of vowels, in semitones. `register` is relative to the source's")
    print("statements; the parts and `ending` to the sentence; `accent` to the previous vowel.")
    for kind, keys in groupby(sorted(measures), lambda key: key[0]):
        print(f"\n{kind}\n{'':8}", *(f"{name:>8}" for name in ("count", "register", *columns)))
        for _, source in keys:
            row = measures[kind, source]
            statements = measures.get((SentenceKind.STATEMENT, source), {})
            register = np.median(row["median"]) - np.median(statements.get("median", math.nan))
            cells = (register, *(np.median(row[name] or math.nan) for name in columns))
            print(f"{source:8} {len(row['median']):8}", *(f"{cell:8.1f}" for cell in cells))


def classify_phone(pair: PhonePair) -> str:
    label = pair.generated.label
    manner = "geminate" if label.endswith(":") else MANNER_BY_PHONEME[label]
    if pair.is_before_pause:
        return f"final {manner if label in VOWELS else 'consonant'}"
    return f"accented {manner}" if pair.is_accented else manner


def print_durations(sentences: list[SentencePair]) -> None:
    durations_ms: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    total_ms: dict[str, float] = defaultdict(float)
    syllable_counts: dict[str, int] = defaultdict(int)
    for sentence in sentences:
        for side, source in (("recorded", sentence.speaker), ("generated", "avtts")):
            syllable_counts[source] += sentence.syllable_count
            for pair in sentence.phones:
                durations_ms[classify_phone(pair)][source].append(getattr(pair, side).duration_ms)
                total_ms[source] += getattr(pair, side).duration_ms
    sources = sorted(total_ms)
    print(f"\n{'Mean duration, ms':24}", *(f"{source:>8}" for source in sources))
    for name, row in sorted(durations_ms.items()):
        print(f"{name:24}", *(f"{np.mean(row[source] or math.nan):8.0f}" for source in sources))
    rates = (1000 * syllable_counts[source] / total_ms[source] for source in sources)
    print(f"{'Syllables per second':24}", *(f"{rate:8.1f}" for rate in rates))
    pairs = [pair for sentence in sentences for pair in sentence.phones]
    log_ms = np.log([(pair.recorded.duration_ms, pair.generated.duration_ms) for pair in pairs])
    correlation = np.corrcoef(log_ms[:, 0], log_ms[:, 1])[0, 1]
    print(f"Correlation of {len(pairs)} log durations: {correlation:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the prosody with recorded speech.")
    parser.add_argument("corpus", type=Path, help="a directory with transcripts.tsv")
    sentences = read_corpus(parser.parse_args().corpus)
    print_intonation(sentences)
    print_durations(sentences)


if __name__ == "__main__":
    main()
