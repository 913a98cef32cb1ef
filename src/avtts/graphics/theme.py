"""The colors and fonts of a project's graphics."""

from dataclasses import dataclass
from pathlib import Path

from avtts.graphics.color import parse_color


@dataclass(frozen=True, kw_only=True)
class Theme:
    """Colors are CSS names or codes. Text is light or dark, whichever contrasts with its panel."""

    primary: str = "#0c2248"  #: the panels of title cards, bullet lists and tickers
    accent: str = "#c8102e"  #: rules, markers and labels
    surface: str = "#f6f7f9"  #: the panels of headlines and names
    font: Path | None = None  #: a TrueType or OpenType file, or None for Noto Sans Arabic
    bold_font: Path | None = None  #: for headings; None for `font`, or else the bundled bold font


#: The themes that a project can select by name.
THEMES = {
    "news": Theme(),
    "weather": Theme(primary="#0b3f6b", accent="#f5a623"),
    "lecture": Theme(primary="#17343a", accent="#1a9c8b", surface="#fbf8f1"),
}


def validate_theme(theme: Theme) -> None:
    """Raise `InputError` if a color of `theme` is invalid, or a font file cannot be used."""
    for color in (theme.primary, theme.accent, theme.surface):
        parse_color(color)
    for path in filter(None, (theme.font, theme.bold_font)):
        from avtts.graphics.shaping import read_font

        read_font(path)
