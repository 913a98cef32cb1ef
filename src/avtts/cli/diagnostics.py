"""The checks of `avtts doctor`. Each runs one component and returns a description or raises."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import avtts
from avtts.core.score import Phone, Score
from avtts.errors import AvttsError, UnavailableError
from avtts.runtime.optional_dependencies import require_extra
from avtts.runtime.paths import get_data_directory
from avtts.voices.registry import VOICE_NAMES, load_voice

SAMPLE_TEXT = "مرحبا"
_EMPTY_PRESENTATION = (
    '<?xml version="1.0"?>'
    '<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'office:mimetype="application/vnd.oasis.opendocument.presentation">'
    "<office:body><office:presentation/></office:body></office:document>"
)


@dataclass(frozen=True)
class CheckResult:
    component: str
    has_passed: bool
    detail: str  #: a description of the component, or the cause of the failure and its fix
    is_required: bool  #: whether rendering a video with the default options needs the component


def run_diagnostics() -> Iterator[CheckResult]:
    """Run every check and yield its result. A failure does not stop the later checks."""
    checks: list[tuple[str, bool, Callable[[], str]]] = [
        ("text", True, _check_text_frontend),
        ("emotions", True, _check_emotions),
        ("OpenGL", True, _check_opengl),
        ("encoders", True, _check_encoders),
        ("sound", False, _check_audio_output),
        ("microphone", False, _check_audio_input),
        *(
            (f"voice {name}", name == "builtin", partial(_check_voice, name))
            for name in VOICE_NAMES
        ),
        ("LibreOffice", False, _check_libreoffice),
        ("lip to speech", False, _check_lip_to_speech),
    ]
    for component, is_required, run_check in checks:
        try:
            yield CheckResult(component, True, run_check(), is_required)
        except AvttsError as error:
            yield CheckResult(component, False, str(error), is_required)
        except Exception as error:  # a broken library must not stop the other checks
            yield CheckResult(component, False, f"{error}; install avtts again", is_required)


def _check_text_frontend() -> str:
    return f"{avtts.diacritize(SAMPLE_TEXT)}; your data is in {get_data_directory()}"


def _check_emotions() -> str:
    for name in avtts.emotion_names():
        next(iter(avtts.speak(SAMPLE_TEXT, emotion=name))).animation(25)
    return ", ".join(avtts.emotion_names())


def _check_opengl() -> str:
    from avtts.face.head import load_head
    from avtts.render import Offscreen, Picture

    with Offscreen(load_head(), Picture((64, 64))) as renderer:
        from OpenGL import GL

        renderer.rgba({})
        return ", ".join(GL.glGetString(name).decode() for name in (GL.GL_RENDERER, GL.GL_VERSION))


def _check_encoders() -> str:
    import av
    import numpy as np

    from avtts.export.compressed_audio import MP3
    from avtts.export.video import MP4, TRANSPARENT_MOV, WEBM, open_video

    names = [config.video_codec for config in (MP4, WEBM, TRANSPARENT_MOV)]
    names += [codec.name for codec in (MP4.audio_codec, WEBM.audio_codec, MP3)]
    if missing := set(names) - av.codecs_available:
        raise UnavailableError(
            "this PyAV lacks {encoders}; run `pip install --force-reinstall --only-binary av av`",
            code="missing_encoders",
            encoders=", ".join(sorted(missing)),
        )
    with tempfile.TemporaryDirectory() as directory:
        for config in (MP4, WEBM):
            with open_video(Path(directory, "test"), config, (64, 64), 25) as file:
                file.write_frame(0, np.zeros((96, 64), np.uint8))
    return ", ".join(names)


def _check_audio_output() -> str:
    from avtts.playback import check_audio_output

    check_audio_output()
    import sounddevice

    return str(sounddevice.query_devices(kind="output")["name"])


def _check_audio_input() -> str:
    from avtts.playback import Microphone

    Microphone().close()
    import sounddevice

    return str(sounddevice.query_devices(kind="input")["name"])


def _check_voice(name: str) -> str:
    if name == "piper":
        _require_downloaded_piper_voice()
    voice = load_voice(name)
    voice.synthesise(Score((Phone("_", 100), Phone("a", 100), Phone("_", 100))))
    return f"{voice.sample_rate} Hz"


def _require_downloaded_piper_voice() -> None:
    """Raise unless the voice is on disk, since loading it would start a download."""
    require_extra("piper")
    from avtts.voices.piper.download import list_missing_files

    if list_missing_files():
        raise UnavailableError(
            "not downloaded; `avtts render TEXT --voice piper -o a.wav` gets it",
            code="piper_voice_not_downloaded",
        )


def _check_libreoffice() -> str:
    """Convert a slide, since LibreOffice may be installed without Impress."""
    from avtts.media.libreoffice import convert_to_pdf, find_libreoffice

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        (path := Path(directory, "test.fodp")).write_text(_EMPTY_PRESENTATION, "utf-8")
        convert_to_pdf(path, Path(directory), suffix=path.suffix)
    return f"{find_libreoffice()}, for the slides of .pptx files"


def _check_lip_to_speech() -> str:
    from importlib import import_module

    from avtts.runtime.optional_dependencies import EXTRA_MODULES, require_extra

    require_extra("lipread")
    modules = {name: import_module(name) for name in EXTRA_MODULES["lipread"]}
    return (
        f"OpenCV {modules['cv2'].__version__}, server on uvicorn {modules['uvicorn'].__version__}"
    )
