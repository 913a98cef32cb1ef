"""The JSON timeline: the times of scenes, words and phonemes, and a recording's tracks."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO

import msgspec
from msgspec.json import encode

from avtts.export.base import ExportContext, UtteranceWriter
from avtts.face.visemes import phonemes_to_visemes
from avtts.pipeline.utterance import TRACK_FPS, Utterance

#: A new key does not change the version, since readers ignore keys that they do not know.
FORMAT_VERSION = 1
TRACK_DECIMALS = 2  #: of values in millimeters


# The field names of these three are keys of the file format.
class SceneEntry(msgspec.Struct):
    start: float
    end: float
    layout: str | None
    chapter: str


class WordEntry(msgspec.Struct, omit_defaults=True):
    text: str
    start: float
    end: float
    emotion: str
    speaker: str = ""


class PhonemeEntry(msgspec.Struct):
    phoneme: str
    viseme: int
    start: float
    end: float


def get_word_entries(utterance: Utterance) -> list[WordEntry]:
    return [
        WordEntry(
            timed_word.word.text,
            timed_word.start,
            timed_word.end,
            timed_word.word.style.emotion.name,
            utterance.score.speaker,
        )
        for timed_word in utterance.words
    ]


def get_phoneme_entries(utterance: Utterance) -> list[PhonemeEntry]:
    phonemes, times = [phone.phoneme for phone in utterance.score.phones], utterance.times
    return list(
        map(PhonemeEntry, phonemes, phonemes_to_visemes(phonemes), times, times[1:], strict=False)
    )


class _SpooledList:
    """A JSON list that grows on disk, since the tracks of an hour are five million numbers."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def extend(self, items: Iterable[object], *, prefix: bytes = b"") -> None:
        for item in items:
            self._file.write(b"," * bool(self._file.tell()) + prefix + encode(item))

    def copy_to(self, target: IO[bytes], key: str, *, indent: int) -> None:
        target.write(b",\n" + b" " * indent + encode(key) + b": [")
        self._file.seek(0)
        shutil.copyfileobj(self._file, target)
        target.write(b"]")


@contextmanager
def open_json_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    with ExitStack() as exit_stack:

        def create_list() -> _SpooledList:
            return _SpooledList(exit_stack.enter_context(TemporaryFile(dir=context.path.parent)))

        words, phonemes, duration = create_list(), create_list(), 0.0
        scenes: dict[int, SceneEntry] = {}
        tracks = defaultdict[str, _SpooledList](create_list)

        def write(utterance: Utterance) -> None:
            nonlocal duration
            words.extend(get_word_entries(utterance), prefix=b"\n    ")
            phonemes.extend(get_phoneme_entries(utterance), prefix=b"\n    ")
            for name, track in utterance.tracks.items():
                if numbers := encode((track.round(TRACK_DECIMALS) + 0.0).tolist())[1:-1]:
                    tracks[name].extend([msgspec.Raw(numbers)])
            duration, shot = utterance.end, utterance.shot
            scenes[shot.scene_index] = SceneEntry(
                shot.scene_start, duration, shot.scene.layout, shot.scene.chapter
            )

        yield write
        file = exit_stack.enter_context(context.path.open("wb"))
        file.write(b'{\n  "version": %d,\n  "duration": %b' % (FORMAT_VERSION, encode(duration)))
        scene_list = create_list()
        scene_list.extend(scenes.values(), prefix=b"\n    ")
        scene_list.copy_to(file, "scenes", indent=2)
        words.copy_to(file, "words", indent=2)
        phonemes.copy_to(file, "phonemes", indent=2)
        if tracks:
            file.write(b',\n  "tracks": {\n    "fps": %d' % TRACK_FPS)
            for name, track in tracks.items():
                track.copy_to(file, name, indent=4)
            file.write(b"\n  }")
        file.write(b"\n}\n")
