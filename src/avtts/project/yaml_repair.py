"""Rewrite a hand-typed project file as valid YAML, with every key on its original line.

People leave text unquoted where YAML gives it a meaning, as in `text: عمر: تهطل`, `text: [joy] نعم`
and `background: #204060`. A line that YAML would misread, and that has one evident meaning, is
quoted. Every other line is left for the parser to accept or report.
"""

import json
import re

from avtts.core.value_parsing import strip_invisible
from avtts.errors import InputError, create_line_error

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069"
_INDENT = re.compile(rf"^[ \t\xa0{_INVISIBLE}]+", re.MULTILINE)
_SPACE_LIKE_CONTROLS = re.compile("[\v\f\x85\u2028\u2029]")
_ITEM = re.compile(rf"(?P<indent> *+)(?P<dash>[-–—•][{_INVISIBLE}]*+(?:\s++|$|(?=[^\W\d])))?+")
_KEY = re.compile(
    rf"""(?P<key>"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|[^\s"'\[{{#*&!|>?:：][^:：]*+)
    \s*+[:：][\s{_INVISIBLE}]*+""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?:^|(?<=\s))#+(?:\s.*)?$")
_BLOCK_HEADER = re.compile(r"[|>][-+\d]{0,2}")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"|\'(?:[^\']|\'\')*+\'', re.DOTALL)
_CURLY_QUOTED = re.compile("[“”‘’]([^“”‘’]*)[“”‘’]")
_ANCHOR_OR_ALIAS = re.compile(r"&[\w-]+(?:\s.*)?|\*[\w-]+", re.ASCII)
_UNQUOTED_FLOW_COLOR = re.compile(r"(?<=: )#[\da-fA-F]{3,8}(?=\s*[,}])")
_UNICODE_ESCAPE = re.compile(r"\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\dA-F]{2})")
_TURN_LABEL = re.compile(r"\s*+(?:[^\s:：]++\s*+){1,4}+[:：]")
#: Around a whole file that was copied from a chatbot's answer.
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_TEXT_LIST_KEYS = frozenset({"bullets", "ticker"})
_DISPLAY_KEYS = _TEXT_LIST_KEYS | {"headline", "title", "subtitle", "chapter"}
_COLOR_KEYS = frozenset({"background", "primary", "accent", "surface"})
_PATH_KEYS = frozenset(
    {"media", "recording", "logo", "music", "file", "background", "head", "voice"}
    | {"font", "bold_font"}
)


def fold_key(key: str) -> str:
    """Return `key` without invisible characters, in lower case, and with `_` between words."""
    return re.sub(r"[-\s]+", "_", re.sub(f"[{_INVISIBLE}]", "", key).strip().lower())


def repair_yaml(content: str) -> str:
    """Return `content` as YAML. An ambiguous line raises `InputError` with its number."""
    lines = _normalize_indentation(_CODE_FENCE.sub("", content)).split("\n")
    parents: list[tuple[int, str]] = []  # the column and the name of each enclosing key
    index = 0
    while index < len(lines):
        try:
            index = _repair_entry(lines, index, parents)
        except InputError as error:
            raise create_line_error(index + 1, error) from error
    return "\n".join(lines)


def _normalize_indentation(content: str) -> str:
    """Remove invisible characters from indentation, and expand tabs unless spaces also indent."""
    content = _INDENT.sub(
        lambda match: re.sub(f"[{_INVISIBLE}]", "", match[0]).replace("\xa0", " "),
        _SPACE_LIKE_CONTROLS.sub(" ", content),
    )
    content = re.sub(r"(?m)^ *+\t[ \t]*+$", "", content)
    if re.search(r"(?m)^ ++[^#\n]", content):
        return content
    return _INDENT.sub(lambda match: match[0].replace("\t", "  "), content)


def _repair_entry(lines: list[str], index: int, parents: list[tuple[int, str]]) -> int:
    """Repair the entry at `lines[index]` in place, and return the index of the next one."""
    line = lines[index]
    item = _ITEM.match(line)
    if not item or line.lstrip()[:1] in ("", "#") or re.match(r"---|\.\.\.\s*$|%| *\t", line):
        return index + 1
    column, rest = len(item["indent"]), line[item.end() :]
    while parents and parents[-1][0] >= column + bool(item["dash"]):
        parents.pop()
    name = parents[-1][1] if parents else ""
    is_in_scene = bool(parents) and parents[0][1] == "scenes"
    dash = item["dash"] or ""
    head = item["indent"] + (
        dash if re.fullmatch("- *", dash) and " " in dash else "- " * bool(dash)
    )
    key = None if dash and name in _TEXT_LIST_KEYS else _KEY.match(rest)
    if key:
        column, name, rest = len(head), fold_key(key["key"]), rest[key.end() :]
        parents.append((column, name))
        head += f"{key['key']}: "
    elif not dash:
        column = parents[-1][0] if parents else -1  # a value on the line below its key
    is_speech = is_in_scene and (name == "text" if key else name == "scenes")
    value = strip_invisible(_strip_comment(rest))
    end = _find_value_end(lines, index, column)
    if _is_multiline_quote(rest, lines[index + 1 : end]):
        lines[index] = head + rest
        if is_speech and _TURN_LABEL.match(rest):
            lines[index:end] = _separate_quoted_turns(head, rest, lines[index + 1 : end])
        return end
    if not value and not (key and is_speech):
        lines[index] = head
        return index + 1
    if is_speech:
        lines[index:end] = _repair_speech(head, value, lines[index + 1 : end])
    elif re.fullmatch(r"&[\w-]+", value):
        return index + 1
    elif all(other.lstrip()[:1] in ("", "#") for other in lines[index + 1 : end]):
        lines[index] = head + _repair_value(value, name)
    return end


def _strip_comment(value: str) -> str:
    """Return `value` without a comment. A `#` before a word may be a hashtag or a color."""
    quoted = list(_QUOTED.finditer(value)) if value[:1] in ("'", '"', "[", "{") else []
    masked = _QUOTED.sub(lambda match: "x" * len(match[0]), value) if quoted else value
    is_open_quote = masked[:1] in ("'", '"')
    comment = None if is_open_quote else _COMMENT.search(masked)
    if quoted and not quoted[0].start() and value[quoted[0].end() :].lstrip().startswith("#"):
        return quoted[0][0]
    return value[: comment.start()] if comment else value


def _find_value_end(lines: list[str], index: int, column: int) -> int:
    """Return the index after the lines below `index` that are indented beyond `column`."""
    for end in range(index + 1, len(lines)):
        text = lines[end].lstrip(" ")
        if text and len(lines[end]) - len(text) <= column:
            return end
    return len(lines)


def _is_multiline_quote(value: str, continuation: list[str]) -> bool:
    match = _QUOTED.match("\n".join((value, *continuation))) if value[:1] in ("'", '"') else None
    return match is not None and "\n" in match[0]


def _separate_quoted_turns(head: str, value: str, continuation: list[str]) -> list[str]:
    """Return the lines of a quoted dialogue, with the line ends that YAML would fold."""
    text = "\n".join(line.strip() for line in (value, *continuation)).strip()
    if "\\" in text or not _QUOTED.fullmatch(text) or not any(map(_TURN_LABEL.match, continuation)):
        return [head + value, *continuation]
    return [head + _quote(text[1:-1].replace("''", "'")), *[""] * len(continuation)]


def _repair_speech(head: str, value: str, continuation: list[str]) -> list[str]:
    """Return the lines of a scene's text, so that YAML folds no turn into the previous one."""
    has_turns = any(map(_TURN_LABEL.match, continuation))
    unchanged = [head + value, *continuation]
    if _BLOCK_HEADER.fullmatch(value):
        return [head + value.replace(">", "|"), *continuation] if has_turns else unchanged
    parts = [line.strip() for line in (value, *continuation) if not _COMMENT.match(line.lstrip())]
    text = "\n".join(parts).strip()
    first_line = text.partition("\n")[0]
    if _BLOCK_HEADER.fullmatch(first_line) or _ANCHOR_OR_ALIAS.fullmatch(first_line):
        return unchanged
    if text in ("", "~", "null") or (head.endswith("- ") and text.startswith("{")):
        return unchanged
    if _QUOTED.fullmatch(text):
        return unchanged
    _reject_hashtag(text)
    text = match[1] if (match := _CURLY_QUOTED.fullmatch(text)) else text
    if not has_turns:
        text = re.sub(r"\n(\n*)", lambda match: match[1] or " ", text)
    return [head + _quote(text), *[""] * len(continuation)]


def _repair_value(value: str, key: str) -> str:
    """Return the one-line `value` of `key`, quoted if YAML would misread it."""
    if key in _PATH_KEYS and re.fullmatch(r'"[^"]*"', value) and not _UNICODE_ESCAPE.search(value):
        return _quote(value[1:-1])  # its backslashes separate directories
    if _QUOTED.fullmatch(value) or _BLOCK_HEADER.fullmatch(value):
        return value
    if value[0] in "'\"" and not _QUOTED.match(value):
        raise InputError(
            "the quote {quote} is not closed; add {quote} at the end of the value",
            code="unclosed_yaml_quote",
            quote=value[0],
        )
    if _ANCHOR_OR_ALIAS.fullmatch(value):
        return value
    if value[0] == "{" or (value[0] == "[" and (value[-1] in "]," or "]" not in value)):
        return _UNQUOTED_FLOW_COLOR.sub(lambda match: _quote(match[0]), value)
    if key in _DISPLAY_KEYS:
        _reject_hashtag(value)
    elif match := _CURLY_QUOTED.fullmatch(value):
        return _quote(match[1])
    elif not (key in _COLOR_KEYS or key in _PATH_KEYS) and re.search(r"(?:^|\s)#", value):
        return value
    return value if re.fullmatch(r"~|\w[^:#\t]*", value) else _quote(value)


def _reject_hashtag(text: str) -> None:
    if match := re.search(r"(?<=\s)#[^\s#]+", text):
        raise InputError(
            "{word} may be text or a comment; put the whole value in quotes, "
            "or for a comment, put a space after the #",
            code="ambiguous_yaml_comment",
            word=match[0],
        )


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
