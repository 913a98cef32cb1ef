"""Text direction rules that subtitle files, burned-in captions and graphics share."""

import re

LEFT_TO_RIGHT_EMBEDDING, RIGHT_TO_LEFT_EMBEDDING, POP_DIRECTION = "\u202a", "\u202b", "\u202c"

#: A telephone number or a temperature is one left-to-right run, with its sign and spaces.
LEFT_TO_RIGHT_RUN = re.compile(r"(?<![\d.,])[+0٠]\d+(?:[ -]\d{2,}){2,}|[-−+]?\d[\d.,]{0,9}\s?°[CF]")

#: The code points of right-to-left scripts, for a character class.
RTL_RANGES = "\u0590-\u08ff\ufb1d-\ufefc"
_WORD = re.compile(rf"([{RTL_RANGES}]+)|[^\W\d_{RTL_RANGES}]+")


def detect_direction(paragraph: str) -> str:
    """Return `rtl` if the first word of `paragraph` or a third of its words are, or else `ltr`.

    The first word alone is not enough, because an Arabic sentence may start with a Latin name.
    """
    is_rtl = [bool(word) for word in _WORD.findall(paragraph)]
    return "rtl" if is_rtl and (is_rtl[0] or 3 * sum(is_rtl) >= len(is_rtl)) else "ltr"


def embed_right_to_left(line: str) -> str:
    """Wrap `line` in the controls that display it right to left in any player.

    libass and many other renderers assume a left-to-right paragraph, which swaps the Arabic on
    either side of a Latin word and misplaces final punctuation. A right-to-left mark does not
    prevent that, and fewer renderers support isolates than embeddings.
    """
    line = LEFT_TO_RIGHT_RUN.sub(rf"{LEFT_TO_RIGHT_EMBEDDING}\g<0>{POP_DIRECTION}", line)
    return f"{RIGHT_TO_LEFT_EMBEDDING}{line}{POP_DIRECTION}"
