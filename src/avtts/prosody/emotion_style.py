"""The prosodic parameters of an emotion: the `voice` section of `emotions.yaml`.

Every field is a number whose default is neutral speech. A strength or a blend is therefore a
weighted mean, and a new emotion specifies only the fields that it changes.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, field

from avtts.core.emotions import Emotion, load_emotion_settings

Semitones = Annotated[float, Meta(ge=-18, le=18)]
Decibels = Annotated[float, Meta(ge=-15, le=15)]
Scale = Annotated[float, Meta(ge=0, le=4)]
DurationScale = Annotated[float, Meta(ge=0.25, le=4)]
Proportion = Annotated[float, Meta(ge=0, le=1)]


class EmotionStyle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `name` of each field is its key in YAML files, and must not change."""

    # F0
    #: The median, relative to the voice's base pitch.
    pitch_semitones: Semitones = field(default=0.0, name="pitch")
    #: Multiplies every F0 excursion.
    range_scale: Scale = field(default=1.0, name="range")
    #: A rise that is added from the start of a phrase to its end.
    slope_semitones: Semitones = field(default=0.0, name="slope")
    #: A rise that is added on the last syllables of a phrase.
    boundary_tone_semitones: Semitones = field(default=0.0, name="ending")
    accent_height_scale: Scale = field(default=1.0, name="accent_height")
    #: Multiplies the height of the last accent of a phrase.
    nuclear_accent_scale: Scale = field(default=1.0, name="last_accent")
    accent_width_scale: DurationScale = field(default=1.0, name="accent_width")
    #: The peak's position in the vowel: 0 gives a falling accent, and 1 a rising one.
    accent_peak_position: Annotated[float, Meta(ge=-1, le=2)] = field(
        default=0.75, name="accent_peak"
    )
    #: The standard deviation of the random F0 fluctuation.
    f0_noise_semitones: Annotated[float, Meta(ge=0, le=2)] = field(default=0.1, name="unsteadiness")

    # Duration of every phoneme, vowels, accented vowels, phrase-final vowels and punctuation pauses
    duration_scale: DurationScale = field(default=1.0, name="length")
    vowel_duration_scale: DurationScale = field(default=1.0, name="vowel_length")
    accent_duration_scale: DurationScale = field(default=1.12, name="accent_length")
    final_duration_scale: DurationScale = field(default=1.45, name="final_length")
    pause_duration_scale: DurationScale = field(default=1.0, name="pause_length")
    #: A pause that is inserted between groups of words.
    hesitation_seconds: Annotated[float, Meta(ge=0, le=2)] = field(default=0.0, name="hesitation")

    # Intensity and voice quality
    #: Relative to neutral speech.
    loudness_db: Decibels = field(default=0.0, name="loudness")
    #: The gain on an accented vowel.
    accent_loudness_db: Decibels = field(default=1.0, name="accent_loudness")
    #: The attenuation from the start of a phrase to its end.
    decay_db: Decibels = field(default=2.0, name="fade")
    #: The gain at 1-5 kHz relative to 0-1 kHz.
    effort_db: Decibels = field(default=0.0, name="effort")
    breathiness: Proportion = field(default=0.0, name="breathiness")
    tremor: Proportion = field(default=0.0, name="tremor")


def get_style(emotion: Emotion) -> EmotionStyle:
    """Return the weighted mean of the styles of the components of `emotion`."""
    styles = load_emotion_settings("voice", EmotionStyle)
    weighted = (
        [weight * value for value in msgspec.structs.astuple(styles[name])]
        for name, weight in emotion.weights.items()
    )
    return EmotionStyle(*map(sum, zip(*weighted, strict=True)))
