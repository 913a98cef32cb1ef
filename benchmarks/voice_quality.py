"""Word error rate, predicted MOS and emotion recall of each voice, from undiacritized text.

    python benchmarks/voice_quality.py [--emotion-corpus DIRECTORY] [--voice NAME]...

It prints a table. Standard error gets the misrecognized words of each emotion.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from emotion_judge import EMOTIONS, EmotionClassifier, measure_voice
from voice_metrics import (
    SMALL_WHISPER_MODEL,
    WHISPER_MODEL,
    compute_word_errors,
    predict_dnsmos,
    predict_mos,
    resample_for_metrics,
    transcribe,
)
from voice_test_set import (
    AVTTS_VOICES,
    ESPEAK_VOICES,
    TEST_SENTENCES_PATH,
    read_sentences,
    synthesize_with_espeak,
    text_to_scores,
)

from avtts.core.score import Phone, Score
from avtts.dsp.types import Float32Array
from avtts.voices import load_voice
from avtts.voices.base import Voice
from avtts.voices.loudness import normalize_loudness

NEUTRAL_COLUMNS = ("WER", "WER, small", "Distill-MOS", "DNSMOS")
COLUMNS = ("Voice", *NEUTRAL_COLUMNS, f"WER in {', '.join(EMOTIONS[1:])}", "Recall, mean / lowest")


def evaluate_avtts_voice(
    name: str, sentences: Sequence[str], classifier: EmotionClassifier | None
) -> list[str]:
    voice = load_voice(name)
    neutral, *emotional = (
        [synthesize_text(voice, text, emotion) for text in sentences] for emotion in EMOTIONS
    )
    error_rates = [
        _measure_word_errors(f"{name}, {emotion}", sentences, waveforms)
        for emotion, waveforms in zip(EMOTIONS[1:], emotional, strict=True)
    ]
    recall = ""
    if classifier:
        recalls = classifier.evaluate(measure_voice(voice, sentences)).diagonal()[1:]
        recall = f"{recalls.mean():.0%} / {recalls.min():.0%}"
    return [name, *_evaluate_neutral(name, sentences, neutral), ", ".join(error_rates), recall]


def evaluate_espeak_voice(name: str, sentences: Sequence[str]) -> list[str]:
    waveforms = []
    for samples, sample_rate in (synthesize_with_espeak(name, text) for text in sentences):
        # Apply the loudness and noise floor of avtts's voices, since they affect predicted MOS.
        score = Score((Phone("a", len(samples) * 1000 // sample_rate),))
        waveforms.append(
            resample_for_metrics(normalize_loudness(samples, score, sample_rate), sample_rate)
        )
    return [name, *_evaluate_neutral(name, sentences, waveforms), "no emotions", "no emotions"]


def synthesize_text(voice: Voice, text: str, emotion: str = "neutral") -> Float32Array:
    """Return the samples of `text` at the metrics' sample rate."""
    parts = [voice.synthesise(score) for score in text_to_scores(text, voice, emotion)]
    return resample_for_metrics(np.concatenate(parts), voice.sample_rate)


def _evaluate_neutral(
    name: str, sentences: Sequence[str], waveforms: Sequence[Float32Array]
) -> list[str]:
    """Return the cells of `NEUTRAL_COLUMNS`."""
    return [
        *(
            _measure_word_errors(f"{name}, {model}", sentences, waveforms, model)
            for model in (WHISPER_MODEL, SMALL_WHISPER_MODEL)
        ),
        *(f"{predict(waveforms):.2f}" for predict in (predict_mos, predict_dnsmos)),
    ]


def _measure_word_errors(
    title: str,
    sentences: Sequence[str],
    waveforms: Sequence[Float32Array],
    model: str = WHISPER_MODEL,
) -> str:
    """Print the misrecognized words, and return the word error rate as a table cell."""
    error_rate, errors = compute_word_errors(" ".join(sentences), transcribe(waveforms, model))
    print(f"{title}: WER {error_rate:.1%}; {' | '.join(errors)}", file=sys.stderr, flush=True)
    return f"{error_rate:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", action="append", help="a name or a path; by default, all")
    parser.add_argument("--sentences", type=Path, default=TEST_SENTENCES_PATH)
    parser.add_argument("--emotion-corpus", type=Path, help="as for emotion_judge.py")
    parser.add_argument("--cache", type=Path, help="as for emotion_judge.py")
    options = parser.parse_args()
    sentences = read_sentences(options.sentences)
    classifier = (
        EmotionClassifier(options.emotion_corpus, options.cache) if options.emotion_corpus else None
    )

    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for name in options.voice or (*AVTTS_VOICES, *ESPEAK_VOICES):
        is_espeak = name in ESPEAK_VOICES
        row = (
            evaluate_espeak_voice(name, sentences)
            if is_espeak
            else evaluate_avtts_voice(name, sentences, classifier)
        )
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
