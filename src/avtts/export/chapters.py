"""The chapters of a video or audio file, from the scenes of its utterances."""

from fractions import Fraction
from typing import TYPE_CHECKING

from avtts.pipeline.utterance import Utterance

if TYPE_CHECKING:
    from av.container import Chapter

#: By the project's direction, the title of a chapter for the scenes before the first named one.
OPENING_TITLES = {"rtl": "المقدمة", "ltr": "Introduction"}


class ChapterList:
    """A chapter starts at each scene that names one other than the current chapter."""

    def __init__(self, direction: str) -> None:
        self._opening_title = OPENING_TITLES[direction]
        self._starts: list[tuple[int, str]] = []  # each time in milliseconds, with its title
        self._end_ms = 0

    def add_utterance(self, utterance: Utterance) -> None:
        title, start_ms = " ".join(utterance.shot.scene.chapter.split()), self._end_ms
        if title and not self._starts and start_ms:
            self._starts.append((0, self._opening_title))
        if title and not (self._starts and self._starts[-1][1] == title):
            self._starts.append((start_ms, title))
        self._end_ms = utterance.timed_score.end_ms

    def get_chapters(self) -> list[Chapter]:
        """Return chapters that cover the clip, or none if no scene names one."""
        ends_ms = [*(start_ms for start_ms, _ in self._starts[1:]), self._end_ms]
        return [
            {
                "id": index + 1,
                "start": start_ms,
                "end": ends_ms[index],
                "time_base": Fraction(1, 1000),
                "metadata": {"title": title},
            }
            for index, (start_ms, title) in enumerate(self._starts)
        ]
