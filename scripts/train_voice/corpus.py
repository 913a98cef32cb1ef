"""Reading a corpus: a directory of recordings with TextGrids or plain transcripts.

A recording and its labels have the same stem, and may be anywhere under the directory. An invalid
pair is skipped with a warning, since a large corpus always has a few.
"""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from praatio import textgrid
from praatio.utilities.errors import PraatioException
from scipy.signal import resample_poly

from avtts.core.phonemes import PAUSE
from avtts.core.sentence import Word
from avtts.dsp.types import Float32Array
from avtts.errors import AvttsWarning, InputError
from avtts.listen.frontend import SAMPLE_RATE
from avtts.storage.text_file import read_text
from avtts.text import read
from avtts.voices.builtin.linguistic_features import PhoneSegment, merge_geminates

from .alignment import align_recordings
from .labels import NOTATIONS, label_to_segment

_AUDIO_SUFFIXES = frozenset({".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff"})
#: In order of preference. A `.lab` file is the Montreal Forced Aligner's form of a transcript.
_LABEL_SUFFIXES = (".textgrid", ".txt", ".lab")
#: A recording is analyzed whole, which takes 10 MB of memory per second.
_MIN_SECONDS, _MAX_SECONDS = 0.2, 120.0
#: Aligners round the end time; a larger difference means that the TextGrid is of another recording.
_DURATION_TOLERANCE_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class Utterance:
    segments: list[PhoneSegment]
    audio_path: Path

    def read_samples(self, sample_rate: int) -> Float32Array:
        """Read the recording as mono samples at `sample_rate`."""
        return _read_samples(self.audio_path, sample_rate)


def read_corpus(directory: Path, notation: str) -> list[Utterance]:
    """Return the valid utterances under `directory`. `notation` is a key of `NOTATIONS`.

    The recordings that have a transcript and no TextGrid are aligned as those of one speaker.
    """
    utterances, failures = [], []
    transcripts: dict[Path, list[Word]] = {}
    for label_path, audio_paths in _iter_file_pairs(directory):
        try:
            seconds = _read_duration(audio_paths)
            if label_path.suffix.lower() == ".textgrid":
                segments = _read_segments(label_path, notation)
                _validate_labeled_duration(segments, seconds)
                utterances.append(Utterance(segments, audio_paths[0]))
            else:
                transcripts[audio_paths[0]] = text_to_words(read_text(label_path))
        except InputError as error:
            failures.append((label_path, error))
    aligned = align_transcripts(transcripts)
    utterances += aligned
    mismatch = InputError(
        "its transcript does not match the speech; write the words as they are spoken",
        code="voice_corpus_transcript_mismatch",
    )
    mismatched_paths = transcripts.keys() - {utterance.audio_path for utterance in aligned}
    failures += [(path, mismatch) for path in sorted(mismatched_paths)]
    if len(failures) > len(utterances):
        path, cause = failures[0]
        raise InputError(
            "most of the corpus cannot be used, such as {path}: {cause}",
            code="voice_corpus_invalid",
            path=path,
            cause=cause,
        )
    if not utterances:
        raise InputError(
            "{directory} contains no labeled recording; put a transcript (.txt) or a TextGrid "
            "of the same name beside each recording",
            code="voice_corpus_unlabeled",
            directory=directory,
        )
    for path, cause in failures:
        warnings.warn(
            AvttsWarning(
                "skipped {path}: {cause}", code="voice_corpus_file_skipped", path=path, cause=cause
            ),
            stacklevel=2,
        )
    return utterances


def text_to_words(text: str) -> list[Word]:
    return [word for sentence in read(text) for word in sentence.words]


def align_transcripts(transcripts: Mapping[Path, list[Word]]) -> list[Utterance]:
    """Align one speaker's recordings, the keys of `transcripts`, and omit those that fit badly."""
    if not transcripts:
        return []
    alignments = align_recordings(
        [(_read_samples(path, SAMPLE_RATE), words) for path, words in transcripts.items()]
    )
    pairs = zip(alignments, transcripts, strict=True)
    return [Utterance(segments, path) for segments, path in pairs if segments]


