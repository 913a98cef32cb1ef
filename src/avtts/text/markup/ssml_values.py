"""The values of SSML attributes, as the W3C, Azure, Amazon Polly and Google define them."""

import math
import re
import warnings
from dataclasses import dataclass, replace
from enum import Enum, auto

from avtts.core.emotions import Emotion, find_emotion
from avtts.core.sentence import MAX_RATE, MIN_RATE, Break, SpeakingStyle
from avtts.errors import AvttsWarning, InputError
from avtts.text.g2p.notation import Alphabet, parse_phonemes
from avtts.text.markup.events import Boundary, parse_pause

type Attributes = dict[str, str]

_BREAK_STRENGTHS = {"none": Break.NONE, "x-weak": Break.BREATH, "weak": Break.BREATH}
_BREAK_STRENGTHS |= {"medium": Break.COMMA, "strong": Break.CLAUSE, "x-strong": Break.PARAGRAPH}
_EMPHASIS_LEVELS = {"reduced": -1.0, "none": 0.0, "moderate": 1.0, "strong": 1.5}
_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "fast": 1.35, "x-fast": 1.8, "default": 1.0}
_PITCHES_SEMITONES = {"x-low": -6.0, "low": -3.0, "medium": 0.0, "default": 0.0}
_PITCHES_SEMITONES |= {"high": 3.0, "x-high": 6.0}
_VOLUMES_DB = {"silent": -90.0, "x-soft": -12.0, "soft": -6.0, "medium": 0.0, "default": 0.0}
_VOLUMES_DB |= {"loud": 3.0, "x-loud": 6.0}
_MAX_PITCH_SHIFT_SEMITONES = 12.0
_MAX_VOLUME_DB = 12.0
#: The text front end does not know the voice, so a pitch in hertz is relative to this F0, which
#: lies between a male and a female voice.
_REFERENCE_F0_HZ = 150.0
#: Polly's slowest rate. A smaller percentage is not plausible as a multiplier.
_MIN_RATE_MULTIPLIER_PERCENT = 20
#: Azure's largest pitch change. A larger percentage is not plausible as a change.
_MAX_PITCH_CHANGE_PERCENT = 50
#: For each emotion, the Azure styles that map to it and are not among its own names.
_AZURE_STYLES = {
    "joy": ("excited", "friendly", "hopeful", "affectionate", "advertisement_upbeat"),
    "sadness": ("depressed", "empathetic"),
    "anger": ("disgruntled", "shouting", "unfriendly"),
    "neutral": ("general", "default", "calm", "chat", "serious", "assistant"),
    "news": ("newscast",),
}
_SAY_AS_TYPES = frozenset(
    {"characters", "digits", "telephone", "ordinal", "cardinal", "fraction"}
    | {"date", "time", "duration", "currency", "unit"}
)
_SAY_AS_SYNONYMS = {"spell-out": "characters", "verbatim": "characters"}
_SAY_AS_SYNONYMS |= {"number_digit": "digits", "number": "cardinal"}
_MAX_LISTED_ITEMS = 10  #: in one warning

_NUMBER = re.compile(r"([+-]?)\s*(\d{1,6}(?:\.\d*)?|\.\d+)\s*(%|st|hz|db|)")
_TO_ASCII_PUNCTUATION = str.maketrans("٫,٪−–", "..%--")
#: For each numeric attribute, its units, and examples for the error message.
_NUMBER_FORMATS = {
    "rate": (("%", ""), "slow, fast, 0.8, +20%"),
    "pitch": (("st", "%", "hz"), "low, high, +2st, -10%"),
    "volume": (("db", "%", ""), "soft, loud, -6dB, +20%"),
    "styledegree": (("",), "0.5"),
}


class Dialect(Enum):
    """The SSML dialect, which determines what a percentage without a sign means."""

    AZURE = auto()  #: a change: `rate="30%"` is 30% faster
    SSML_1_1 = auto()  #: a multiplier: `rate="30%"` is 70% slower; also Polly and Google
    UNKNOWN = auto()


#: The markup that identifies each dialect, in order of precedence.
_DIALECT_MARKERS = (
    (Dialect.AZURE, r"""<mstts:|xmlns:mstts|<voice\s[^<>]*(?:Neural["']|Microsoft Server)"""),
    (
        Dialect.SSML_1_1,
        r"""<speak\s[^<>]*version\s*=\s*["']1\.1|[<\s](?:amazon|google):[a-z]"""
        r"|<voice\s[^<>]*-(?:Standard|Wavenet|Neural2|Chirp)",
    ),
    # A pitch change of up to 50% without a sign, which SSML 1.1 does not allow.
    (Dialect.AZURE, r"""<prosody\s[^<>]*pitch\s*=\s*["'](?:[1-4]?\d|50)(?:\.\d*)?%"""),
)


