"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from avtts.cli.output import confirm_overwrite
from avtts.core import defaults

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]


def _combine_decorators(*decorators: Decorator) -> Decorator:
    def apply_decorators(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply_decorators


encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, if not UTF-8, UTF-16 or Windows-1256."
)
fps_option = click.option(
    "--fps", metavar="NUMBER", help=f"Frames per second. Default: {defaults.FPS}."
)
#: Its value is the `overwrite` argument of the API: True, or the function that asks the user.
overwrite_option = click.option(
    "--overwrite",
    is_flag=True,
    callback=lambda _context, _parameter, is_set: is_set or confirm_overwrite,
    help="Replace existing files without asking, even if they were edited or this command did "
    "not write them. An input is never replaced.",
)

text_options = _combine_decorators(
    click.argument("words", metavar="TEXT", nargs=-1),
    click.option(
        "-f",
        "--file",
        type=click.Path(allow_dash=True, path_type=Path),
        metavar="FILE",
        help="Read a file instead of TEXT; - is standard input.",
    ),
    encoding_option,
)

_EMOTION_HELP = (
    "neutral (default), joy, sadness, anger, fear or surprise, in English or Arabic; "
    "a strength is from 0 to 1, and + blends: joy:0.6+surprise:0.4."
)


def create_emotion_option(extra_help: str = "") -> Decorator:
    return click.option(
        "-e", "--emotion", metavar="EMOTION[:STRENGTH]", help=f"{_EMOTION_HELP} {extra_help}"
    )


def create_output_options(*, required: bool) -> Decorator:
    output_option = click.option(
        "-o",
        "--output",
        "outputs",
        type=click.Path(path_type=Path),
        metavar="FILE",
        multiple=True,
        required=required,
        help="An output file; can be repeated. Video and images: .mp4 .webm .mov .gif .png (or "
        "NAME%04d.png). Audio: .wav .flac .ogg .mp3 .m4a. Timing: .json .srt .vtt .TextGrid .pho. "
        "Animation: .tsv .csv .glb.",
    )
    return _combine_decorators(output_option, overwrite_option)


# `avtts.speak` and `avtts.lipsync` parse these and define their defaults; see `drop_unset_options`.
render_options = _combine_decorators(
    click.option("--head", metavar="NAME|FILE", help="male (default), female or your own."),
    click.option("--view", help="front (default), three-quarter, side, mouth or inside."),
    click.option(
        "--background",
        metavar="COLOUR|FILE",
        help="A colour, an image or transparent. Default: a studio.",
    ),
    click.option("--size", metavar="WxH", help="In pixels. Default: {}x{}.".format(*defaults.SIZE)),
    click.option("--quality", help="standard, high, or auto (default): high with a GPU."),
    click.option(
        "--captions", is_flag=True, default=None, help="Draw the text, with the spoken word marked."
    ),
    click.option(
        "--seed",
        metavar="NUMBER",
        help=f"The random seed of blinks, gaze and intonation. Default: {defaults.SEED}.",
    ),
)
synthesis_options = _combine_decorators(
    create_emotion_option(),
    click.option(
        "--voice",
        metavar="NAME|PATH",
        help="builtin, builtin-female, builtin-2, builtin-female-2, builtin-child, builtin-elder, "
        "mbrola-ar1, mbrola-ar2, piper or your own. "
        "Default: the built-in one that suits the head.",
    ),
    click.option(
        "--rate", metavar="NUMBER", help=f"Speech rate, from 0.15 to 4. Default: {defaults.RATE:g}."
    ),
    render_options,
)
slides_option = click.option(
    "--slides",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A PDF or .pptx to speak over; [slide 2] in the text turns to that page.",
)


def drop_unset_options(options: dict[str, Any]) -> dict[str, Any]:
    """Return `options` without those that are None, so that the API applies its defaults."""
    return {name: value for name, value in options.items() if value is not None}


def decode_argument(argument: str) -> str:
    """Decode `argument` as UTF-8. In an ASCII locale, Python passes its bytes as surrogates."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")
