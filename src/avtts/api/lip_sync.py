"""`lipsync` and `lipsync_live`: the head driven by recorded or live speech."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import avtts.text
from avtts.api.clip import Clip
from avtts.core import defaults
from avtts.core.emotions import Emotion
from avtts.errors import InputError
from avtts.listen.analyzer import RecordingAnalyzer
from avtts.listen.inversion import METHODS, Inverter
from avtts.media.audio_reader import open_recording
from avtts.pipeline.recorded_speech import RecordedSpeech
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.timeline_builder import build_timeline
from avtts.project.options import ClipOptions, parse_emotion_option
from avtts.runtime.blas import limit_blas_threads
from avtts.runtime.type_checks import argument_to_path, check_type


@dataclass(frozen=True)
class RecordedClip(Clip):
    """A recording with its original audio, and the animation that its analysis gives."""

    origin = "lipsync"

    analyzer: RecordingAnalyzer

    @cached_property
    def duration(self) -> float:
        return self.analyzer.duration_ms / 1000

    @property
    def sample_rate(self) -> int:
        return self.analyzer.recording.sample_rate

    @property
    def channel_count(self) -> int:
        return self.analyzer.recording.playback_channel_count


def lipsync(
    recording: str | os.PathLike[str],
    /,
    text: str | os.PathLike[str] | None = None,
    *,
    emotion: str | Emotion = defaults.EMOTION,
    method: str = METHODS[0],
    model: str | os.PathLike[str] | None = None,
    head: str | Path = defaults.HEAD,
    seed: int = defaults.SEED,
    size: tuple[int, int] = defaults.SIZE,
    fps: float = defaults.FPS,
    view: str = defaults.VIEW,
    background: str | Path | None = None,
    quality: str = defaults.QUALITY,
    captions: bool = False,
    encoding: str | None = None,
) -> RecordedClip:
    """Return a clip in which the head is lip-synced to a recording, with its original audio.

    Args:
        recording: An audio or video file.
        text: The Arabic transcript, or the `Path` of a file that holds it. It gives
            exact visemes, the times of the words, and captions.
        emotion: As for `speak`, or `auto` for the face to follow the voice.
        method: The articulatory inversion method: `network` or `hmm`.
        model: The path of an inversion model that you trained.

    The other arguments are as for `speak`.

    Raises:
        InputError: The file has no usable audio, or the text or an option is invalid. A text
            that does not match the audio raises this when the clip is used.
    """
    check_type("text", text, str, os.PathLike, None)
    check_type("encoding", encoding, str, None)
    recording_path = argument_to_path("recording", recording)
    options = ClipOptions().override(
        head=head,
        seed=seed,
        size=size,
        fps=fps,
        view=view,
        background=background,
        quality=quality,
        captions=captions,
    )
    render_config, fixed_emotion = RenderConfig.from_options(options), parse_emotion_option(emotion)
    transcript = ""
    if text is not None:
        from avtts.inputs import create_input_source

        transcript = create_input_source(text, encoding=encoding).text
        next(avtts.text.read(transcript))  # a text with nothing to say raises here, not later
    elif render_config.captions:
        raise InputError(
            "captions need the words; give the transcript with --text or -f",
            code="captions_need_transcript",
        )
    model_path = _parse_model_path(model)
    Inverter(method, model=model_path)  # an invalid method or model raises here too
    audio = open_recording(recording_path)
    names = (
        audio.path,
        None if isinstance(text, str) else text,
        model_path,
        options.head,
        options.background,
    )
    input_paths = tuple(Path(name) for name in names if name)
    analyzer = RecordingAnalyzer(audio, transcript, fixed_emotion, method, model_path)
    timeline = build_timeline(render_config, RecordedSpeech(analyzer))
    return RecordedClip(render_config, timeline, input_paths, analyzer)


@limit_blas_threads()
def lipsync_live(
    *,
    emotion: str | Emotion = defaults.EMOTION,
    method: str = METHODS[0],
    model: str | os.PathLike[str] | None = None,
    head: str | Path = defaults.HEAD,
    size: tuple[int, int] = defaults.SIZE,
    view: str = defaults.VIEW,
    background: str | Path | None = None,
    quality: str = defaults.QUALITY,
) -> None:
    """Lip-sync to the microphone in a window, until it is closed. Nothing is recorded.

    Raises:
        InputError: An option is invalid. The options are those of `lipsync`.
        UnavailableError: There is no microphone, or no display.
    """
    from avtts.playback import LiveAnimator, show_live_animator

    options = ClipOptions().override(
        head=head, size=size, view=view, background=background, quality=quality
    )
    inverter = Inverter(method, live=True, model=_parse_model_path(model))
    show_live_animator(
        LiveAnimator(inverter, parse_emotion_option(emotion)), RenderConfig.from_options(options)
    )


def _parse_model_path(model: str | os.PathLike[str] | None) -> Path | None:
    return argument_to_path("model", model) if model else None
