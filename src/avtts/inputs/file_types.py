"""Recognize the inputs that must not be spoken as prose: file names, and unsupported formats."""

import os
import re
from typing import NoReturn

from avtts.errors import InputError

SUBTITLE_SUFFIXES = frozenset({".srt", ".vtt", ".sbv", ".ass", ".ssa"})


def _parse_suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


_SUPPORTED_SUFFIXES = SUBTITLE_SUFFIXES | _parse_suffixes(
    "txt text md markdown html htm xhtml docx pdf ssml xml pho"
)
_SPREADSHEET_SUFFIXES = _parse_suffixes("csv tsv xlsx xlsm xls ods")
_RECORDING_SUFFIXES = _parse_suffixes(
    "wav mp3 m4a aac flac ogg oga opus wma aif aiff amr mp4 mov mkv webm avi 3gp"
)
_IMAGE_SUFFIXES = _parse_suffixes("png jpg jpeg gif bmp tif tiff webp heic avif svg")
_STRUCTURED_SUFFIXES = _parse_suffixes(
    "json jsonl ndjson json5 ipynb yaml yml toml ini cfg rtf tex latex bib rst adoc asciidoc typ "
    "eml mht mhtml ics vcf po pot xliff xlf ttml dfxp smi lrc sub scc stl textgrid sql css "
    "properties strings plist resx "
    "doc dot odt fodt odp ppt pptx pages epub mobi fb2 djvu xps zip gz 7z rar"
)
#: Rejected as files, but as text they are also domain names or product names, such as Node.js.
_SOURCE_SUFFIXES = _parse_suffixes("py js ts sh php java org ps")
_FILE_NAME_SUFFIXES = (
    _SUPPORTED_SUFFIXES
    | _SPREADSHEET_SUFFIXES
    | _RECORDING_SUFFIXES
    | _IMAGE_SUFFIXES
    | _STRUCTURED_SUFFIXES
)
PROJECT_SUFFIXES = (".yaml", ".yml")
_MAX_PATH_CHARACTERS = 1000
_MAX_FILE_NAME_WORDS = 6
_ADDRESS = re.compile(r"://|^www\.|\S@\S|\.(?:com|org|net|gov|edu)(?:/|\.\w\w$)", re.IGNORECASE)
#: An Arabic sentence that ends with a Latin file name, as in افتح الملف lesson.txt.
_SENTENCE_WITH_FILE_NAME = re.compile(r"[\u0621-\u064a].*\s(?:[A-Za-z][!-~]*)?\.\w+$")

