"""The typed options of a clip, parsed identically from Python, the command line and a spreadsheet.

Each parser accepts a value of the option's type, or a string as a user types it.
"""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from avtts.core import defaults
from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.value_parsing import fold_name, parse_number, strip_invisible
from avtts.errors import InputError

# Each canonical value, with its space-separated aliases.
HEAD_ALIASES = {"male": "man ذكر رجل مذيع", "female": "woman أنثى امرأة مذيعة"}
VIEW_ALIASES = {
    "front": "أمامي أمام",
    "three-quarter": "مائل",
    "side": "جانبي جانب",
    "mouth": "فم",
    "inside": "داخلي داخل مقطع",
}
QUALITY_ALIASES = {"auto": "تلقائية", "standard": "عادية", "high": "عالية"}
BACKGROUND_ALIASES = {
    "transparent": "شفافة شفاف",
    "green": "أخضر خضراء",
    "blue": "أزرق زرقاء",
    "red": "أحمر حمراء",
    "white": "أبيض بيضاء",
    "black": "أسود سوداء",
    "grey": "رمادي رمادية",
}
AUTO_ALIASES = {"auto": "تلقائي تلقائية"}
BOOLEAN_ALIASES = {"true": "yes y 1 x on نعم صح صواب", "false": "no n 0 off لا خطأ"}

#: The exact NTSC frame rates, which users write rounded to two or three decimals.
NTSC_FRAME_RATES = tuple(nominal * 1000 / 1001 for nominal in (15, 24, 30, 48, 60, 120))
NTSC_TOLERANCE_FPS = 0.0051
#: Speech cannot be lip-read below `MIN_FPS`, and common displays stop at `MAX_FPS`.
MIN_FPS, MAX_FPS = 10, 120


@dataclass(frozen=True, kw_only=True)
class ClipOptions:
    """The options that `avtts.speak` documents. Ranges are checked by the stage that uses each."""

    emotion: Emotion = NEUTRAL
    voice: str | Path | None = None
    head: str | Path = defaults.HEAD
    rate: float = defaults.RATE
    seed: int = defaults.SEED
    size: tuple[int, int] = defaults.SIZE
    fps: float = defaults.FPS
    view: str = defaults.VIEW
    background: str | Path | None = None
    quality: str = defaults.QUALITY
    captions: bool = False
    explicit_names: frozenset[str] = frozenset()  #: the options that `override` has set

    def override(self, /, **raw_values: object) -> Self:
        """Return a copy with each of `raw_values` parsed and set. A None value is ignored.

        Raises:
            InputError: A name is not an option, or its value cannot be parsed.
        """
        if unknown_names := raw_values.keys() - _PARSERS.keys():
            raise InputError(
                "unknown option {name!r}; choose from {choices}",
                code="unknown_option",
                name=min(unknown_names),
                choices=", ".join(_PARSERS),
            )
        values = {
            name: _parse_option(name, value)
            for name, value in raw_values.items()
            if value is not None
        }
        return replace(self, explicit_names=self.explicit_names.union(values), **values)

    def get_explicit_values(self) -> dict[str, Any]:
        """Return the options that were set explicitly, as keyword arguments of `avtts.speak`."""
        return {name: getattr(self, name) for name in sorted(self.explicit_names)}


def parse_emotion_option(value: str | Emotion) -> Emotion | None:
    """Parse the emotion option of a recording. Return None for `auto`, which follows the voice."""
    if create_name_parser(AUTO_ALIASES)(str(value)) == "auto":
        return None
    return _parse_emotion(value)


def validate_frame_rate(fps: float) -> None:
    """Raise `InputError` unless `fps` is from `MIN_FPS` to `MAX_FPS`."""
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(
            "cannot render at {fps:g} frames a second; choose from {min_fps} to {max_fps}",
            code="fps_out_of_range",
            fps=fps,
            min_fps=MIN_FPS,
            max_fps=MAX_FPS,
        )


def _parse_option(name: str, value: object) -> Any:  # noqa: ANN401
    parse, example = _PARSERS[name]
    try:
        return parse(value)
    except InputError:
        raise
    except (TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(
            "cannot read {value!r} as the option {name}; give a value such as {example}",
            code="invalid_option_value",
            name=name,
            value=value,
            example=example,
        ) from error


def create_name_parser(aliases: Mapping[str, str]) -> Callable[[Any], str | Path]:
    """Return a parser of an option that takes a name from `aliases`, or a path.

    An unknown name passes through, so that the stage that uses it can list the valid choices.
    """
    names = {fold_name(alias): name for name in aliases for alias in (name, *aliases[name].split())}

    def parse_name(value: str | os.PathLike[str]) -> str | Path:
        if not isinstance(value, str):
            return Path(value)
        return (
            strip_invisible(value)
            if re.search(r"[./\\]", value)
            else names.get(fold_name(value), strip_invisible(value))
        )

    return parse_name


def _parse_emotion(value: object) -> Emotion:
    return value if isinstance(value, Emotion) else Emotion.parse(str(value or defaults.EMOTION))


def _parse_float(value: object) -> float:
    return parse_number(str(value))


def _parse_frame_rate(value: object) -> float:
    """Parse `25`, `30000/1001` or `29.97`; the last two are the same rate."""
    numerator, slash, denominator = str(value).partition("/")
    fps = parse_number(numerator) / (parse_number(denominator) if slash else 1)
    return next((rate for rate in NTSC_FRAME_RATES if abs(rate - fps) < NTSC_TOLERANCE_FPS), fps)


def _parse_integer(value: object) -> int:
    return int(str(value))


def _parse_seed(value: object) -> int:
    if (seed := _parse_integer(value)) < 0:
        raise InputError(
            "the seed {seed} is negative; choose a whole number from 0 up",
            code="negative_seed",
            seed=seed,
        )
    return seed


def _parse_size(value: str | tuple[int, int]) -> tuple[int, int]:
    width, height = re.split("[xX×*]", strip_invisible(value)) if isinstance(value, str) else value
    return _parse_integer(width), _parse_integer(height)


def _parse_boolean(value: object) -> bool:
    return bool(("false", "true").index(str(create_name_parser(BOOLEAN_ALIASES)(str(value)))))


#: The parser of each option, and an example value for its error message.
_PARSERS: dict[str, tuple[Callable[[Any], object], str]] = {
    "emotion": (_parse_emotion, "joy"),
    "voice": (create_name_parser({}), "builtin"),
    "head": (create_name_parser(HEAD_ALIASES), "female"),
    "rate": (_parse_float, "1.5"),
    "seed": (_parse_seed, "1"),
    "size": (_parse_size, "1280x720"),
    "fps": (_parse_frame_rate, "25"),
    "view": (create_name_parser(VIEW_ALIASES), "front"),
    "background": (create_name_parser(BACKGROUND_ALIASES), "#204060"),
    "quality": (create_name_parser(QUALITY_ALIASES), "high"),
    "captions": (_parse_boolean, "yes"),
}
OPTION_NAMES = tuple(_PARSERS)