def detect_dialect(document: str) -> Dialect:
    """Return the dialect of `document`, from its version, vendor elements and voice names."""
    matches = (dialect for dialect, marker in _DIALECT_MARKERS if re.search(marker, document))
    return next(matches, Dialect.UNKNOWN)


@dataclass(frozen=True, slots=True)
class _Number:
    value: float
    unit: str
    has_sign: bool


class AttributeParser:
    """Interprets the attributes of one document, and collects what needs a warning."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._unsupported_markup: dict[str, None] = {}  # an ordered set
        self._ambiguous_values: dict[str, None] = {}

    def record_unsupported(self, markup: str) -> None:
        """Add `markup`, an element or attribute that has no effect, to the warning."""
        self._unsupported_markup[markup] = None

    def emit_warnings(self) -> None:
        """Warn once of all unsupported markup, and once of all ambiguous percentages."""
        if self._unsupported_markup:
            warning = AvttsWarning(
                "ignored unsupported SSML markup: {markup}",
                code="ssml_unsupported_markup",
                markup=", ".join(list(self._unsupported_markup)[:_MAX_LISTED_ITEMS]),
            )
            warnings.warn(warning, stacklevel=3)
        if self._ambiguous_values:
            warning = AvttsWarning(
                "ambiguous in the SSML: {values} was read as a multiplier, but Azure reads it as "
                'an increase; write a sign, as in "+20%" or "-20%"',
                code="ssml_ambiguous_percentage",
                values=", ".join(list(self._ambiguous_values)[:_MAX_LISTED_ITEMS]),
            )
            warnings.warn(warning, stacklevel=3)

    def parse_break(self, attributes: Attributes) -> Boundary:
        """Return the boundary that a `break` element inserts."""
        strength = _parse_choice("strength", attributes.get("strength", "medium"), _BREAK_STRENGTHS)
        if "time" not in attributes:
            return Boundary(strength)
        return Boundary(max(strength, Break.BREATH), parse_pause(attributes["time"]))

    def parse_say_as(self, attributes: Attributes) -> str:
        """Return the content type and the format of a `say-as` element, joined by a colon."""
        content_type = attributes.get("interpret-as", "").strip().lower()
        content_format = attributes.get("format", "").strip().lower()
        if content_type == "number" and content_format in _SAY_AS_TYPES:
            content_type = content_format
        content_type = _SAY_AS_SYNONYMS.get(content_type, content_type)
        if content_type not in _SAY_AS_TYPES:
            self.record_unsupported(f'interpret-as="{content_type}"')
        return f"{content_type}:{content_format}"

    def parse_phoneme(self, attributes: Attributes) -> tuple[tuple[str, ...], ...]:
        """Return the phonemes of each word of `ph`, or none if its alphabet is unsupported."""
        name = attributes.get("alphabet", "").strip().lower()
        if name == "ipa":
            alphabet = Alphabet.IPA
        elif name in ("x-sampa", "xsampa"):
            alphabet = Alphabet.X_SAMPA
        elif not name or "sampa" in name:
            alphabet = Alphabet.SAMPA
        else:
            self.record_unsupported(f'alphabet="{name}"')
            return ()
        return parse_phonemes(attributes["ph"], source="<phoneme>", alphabet=alphabet)

    def apply_emphasis(self, attributes: Attributes, style: SpeakingStyle) -> SpeakingStyle:
        """Return `style` with the level of an `emphasis` element."""
        level = _parse_choice("level", attributes.get("level", "moderate"), _EMPHASIS_LEVELS)
        return replace(style, emphasis=level)

    def apply_express_as(self, attributes: Attributes, style: SpeakingStyle) -> SpeakingStyle:
        """Return `style` with the emotion of an `mstts:express-as` element."""
        azure_style = attributes.get("style", attributes.get("type", "neutral")).lower()
        base_style = azure_style.partition("-")[0]
        similar_emotions = (name for name, styles in _AZURE_STYLES.items() if base_style in styles)
        name = find_emotion(azure_style) or next(similar_emotions, None)
        if name is None:
            self.record_unsupported(f'style="{azure_style}"')
            return style
        degree = _parse_number("styledegree", attributes.get("styledegree", "1")).value
        return replace(style, emotion=Emotion.parse(f"{name}:{min(max(degree, 0.0), 1.0)}"))

    def apply_prosody(self, attributes: Attributes, style: SpeakingStyle) -> SpeakingStyle:
        """Return `style`, that of the enclosing element, changed by a `prosody` element.

        A name, and an unsigned pitch in hertz or volume from 0 to 100, is absolute. Every other
        value is relative to `style`.
        """
        rate, pitch, volume = style.rate, style.pitch_semitones, style.volume_db
        for name, raw_value in attributes.items():
            if not (value := raw_value.strip().lower()):
                continue
            if name == "rate":
                rate = self._parse_rate(value, rate)
            elif name == "pitch":
                pitch = self._parse_pitch(value, pitch)
            elif name == "volume":
                volume = self._parse_volume(value, volume)
            else:
                self.record_unsupported(f"<prosody {name}>")
        return replace(
            style,
            rate=min(max(rate, MIN_RATE), MAX_RATE),
            pitch_semitones=min(
                max(pitch, -_MAX_PITCH_SHIFT_SEMITONES), _MAX_PITCH_SHIFT_SEMITONES
            ),
            volume_db=min(max(volume, _VOLUMES_DB["silent"]), _MAX_VOLUME_DB),
        )

    def _parse_rate(self, value: str, current_rate: float) -> float:
        if value in _RATES:
            return _RATES[value]
        number = _parse_number("rate", value)
        if number.unit == "%":
            return current_rate * self._percentage_to_ratio("rate", number)
        is_change = number.has_sign or not number.value
        return current_rate * (is_change + number.value)

    def _parse_pitch(self, value: str, current_semitones: float) -> float:
        if value in _PITCHES_SEMITONES:
            return _PITCHES_SEMITONES[value]
        is_bare_change = re.fullmatch(r"[+-][\d.]+", value)  # in hertz, in SSML 1.0
        number = _parse_number("pitch", f"{value}hz" if is_bare_change else value)
        if number.unit == "st" or not number.value:
            return current_semitones + number.value
        if number.unit == "%":
            ratio = 2 ** (current_semitones / 12) * self._percentage_to_ratio("pitch", number)
        else:
            base_ratio = 2 ** (current_semitones / 12) if number.has_sign else 0.0
            ratio = base_ratio + number.value / _REFERENCE_F0_HZ
        return 12 * math.log2(max(ratio, 0.01))

    def _parse_volume(self, value: str, current_db: float) -> float:
        if value in _VOLUMES_DB:
            return _VOLUMES_DB[value]
        number = _parse_number("volume", value)
        if number.unit == "db":
            return current_db + number.value
        if number.unit == "%":
            gain = 10 ** (current_db / 20) * self._percentage_to_ratio("volume", number)
        else:  # a linear scale on which the default is 100
            base_gain = 10 ** (current_db / 20) if number.has_sign else 0.0
            gain = base_gain + number.value / 100
        return 20 * math.log10(max(gain, 1e-6))

    def _percentage_to_ratio(self, attribute: str, number: _Number) -> float:
        """Return the factor that the percentage `number` applies to `attribute`."""
        percent = number.value
        is_known_multiplier = attribute == "rate" and self._dialect is Dialect.SSML_1_1
        is_too_small_for_multiplier = {
            "rate": percent < _MIN_RATE_MULTIPLIER_PERCENT and not is_known_multiplier,
            "pitch": percent <= _MAX_PITCH_CHANGE_PERCENT,
        }.get(attribute)
        is_change = number.has_sign or not percent or self._dialect is Dialect.AZURE
        if is_change or is_too_small_for_multiplier:
            return 1 + percent / 100
        if percent < 100 and not is_known_multiplier:
            self._ambiguous_values[f'{attribute}="{percent:g}%"'] = None
        return percent / 100


def _parse_number(attribute: str, value: str) -> _Number:
    """Parse `value` as a number in one of the units of `attribute`. Zero needs no unit."""
    units, examples = _NUMBER_FORMATS[attribute]
    match = _NUMBER.fullmatch(value.strip().translate(_TO_ASCII_PUNCTUATION))
    if not match or not (match[3] in units or float(match[2]) == 0):
        raise InputError(
            'cannot read {attribute}="{value}"; write it as {examples}',
            code="ssml_invalid_number",
            attribute=attribute,
            value=value,
            examples=examples,
        )
    return _Number(float(match[1] + match[2]), match[3], has_sign=bool(match[1]))


def _parse_choice[T](attribute: str, value: str, choices: dict[str, T]) -> T:
    if (key := value.strip().lower()) not in choices:
        raise InputError(
            'cannot read {attribute}="{value}"; choose from {choices}',
            code="ssml_invalid_choice",
            attribute=attribute,
            value=value,
            choices=", ".join(choices),
        )
    return choices[key]