_SNIFF_LENGTH = 20_000  #: bytes or characters examined at the start of a file
_UNICODE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_CONTROL_BYTES = re.compile(rb"[\0-\x08\x0e-\x19]")
#: The start of each text-based format.
_SIGNATURES = {
    format_name: re.compile(pattern, re.MULTILINE)
    for format_name, pattern in {
        "JSON5": r"\{(?:\s*+'\w++'|\s*?\n\s*+(?://.*+\s*+)*+[A-Za-z_]\w++)\s*+:",
        "JSON": r'[\[\s]*+\{\s*+"[^"\n]*+"\s*+:|\[[\[\s]*+"[^"\n]*+"\s*+(?:,\s*+"|\]\s*+\Z)',
        "RTF": r"\{\\rtf",
        "LaTeX": r"(?:%.*+\s*+)*+\\(?:documentclass|usepackage|begin|chapter|section)\*?[\[{]",
        "PostScript": r"%!PS",
        "XML": r"(?:(?:<\?xml[^>]*+>|<!DOCTYPE[^>]*+>|<!--(?s:.*?)-->)\s*+)*+"
        r"<(?!(?:\w+:)?speak\b|(?:p|div|h\d|b|i|em|strong|span|a|img|br|center|details|table|ul"
        r"|ol|think|style|script)[\s/>])(?P<root>[^\W\d][\w:.-]*+)(?=[\s>])(?s:.*)(?:</|/>)",
        "INI": r"(?:[#;].*+\s*+)*+\[(?a:[\w. -]++)\]\s*?\n[A-Za-z_][\w.-]++ *=",
        # A bare `word = text` line is also an entry of a vocabulary list, or an equation.
        "key=value": r"(?:(?:[#;].*+\s*+)*+(?:[a-z]{2,}+[._][a-z][\w.-]*+ *=.*+"
        r'|"?[A-Za-z_][\w.-]++"? *= *".*";?$)\s*+){2}',
        "MIME": r"(?:[A-Z][\w-]*+:.*+\n(?:[ \t].*+\n)*+)*?(?i:MIME-Version|Content-Type):",
        "vCard/iCalendar": r"BEGIN:V[A-Z]+$",
        "TextGrid": r'File type = "ooTextFile',
        "LRC": r"(?:\[[a-z]++:.*+\s*+)*+(?:\[\d++:\d\d(?:[.:]\d++){1,2}\].*+\s*+){2}",
        "Whisper transcript": r"\[[\d:]++[.,]\d++ --> [\d:]++[.,]\d++\]",
        "YouTube transcript": r"0?0:[0-5]\d\n(?:\D.*+\n){1,3}+\d\d?:[0-5]\d$",
        "MicroDVD": r"\{\d++\}\{\d++\}",
    }.items()
}
#: A project's `scenes` key. A Markdown text may quote one, but does not start with a key.
_PROJECT_SCENES = re.compile(
    r"\A(?:#.*+\s*+)*+(?=[a-z]++:)(?s:.*?)^scenes:[ \t]*+\n\s*+[-#]", re.MULTILINE
)
_YAML_KEY = re.compile(r"[ \t-]*+[a-z_][a-z\d_-]++:(?: |$)")
_YAML_CONTINUATION = re.compile(r"[ \t#]|- |---$")
#: A delimiter as a spreadsheet writes it: no space follows, and it is not a thousands separator.
_CSV_DELIMITER = re.compile(r"(?<!\d)[,;](?!\s|$)|[,;](?!\s|$|\d)")
#: Fewer lines are prose typed without spaces after its commas, unless a column is a batch's text.
_MIN_CSV_ROWS = 3
_TEXT_COLUMN_NAMES = frozenset({"text", "Text", "النص"})


def is_project_file(path: str | os.PathLike[str]) -> bool:
    """Return whether the extension of `path` is that of a project. The file is not opened."""
    return os.fspath(path).lower().endswith(PROJECT_SUFFIXES)


def is_file_name(text: str) -> bool:
    """Return whether all of `text` is the name of an existing file, or of a known file type."""
    text = text.strip()
    match = len(text) <= _MAX_PATH_CHARACTERS and re.fullmatch(r".+(\.\w{1,8})", text)
    if not match:
        return False
    if os.path.isfile(text):  # noqa: PTH113
        return True
    if match[1].lower() not in _FILE_NAME_SUFFIXES or _ADDRESS.search(text):
        return False
    base_name = re.split(r"[/\\]", text)[-1]
    return (
        len(base_name.split()) <= _MAX_FILE_NAME_WORDS
        and not _SENTENCE_WITH_FILE_NAME.search(base_name)
        and not re.search(r"[\u0621-\u064a]\s+[A-Za-z.~][!-~]*[/\\]", text)
    )


def reject_binary_file(data: bytes, name: str, suffix: str, encoding: str | None) -> None:
    """Raise `InputError` if `data`, the content of the file `name`, is not text in any encoding."""
    head = data[:_SNIFF_LENGTH]
    if not _CONTROL_BYTES.search(head) or head.startswith(_UNICODE_MARKS):
        return
    if suffix in _FILE_NAME_SUFFIXES - _SUPPORTED_SUFFIXES:
        _raise_unsupported_type(name, suffix, suffix[1:].upper())
    if not encoding and b"\0" in head:  # with `encoding`, it may be UTF-16 without a mark
        raise InputError(
            "{path} is not plain text, HTML, DOCX or PDF; save it as one of these, "
            "or if it is text, name its encoding with --encoding",
            code="unsupported_binary_file",
            path=name,
        )