def _read_samples(path: Path, sample_rate: int) -> Float32Array:
    audio, recorded_rate = soundfile.read(path, always_2d=True)
    return np.asarray(resample_poly(audio.mean(axis=1), sample_rate, recorded_rate), np.float32)


def _iter_file_pairs(directory: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Yield each label file and the recordings with its stem, preferring those in its directory.

    A transcript is yielded only if it has a recording, and that recording has no other labels.
    """
    paths = sorted(path for path in directory.rglob("*") if not path.name.startswith("."))
    audio_paths_by_stem: dict[str, list[Path]] = {}
    for path in paths:
        if path.suffix.lower() in _AUDIO_SUFFIXES:
            audio_paths_by_stem.setdefault(path.stem, []).append(path)
    labeled_paths: set[Path] = set()
    for suffix in _LABEL_SUFFIXES:
        for path in (path for path in paths if path.suffix.lower() == suffix):
            candidates = audio_paths_by_stem.get(path.stem, [])
            matches = [audio for audio in candidates if audio.parent == path.parent] or candidates
            if suffix == ".textgrid" or not labeled_paths.issuperset(matches):
                labeled_paths.update(matches)
                yield path, matches


def _read_duration(audio_paths: list[Path]) -> float:
    """Return the seconds of the only recording in `audio_paths`."""
    if len(audio_paths) != 1:
        raise InputError(
            "{count} recordings have its name; keep exactly one",
            code="voice_corpus_recording_count",
            count=len(audio_paths),
        )
    try:
        seconds = soundfile.info(audio_paths[0]).duration
    except soundfile.LibsndfileError as error:
        raise InputError(
            "its recording cannot be read; save it again as WAV or FLAC",
            code="voice_corpus_recording_unreadable",
        ) from error
    if not _MIN_SECONDS <= seconds <= _MAX_SECONDS:
        raise InputError(
            "it lasts {seconds:.1f} s; cut recordings into whole sentences",
            code="voice_corpus_duration_out_of_range",
            seconds=seconds,
        )
    return float(seconds)


def _validate_labeled_duration(segments: list[PhoneSegment], seconds: float) -> None:
    labeled_seconds = sum(segment.duration_ms for segment in segments) / 1000
    if abs(labeled_seconds - seconds) > _DURATION_TOLERANCE_SECONDS:
        raise InputError(
            "it lasts {labeled_seconds:.1f} s and its audio {seconds:.1f} s; align it again",
            code="voice_corpus_duration_mismatch",
            labeled_seconds=labeled_seconds,
            seconds=seconds,
        )


def _read_segments(textgrid_path: Path, notation: str) -> list[PhoneSegment]:
    try:
        grid = textgrid.openTextgrid(str(textgrid_path), includeEmptyIntervals=False)
    except (PraatioException, ValueError, LookupError, AttributeError) as error:
        raise InputError(
            "it is not a TextGrid; save it again from Praat as text",
            code="voice_corpus_textgrid_invalid",
        ) from error
    tiers = [tier for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)]
    tier = next((tier for tier in tiers if "phon" in tier.name.lower()), None)
    if tier is None:
        raise InputError(
            'it has no interval tier named "phones"; rename that tier',
            code="voice_corpus_tier_missing",
        )

    segments, previous_end = [], 0.0
    for start, end, label in (*tier.entries, (tier.maxTimestamp, tier.maxTimestamp, PAUSE)):
        segment = label_to_segment(label, (end - start) * 1000, notation)
        if segment is None:
            raise InputError(
                "{label!r} is not a label of {notation}; correct it, or choose --labels from "
                "{choices}",
                code="voice_corpus_label_unknown",
                label=label,
                notation=notation,
                choices=", ".join(NOTATIONS),
            )
        segments += [PhoneSegment(PAUSE, (start - previous_end) * 1000), segment]
        previous_end = end
    return merge_geminates(segment for segment in segments if segment.duration_ms > 0.01)
