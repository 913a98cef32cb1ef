"""Forced alignment of one speaker's recordings with their transcripts.

The phone classifier of `avtts.listen` gives the first alignment. Later passes add a Gaussian model
of each third of each phone, estimated from the speaker's own frames. The vowels of a transcript are
mostly predicted, so every short vowel and every word ending is chosen by the audio.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from tqdm import trange

from avtts.core.phonemes import PAUSE, VOWELS, get_base_phoneme, is_emphatic, is_long
from avtts.core.sentence import Break, Word
from avtts.dsp.spectral import log_mel_to_mfcc
from avtts.dsp.types import Float32Array, IntArray
from avtts.listen.alignment.pronunciation_variants import Alternatives, word_to_variants
from avtts.listen.alignment.viterbi import MIN_PHONE_FRAMES, PhoneGraph, find_best_path
from avtts.listen.frontend import HOP_MS, samples_to_log_mel
from avtts.listen.inversion import Articulation, invert_stream
from avtts.listen.phone_set import PHONES, SILENCE_INDEX, phoneme_to_index
from avtts.voices.builtin.linguistic_features import PhoneSegment, merge_geminates

_STATES_PER_PHONE = 3
_PASS_COUNT = 4
#: The phones that have Gaussians. An emphatic vowel's formants are unlike the plain one's.
_MODELED_PHONES = (*PHONES, "a.", "i.", "u.")
#: The acoustic evidence, in nats, that each deviation from the transcript needs.
_VOWEL_SUBSTITUTION_COST, _VOWEL_DELETION_COST, _VOWEL_INSERTION_COST = 16.0, 13.0, 25.0
_HESITATION_COST, _TANWIN_COST = 8.0, 5.0
#: These scale the costs of `word_to_variants`. Speakers omit and change endings freely, but the
#: decay of a word before a pause is easily mistaken for an ending.
_CONTEXT_ENDING_SCALE, _PAUSAL_ENDING_SCALE = 0.8, 2.2
#: The weights of the two models' log probabilities. Adjacent frames are far from independent.
_GAUSSIAN_WEIGHT, _CLASSIFIER_WEIGHT = 0.3, 0.4
#: The cap on each model's cost in one frame, in nats.
_MAX_FRAME_COST = 8.0
#: The weight of the pooled covariance in that of a state, as a number of frames.
_COVARIANCE_PRIOR_FRAMES = 150
#: The limit on a recording's mean cost per speech frame, as a multiple of the speaker's median.
_MAX_COST_RATIO = 2.2
#: The lower bound of that limit, in nats, for a corpus in which every recording fits well.
_MIN_COST_LIMIT = 1.4


@dataclass(frozen=True, slots=True)
class _Transcript:
    graph: PhoneGraph  #: one node per state; `phone_indices` are state indices
    segments: list[PhoneSegment]  #: the phone of each `_STATES_PER_PHONE` consecutive nodes
    end_nodes: IntArray


def align_recordings(
    recordings: Sequence[tuple[Float32Array, Sequence[Word]]],
) -> list[list[PhoneSegment] | None]:
    """Return the segments of each recording, or None where its words do not fit its audio.

    `recordings` are pairs of samples at `avtts.listen.frontend.SAMPLE_RATE` and their words.
    """
    transcripts = [_build_transcript(words) for _, words in recordings]
    features = [_extract_features(samples) for samples, _ in recordings]
    classifier_scores = [_classify_frames(samples) for samples, _ in recordings]
    scores = classifier_scores
    for pass_index in trange(_PASS_COUNT, desc="aligning", unit="pass"):
        paths = list(map(_decode_nodes, scores, transcripts, strict=True))
        states = [t.graph.phone_indices[path] for t, path in zip(transcripts, paths, strict=True)]
        if pass_index == 0:
            states = list(map(_divide_phones_evenly, states))
        if pass_index < _PASS_COUNT - 1:
            gaussian_scores = _score_with_gaussians(features, states)
            scores = [
                gaussian + _CLASSIFIER_WEIGHT * classifier
                for gaussian, classifier in zip(gaussian_scores, classifier_scores, strict=True)
            ]

    costs = list(map(_measure_cost, scores, states, strict=True))
    max_cost = max(_MAX_COST_RATIO * float(np.median(costs)), _MIN_COST_LIMIT)
    return [
        _path_to_segments(path, transcript)
        if cost <= max_cost and path[-1] in transcript.end_nodes
        else None
        for path, transcript, cost in zip(paths, transcripts, costs, strict=True)
    ]


def _iter_slots(word: Word) -> Iterator[tuple[Alternatives, bool]]:
    """Yield the alternatives at each position of `word`, and whether it is the stressed vowel."""
    variants = word_to_variants(word)
    stresses = iter(syllable.is_stressed for syllable in word.syllables)
    yield variants.prefixes, False
    stem, endings = variants.stem, variants.endings
    if stem[-1] in {"aa", "aa."} and len(endings) == 1 and word.vowelled.rstrip("ً").endswith("ا"):
        # A final alif may carry tanwin, which speakers often pronounce even before a pause.
        stem, endings = stem[:-1], {stem[-1:]: 0.0, (stem[-1][1:], "n"): _TANWIN_COST}
    runs = [tuple(run) for _, run in groupby(stem)]
    for previous_run, run, next_run in zip([(), *runs], runs, [*runs[1:], ()], strict=False):
        phoneme = run[0]
        alternatives: Alternatives = {}
        # A glide's transition resembles i or u, so the adjacent vowel is not chosen by the audio.
        is_near_glide = "w" in previous_run or not {"w", "j"}.isdisjoint(next_run)
        if phoneme in VOWELS and not is_long(phoneme) and not is_near_glide:
            suffix = "." * is_emphatic(phoneme)
            alternatives = {(vowel + suffix,): _VOWEL_SUBSTITUTION_COST for vowel in "aiu"}
            alternatives[()] = _VOWEL_DELETION_COST
        yield alternatives | {run: 0.0}, phoneme in VOWELS and next(stresses, False)
        if next_run and VOWELS.isdisjoint(run + next_run):
            yield {(): 0.0} | {(vowel,): _VOWEL_INSERTION_COST for vowel in "aiu"}, False
    is_pausal = word.break_after > Break.NONE
    scale = _PAUSAL_ENDING_SCALE if is_pausal else _CONTEXT_ENDING_SCALE
    yield {ending: scale * cost for ending, cost in endings.items()}, False
    yield {(): 0.0, (PAUSE,): 0.0 if is_pausal else _HESITATION_COST}, False


def _build_transcript(words: Sequence[Word]) -> _Transcript:
    segments: list[PhoneSegment] = []
    node_arcs: list[dict[int, float]] = []

    def add_phone(segment: PhoneSegment, arcs: dict[int, float]) -> dict[int, float]:
        segments.append(segment)
        for _ in range(_STATES_PER_PHONE):
            node_arcs.append(arcs)
            arcs = {len(node_arcs) - 1: 0.0}
        return arcs

    # A recording may start with speech, so the first pause can be left from its first state.
    arcs = add_phone(PhoneSegment(PAUSE, 0), {}) | {0: 0.0}
    for alternatives, is_stressed in (slot for word in words for slot in _iter_slots(word)):
        exit_arcs: dict[int, float] = {}
        for phonemes, cost in alternatives.items():
            branch_arcs = {node: arc_cost + cost for node, arc_cost in arcs.items()}
            for phoneme, run in groupby(phonemes):
                segment = PhoneSegment(phoneme, 0, len(list(run)) > 1, is_stressed)
                branch_arcs = add_phone(segment, branch_arcs)
            exit_arcs |= branch_arcs
        arcs = exit_arcs

    shape = (len(node_arcs), max(map(len, node_arcs)))
    predecessors, costs = np.zeros(shape, np.intp), np.full(shape, np.inf, np.float32)
    for node, incoming in enumerate(node_arcs):
        predecessors[node, : len(incoming)] = list(incoming)
        costs[node, : len(incoming)] = list(incoming.values())
    phone_indices = np.array([_find_phone_index(segment.phoneme) for segment in segments])
    states = _STATES_PER_PHONE * phone_indices[:, None] + np.arange(_STATES_PER_PHONE)
    return _Transcript(
        PhoneGraph(states.ravel(), predecessors, costs), segments, np.array(list(arcs))
    )


def _find_phone_index(phoneme: str) -> int:
    """Return the index in `_MODELED_PHONES` of the class of `phoneme`."""
    name = get_base_phoneme(phoneme) + "." * (phoneme in VOWELS and is_emphatic(phoneme))
    return _MODELED_PHONES.index(name if name in _MODELED_PHONES else get_base_phoneme(phoneme))


def _extract_features(samples: Float32Array) -> Float32Array:
    """Return level-normalized MFCCs with their first and second differences."""
    log_mel = samples_to_log_mel(samples)
    cepstra = log_mel_to_mfcc((log_mel - log_mel.max()).clip(min=-75))
    deltas = np.gradient(cepstra, axis=0)
    return np.hstack([cepstra, deltas, np.gradient(deltas, axis=0)])


def _classify_frames(samples: Float32Array) -> Float32Array:
    """Return the phone classifier's score of each state in each frame; a frame's best is 0."""
    log_probs = Articulation.concatenate(invert_stream([samples])).phone_log_probs
    scores = (log_probs - log_probs.max(axis=1, keepdims=True)).clip(min=-_MAX_FRAME_COST)
    return scores[:, np.repeat(list(map(phoneme_to_index, _MODELED_PHONES)), _STATES_PER_PHONE)]


def _decode_nodes(scores: Float32Array, transcript: _Transcript) -> IntArray:
    # Each frame is repeated, so that the decoder's minimum node duration is one frame.
    repeated = np.repeat(scores / MIN_PHONE_FRAMES, MIN_PHONE_FRAMES, axis=0)
    path = find_best_path(repeated, transcript.graph, 0, transcript.end_nodes)
    return path[MIN_PHONE_FRAMES // 2 :: MIN_PHONE_FRAMES]


def _divide_phones_evenly(states: IntArray) -> IntArray:
    """Give the states of each phone equal durations, since the classifier scores them alike."""
    runs = [(phone, len(list(run))) for phone, run in groupby(states // _STATES_PER_PHONE)]
    return np.concatenate(
        [_STATES_PER_PHONE * phone + np.arange(n) * _STATES_PER_PHONE // n for phone, n in runs]
    )


def _score_with_gaussians(
    features: Sequence[Float32Array], states: Sequence[IntArray]
) -> list[Float32Array]:
    """Fit a Gaussian to the frames of each state, and return the scores of every frame."""
    frames, labels = np.vstack(features), np.concatenate(states)
    groups = {state: frames[labels == state] for state in np.unique(labels)}
    scatters = {state: len(x) * np.cov(x.T, bias=True) for state, x in groups.items()}
    pooled = sum(scatters.values()) / len(frames) + 0.01 * np.eye(frames.shape[1])
    scores = np.full((len(frames), len(_MODELED_PHONES) * _STATES_PER_PHONE), -np.inf, np.float32)
    for state, group in groups.items():
        scatter = scatters[state] + _COVARIANCE_PRIOR_FRAMES * pooled
        factor = np.linalg.cholesky(scatter / (len(group) + _COVARIANCE_PRIOR_FRAMES))
        whitened = (frames - group.mean(axis=0)) @ np.linalg.inv(factor).T.astype(np.float32)
        scores[:, state] = -0.5 * np.square(whitened).sum(axis=1) - np.log(factor.diagonal()).sum()
    scores = _GAUSSIAN_WEIGHT * (scores - scores.max(axis=1, keepdims=True))
    return np.split(scores.clip(min=-_MAX_FRAME_COST), np.cumsum(list(map(len, features)))[:-1])


def _measure_cost(scores: Float32Array, states: IntArray) -> float:
    """Return the mean deficit of the aligned phones to the best ones, in nats per speech frame."""
    phone_scores = scores.reshape(len(scores), len(_MODELED_PHONES), -1).max(axis=2)
    phones = states // _STATES_PER_PHONE
    deficits = phone_scores.max(axis=1) - phone_scores[np.arange(len(phones)), phones]
    return float(deficits.sum() / max(np.count_nonzero(phones != SILENCE_INDEX), 1))


def _path_to_segments(path: IntArray, transcript: _Transcript) -> list[PhoneSegment]:
    segments = [
        replace(transcript.segments[index], duration_ms=HOP_MS * len(list(run)))
        for index, run in groupby(path // _STATES_PER_PHONE)
    ]
    # A frame is centered on its time, so every boundary is half a hop earlier.
    segments[0] = replace(segments[0], duration_ms=segments[0].duration_ms - HOP_MS / 2)
    return merge_geminates(segments)
