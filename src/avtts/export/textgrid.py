"""Praat's TextGrid, with tiers of words, phonemes, visemes and any named speakers."""

from collections.abc import Iterator
from contextlib import contextmanager

from praatio.textgrid import IntervalTier, Textgrid

from avtts.core.phonemes import PAUSE
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.timeline_json import (
    PhonemeEntry,
    WordEntry,
    get_phoneme_entries,
    get_word_entries,
)
from avtts.pipeline.utterance import Utterance


@contextmanager
def open_textgrid_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    words: list[WordEntry] = []
    phonemes: list[PhonemeEntry] = []
    turns: list[tuple[float, float, str]] = []

    def write(utterance: Utterance) -> None:
        words.extend(get_word_entries(utterance))
        phonemes.extend(entries := get_phoneme_entries(utterance))
        speech = [entry for entry in entries if entry.phoneme != PAUSE]
        if speech and (speaker := utterance.score.speaker):
            start = turns.pop()[0] if turns and turns[-1][2] == speaker else speech[0].start
            turns.append((start, speech[-1].end, speaker))

    yield write
    tiers = {
        "words": [(word.start, word.end, word.text) for word in words],
        "phonemes": [(entry.start, entry.end, entry.phoneme) for entry in phonemes],
        "visemes": [(entry.start, entry.end, str(entry.viseme)) for entry in phonemes],
    }
    if turns:
        tiers["speakers"] = turns
    grid = Textgrid()
    for name, intervals in tiers.items():
        grid.addTier(IntervalTier(name, intervals, 0, phonemes[-1].end))
    grid.save(str(context.path), "long_textgrid", includeBlankSpaces=True)
