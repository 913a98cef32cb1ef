"""The pace of each emotion and style, in words per minute.

    python benchmarks/speaking_pace.py TEXT... [--rate RATE]

Each TEXT has one sentence per line, and is read as one paragraph. A word is a whitespace-separated
token. The duration is that of the Scores, so it is the same for every voice.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from avtts.core.emotions import Emotion, list_emotion_and_style_names
from avtts.core.sentence import Sentence
from avtts.prosody import compose
from avtts.text import read


def apply_emotion(sentence: Sentence, emotion: Emotion) -> Sentence:
    words = (replace(word, style=replace(word.style, emotion=emotion)) for word in sentence.words)
    return replace(sentence, words=tuple(words))


def print_pace(path: Path, rate: float) -> None:
    lines = filter(None, map(str.strip, path.read_text(encoding="utf-8-sig").splitlines()))
    text = " ".join(line if line.endswith((".", "!", "؟")) else f"{line}." for line in lines)
    sentences, word_count = list(read(text)), len(text.split())
    print(f"{path}: {word_count} words; words per minute overall, and within sentences")
    for name in list_emotion_and_style_names():
        emotion = Emotion.parse(name)
        scores = list(
            compose((apply_emotion(s, emotion) for s in sentences), base_pitch=120, rate=rate)
        )
        total_ms = sum(score.duration_ms for score in scores)
        sentence_ms = sum(phone.duration_ms for score in scores for phone in score.phones[1:-1])
        print(
            f"{name:>10}", *(f"{60_000 * word_count / ms:6.1f}" for ms in (total_ms, sentence_ms))
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the pace in words per minute.")
    parser.add_argument("texts", type=Path, nargs="+", help="Arabic text, one sentence per line")
    parser.add_argument("--rate", type=float, default=1.0)
    options = parser.parse_args()
    for path in options.texts:
        print_pace(path, options.rate)


if __name__ == "__main__":
    main()