def reject_structured_text(text: str, name: str, suffix: str) -> None:
    """Raise `InputError` if the `suffix` or `text` of the file `name` shows a data format."""
    if _PROJECT_SCENES.search(text):
        raise InputError(
            "{path} is a project, not a text; give it to avtts say or avtts render, or open it "
            "as a project in the app (if it has another extension, first save it as .yaml)",
            code="project_given_as_text",
            path=name,
        )
    if suffix in (_FILE_NAME_SUFFIXES | _SOURCE_SUFFIXES) - _SUPPORTED_SUFFIXES:
        _raise_unsupported_type(name, suffix, suffix[1:].upper())
    head = text[:_SNIFF_LENGTH].strip()
    for format_name, signature in _SIGNATURES.items():
        if signature.match(head):
            _raise_unsupported_type(name, suffix, format_name)
    lines = [line for line in head.split("\n")[:50] if line.strip()]
    # Two labeled lines in a text file are more likely a dialogue than a mapping.
    if _is_yaml(lines) and (len(lines) > 2 or suffix not in _SUPPORTED_SUFFIXES):
        _raise_unsupported_type(name, suffix, "YAML")
    if _is_csv(lines):
        raise InputError(
            "{path} looks like a CSV table; give it to avtts batch, or to have it spoken, "
            "save it as text with a space after each comma and semicolon",
            code="text_resembles_csv",
            path=name,
        )


def _is_yaml(lines: list[str]) -> bool:
    other_lines = [line for line in lines if not _YAML_KEY.match(line)]
    has_front_matter = lines.count("---") > 1
    # A mapping has unique keys, while a dialogue repeats the names of its speakers.
    keys = [line.partition(":")[0] for line in lines if line[0].isalpha()]
    return (
        len(lines) - len(other_lines) >= 2
        and len(keys) == len(set(keys))
        and not has_front_matter
        and all(_YAML_CONTINUATION.match(line) for line in other_lines)
    )


def _is_csv(lines: list[str]) -> bool:
    """Return whether `lines` have a header row of short names, and as many fields in each row."""
    rows = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    header = _CSV_DELIMITER.split(rows[0]) if len(rows) > 1 else []
    delimiter = ";" if header and ";" in rows[0] else ","
    return (
        len(header) > 1
        and (len(rows) >= _MIN_CSV_ROWS or not _TEXT_COLUMN_NAMES.isdisjoint(header))
        and all(len(field.split()) <= 2 and "|" not in field for field in header)
        and all(row.count(delimiter) == len(header) - 1 for row in rows)
    )


def _raise_unsupported_type(name: str, suffix: str, format_name: str) -> NoReturn:
    if suffix in _SPREADSHEET_SUFFIXES:
        raise InputError(
            "{path} is a spreadsheet, not a text; give a CSV or XLSX file to avtts batch, "
            "or save its text as a .txt file",
            code="spreadsheet_given_as_text",
            path=name,
        )
    if suffix in _RECORDING_SUFFIXES:
        raise InputError(
            "{path} is a recording, not a text; give it to avtts lipsync",
            code="recording_given_as_text",
            path=name,
        )
    if suffix in _IMAGE_SUFFIXES:
        raise InputError(
            "{path} is an image, not a text; extract its text with an OCR program first",
            code="image_given_as_text",
            path=name,
        )
    raise InputError(
        "{path} is in the {format} format, which avtts does not read; "
        "save its text as plain text, Markdown, HTML, DOCX or PDF",
        code="unsupported_text_format",
        path=name,
        format=format_name,
    )
