"""SubRip and WebVTT writers: one cue for each caption line of the user's text."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count

from avtts.captions.line_breaking import MAX_LINE_CHARACTERS, CaptionLine, utterance_to_lines
from avtts.errors import InputError
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.graphics.text_direction import embed_right_to_left
from avtts.pipeline.utterance import Utterance

WORD_JOINER = "\u2060"
#: In SubRip, a longer name gets a line of its own.
MAX_PREFIX_CHARACTERS = 16

#: Returns each caption line of an utterance, with the text of its cue.
type CueFormatter = Callable[[Utterance], Iterator[tuple[CaptionLine, str]]]


def open_srt_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter]:
    """Open a SubRip writer. The first cue of each turn starts with the speaker's name."""
    previous_speaker = ""

    def format_cues(utterance: Utterance) -> Iterator[tuple[CaptionLine, str]]:
        nonlocal previous_speaker
        speaker = _get_speaker_name(utterance)
        prefix = f"{speaker}: " if speaker not in ("", previous_speaker) else ""
        if len(prefix) > MAX_PREFIX_CHARACTERS:
            prefix = f"{speaker}:\n"
        max_characters = MAX_LINE_CHARACTERS - len(prefix.rpartition("\n")[2])
        for line in utterance_to_lines(utterance, max_characters=max_characters):
            rows = map(embed_right_to_left, (prefix + line.text).split("\n"))
            yield line, _escape_subrip("\n".join(rows))
            previous_speaker, prefix = speaker, ""

    return _open_writer(context, format_cues, header="", decimal_separator=",")


def open_vtt_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter]:
    """Open a WebVTT writer. Each cue of a named speaker is a voice span."""

    def format_cues(utterance: Utterance) -> Iterator[tuple[CaptionLine, str]]:
        speaker = html.escape(_get_speaker_name(utterance), quote=False)
        for line in utterance_to_lines(utterance):
            text = html.escape(embed_right_to_left(line.text), quote=False)
            yield line, f"<v {speaker}>{text}</v>" if speaker else text

    return _open_writer(context, format_cues, header="WEBVTT\n\n", decimal_separator=".")


def _get_speaker_name(utterance: Utterance) -> str:
    """Return the name on one line, since a line break could end the cue."""
    return " ".join(utterance.score.speaker.split())


@contextmanager
def _open_writer(
    context: ExportContext, format_cues: CueFormatter, *, header: str, decimal_separator: str
) -> Iterator[UtteranceWriter]:
    if not context.clip.text:
        raise InputError(
            "there are no words to put in {path}; give a text, "
            "or with a recording its transcript (--text or -f)",
            code="no_text_for_subtitles",
            path=context.output_path,
        )
    cue_numbers = count(1)
    with context.path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(header)

        def write_cues(utterance: Utterance) -> None:
            for line, text in format_cues(utterance):
                start = _format_timestamp(line.start, decimal_separator)
                end = _format_timestamp(line.end, decimal_separator)
                file.write(f"{next(cue_numbers)}\n{start} --> {end}\n{text}\n\n")

        yield write_cues


def _format_timestamp(seconds: float, decimal_separator: str) -> str:
    minutes, ms = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{ms // 1000:02}{decimal_separator}{ms % 1000:03}"


def _escape_subrip(text: str) -> str:
    """Insert a word joiner into anything that a player would take for markup or a timing line.

    SubRip has no escape sequences.
    """
    return re.sub(r"[<{\\&]|-(?=>)", rf"\g<0>{WORD_JOINER}", text)
