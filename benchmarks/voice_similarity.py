"""The similarity of each built-in voice to the performers whose speech trained it.

    python benchmarks/voice_similarity.py ANTURA

ANTURA is the corpus that docs/voice-training.md describes. A similarity is the cosine between two
Resemblyzer embeddings: of the test sentences, and of a performer's recorded sentences.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import soundfile
from voice_metrics import compute_speaker_embedding, resample_for_metrics
from voice_quality import synthesize_text
from voice_test_set import read_sentences

from avtts.voices import load_voice
from avtts.voices.registry import BUILTIN_VOICE_NAMES

#: Shorter recordings give unreliable embeddings.
MIN_WORD_COUNT = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    recordings = defaultdict(list)
    with (corpus / "transcripts.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["kind"] == "dialogs" and len(row["text"].split()) >= MIN_WORD_COUNT:
                samples, sample_rate = soundfile.read(corpus / row["file"])
                recordings[row["speaker"]].append(resample_for_metrics(samples, sample_rate))
    performers = {name: compute_speaker_embedding(x) for name, x in recordings.items()}

    print(f"| Voice | {' | '.join(performers)} |\n{'|---' * (1 + len(performers))}|")
    for name in BUILTIN_VOICE_NAMES:
        voice = load_voice(name)
        embedding = compute_speaker_embedding([synthesize_text(voice, x) for x in read_sentences()])
        cells = (f"{embedding @ performer:.2f}" for performer in performers.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
