"""Train the model of the bundled voices, and export those of `bundled_voices.yaml` from it.

    python -m scripts.train_voice.bundled train ANTURA SYNTHETIC CHECKPOINT.npz
    python -m scripts.train_voice.bundled export CHECKPOINT.npz VOICE.npz

docs/voice-training.md describes the corpora.
"""

import argparse
import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from avtts.storage.text_file import read_text
from avtts.voices.builtin.acoustic_features import MODEL_SAMPLE_RATE
from avtts.voices.builtin.model import Speaker, VoiceHeader
from avtts.voices.builtin.voice_file import VoiceFile

from .corpus import align_transcripts, read_corpus, text_to_words
from .dataset import SpeakerCorpus, build_dataset

#: The formant ratio of each performer.
_PERFORMERS = {"female": 1.16, "male1": 1.0, "male2": 1.0}
#: The rows of the speaker embeddings. Isolated words were recorded separately, in a slower style.
_SPEAKERS = ("female", "female words", "male1", "male2", "male2 words", "synthetic")

#: The synthetic corpus only supplies rare contexts, and all of it would double the training time.
_SYNTHETIC_SUBSET = slice(3, None, 4)
_EPOCHS, _POSTFILTER_STEP_COUNT = 14, 6500
_RECIPES_PATH = Path(__file__).with_name("bundled_voices.yaml")
_CREDIT = (
    "avtts's built-in voices, CC BY-SA 4.0. Trained on the Arabic speech of Antura and the Letters "
    "(TH Köln / Cologne Game Lab, Video Games Without Borders and Wixel Studios, CC BY 4.0), whose "
    "authors and performers do not endorse them, and on the output of Harald Berthelsen's MaryTTS "
    "voice ar-nah-hsmm (from Nawar Halabi's Arabic Speech Corpus, CC BY-SA 4.0)."
)


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mix: dict[str, float]  #: the weight of each of `_SPEAKERS`
    base_pitch: float
    formant_ratio: float
    fourth_formant_hz: float


def read_speakers(antura: Path, synthetic: Path) -> list[SpeakerCorpus]:
    """Align the recordings that `antura`/transcripts.tsv lists, and return each of `_SPEAKERS`."""
    rows = csv.DictReader(read_text(antura / "transcripts.tsv").splitlines(), delimiter="\t")
    rows_by_path = {antura / row["file"]: row for row in rows}
    speakers = {"synthetic": SpeakerCorpus(read_corpus(synthetic, "avtts")[_SYNTHETIC_SUBSET])}
    for performer, formant_ratio in _PERFORMERS.items():
        transcripts = {
            path: text_to_words(row["text"])
            for path, row in rows_by_path.items()
            if row["speaker"] == performer
        }
        utterances = align_transcripts(transcripts)
        print(f"{performer}: kept {len(utterances)} of {len(transcripts)} recordings")
        words = [u for u in utterances if rows_by_path[u.audio_path]["kind"] == "words"]
        sentences = [utterance for utterance in utterances if utterance not in words]
        speakers[performer] = SpeakerCorpus(sentences, formant_ratio)
        speakers[f"{performer} words"] = SpeakerCorpus(words, formant_ratio)
    return [speakers[name] for name in _SPEAKERS]


def export_voices(checkpoint: Mapping[str, np.ndarray], recipes: Mapping[str, Recipe]) -> VoiceFile:
    """Return the voices of `recipes`. The performers' own embeddings are not included."""
    weights = dict(checkpoint)
    embeddings = dict(zip(_SPEAKERS, weights.pop("embeddings").astype(float), strict=True))
    speakers = {}
    for name, recipe in recipes.items():
        embedding = np.dot(list(recipe.mix.values()), [embeddings[key] for key in recipe.mix])
        speakers[name] = Speaker(
            tuple(embedding.round(4).tolist()),
            recipe.base_pitch,
            recipe.formant_ratio,
            recipe.fourth_formant_hz,
        )
    return VoiceFile(VoiceHeader(MODEL_SAMPLE_RATE, _CREDIT, speakers), weights)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m scripts.train_voice.bundled", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for command, names in (("train", ("antura", "synthetic")), ("export", ("checkpoint",))):
        subparser = commands.add_parser(command)
        for name in (*names, "output"):
            subparser.add_argument(name, type=Path)
    options = parser.parse_args(arguments)
    if options.command == "train":
        from .fitting.multi_speaker import train_networks  # PyTorch takes seconds to load

        arrays = build_dataset(read_speakers(options.antura, options.synthetic))
        weights = train_networks(
            arrays, epochs=_EPOCHS, postfilter_step_count=_POSTFILTER_STEP_COUNT
        )
        np.savez(options.output, allow_pickle=False, **weights)
    else:
        recipes = msgspec.yaml.decode(_RECIPES_PATH.read_bytes(), type=dict[str, Recipe])
        with np.load(options.checkpoint) as checkpoint:
            export_voices(checkpoint, recipes).save(options.output)


if __name__ == "__main__":
    main()
