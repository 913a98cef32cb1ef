"""Rewriting LaTeX and E notation as plain mathematical text, before tokenization."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from avtts.text.arabic.resources import read_table_rows
from avtts.text.markup.events import Boundary, TextRun

#: The `say_as` of a rewritten run.
FORMULA = "formula"

_TRIGGER = re.compile(r"[\\${]|\d[eE]")
# The patterns below are compiled on first use, because most texts have no formula.
_ARABIC_WORD = r"(?<![{\u0621-\u064a])[\u0621-\u064a]{2,}(?![^{}]*\})"
#: Unlike a currency symbol, a delimiter has no digit on its outer side.
_DELIMITED = r"""(?xs)
        (?<![\w$])(?<!\d[ ])(\$\$?)(?P<dollars>[^$]{1,500})\1(?![\d$])
      | (?<=\b[وفبل])\$(?P<prefixed>[^$]{1,500})\$(?![\d$])
      | \\[(\[](?P<brackets>.{1,500}?)\\[)\]]"""
#: Text without Arabic words. Markdown removes the delimiters \( and \), which are escapes there.
_UNDELIMITED = (
    r"(?=[^\s.,:،؛؟])(?:\{[^{}]{0,100}\}|\b[\u0621-\u064a]\b|[^\u0621-\u0652$]){1,500}"
    r"(?<=[^\s.,:،؛؟])"
)
_E_NOTATION = (
    r"(?<![A-Za-z\d./=_-])(-?(?:\d+[.٫]\d+(?=[eE])|\d+(?=[eE][-+−])|\d(?=e)))"
    r"[eE]\+?([-−]?)0*(\d{1,3})(?!\w)"
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_GROUP = r"\s*\{([^{}]*)\}"
_MAX_NESTING_DEPTH = 8


@functools.cache
def _load_commands() -> dict[str, str]:
    return {name: text for names, text in read_table_rows("latex") for name in names.split()}


def expand_notation(events: Iterable[TextRun | Boundary]) -> Iterator[TextRun | Boundary]:
    """Yield `events`, with each formula as a separate run whose `say_as` is `FORMULA`."""
    for event in events:
        is_plain = isinstance(event, TextRun) and not (event.say_as or event.phonemes)
        if isinstance(event, TextRun) and is_plain and _TRIGGER.search(event.text):
            yield from _split_run(event)
        else:
            yield event


def _split_run(run: TextRun) -> Iterator[TextRun]:
    def slice_run(start: int, end: int) -> TextRun:
        span = (run.span[0] + start, run.span[0] + end) if run.display_text is None else run.span
        return replace(run, text=run.text[start:end], span=span)

    position = 0
    for start, end, formula in _iter_formulas(run.text):
        yield slice_run(position, start)
        source = slice_run(start, end)
        yield replace(source, text=formula.strip(), say_as=FORMULA, display_text=source.text)
        position = end
    yield slice_run(position, len(run.text))


def _iter_formulas(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start offset, end offset and plain form of each formula in `text`, in order."""
    position = 0
    for match in re.finditer(_DELIMITED, text):
        content = match["dollars"] or match["prefixed"] or match["brackets"]
        is_math = re.search(r"[\\^=_]|^[A-Za-z]$|^\d+$|^\S.*[-+<>].*\S$|^\S*[A-Za-z]\S*$", content)
        is_price_range = re.fullmatch(r"[\d.,]+-[\d.,]+", content)
        if is_math and not is_price_range and not re.search(_ARABIC_WORD, content):
            yield from _iter_undelimited_formulas(text, position, match.start())
            yield match.start(), match.end(), _convert_latex(content)
            position = match.end()
    yield from _iter_undelimited_formulas(text, position, len(text))


def _iter_undelimited_formulas(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for match in re.compile(_UNDELIMITED).finditer(text, start, end):
        has_command = any(name in _load_commands() for name in re.findall(r"\\(\w\w+)", match[0]))
        if (has_command and ":\\" not in match[0]) or re.search(r"[\^_]\{", match[0]):
            yield match.start(), match.end(), _convert_latex(match[0])
            continue
        for number in re.compile(_E_NOTATION).finditer(text, match.start(), match.end()):
            yield number.start(), number.end(), number.expand(r"\1 × 10^\2\3")


def _convert_latex(latex: str) -> str:
    """Return `latex` with Unicode symbols for its commands, and parentheses for its groups."""
    text = re.sub(r"\\(?:begin|end)\{\w+\*?\}|&", " ", latex).replace("{,}", ",")
    text = re.sub(r"\^\s*(?:\\circ|\{\\circ\})", "°", text)
    text = re.sub(r"(\\[dt]?frac)\s*(\d)(\d)", r"\1{\2}{\3}", text)
    text = _COMMAND.sub(_convert_command, text)
    for _ in range(_MAX_NESTING_DEPTH):  # the innermost groups first
        text = re.sub(rf"\^{_GROUP}", lambda match: f"^{_parenthesize(match[1])}", text)
        text = re.sub(rf"_{_GROUP}", r"_\1 ", text)
        text = re.sub(rf"\\sqrt(?:\[(\w+)\])?{_GROUP}", _convert_root, text)
        text = re.sub(rf"\\[dt]?frac{_GROUP}{_GROUP}", _convert_fraction, text)
        text = re.sub(r"(?<![\^_\]}])(?<!frac)(?<!sqrt)\{([^{}]*)\}", r"\1", text)
    return re.sub(r"[\\{}_]", " ", text.replace("\\sqrt", "√"))


def _convert_command(match: re.Match[str]) -> str:
    """Return the text of a command. An unknown command is spoken by its name."""
    name = match[1]
    if name == "sqrt" or name.endswith("frac"):
        return match[0]
    return f" {_load_commands().get(name, name if name.isalpha() or name == '%' else '')} "


def _convert_root(match: re.Match[str]) -> str:
    degree = match[1] or "2"
    sign = {"2": "√", "3": "∛", "4": "∜"}.get(degree, f"الْجَذْرُ مِنَ الرُّتْبَةِ {degree} لِلْمِقْدَارِ ")
    return f" {sign}{_parenthesize(match[2])} "


def _convert_fraction(match: re.Match[str]) -> str:
    numerator, denominator = match[1].strip(), match[2].strip()
    if numerator.isdigit() and denominator.isdigit():
        return f" {numerator}/{denominator} "
    return f" {_parenthesize(numerator)} ÷ {_parenthesize(denominator)} "


def _parenthesize(operand: str) -> str:
    """Return `operand`, in parentheses if it has a binary operator."""
    operand = operand.strip()
    return f"({operand})" if re.search(r".[-+±×÷/]", operand) else operand
