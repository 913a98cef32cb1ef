"""Reading YAML files into validated, typed records."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import msgspec
import yaml

from avtts.errors import InputError
from avtts.runtime.paths import ASSETS
from avtts.storage.text_file import read_text

MAX_FILE_BYTES = 1_000_000
MAX_VALUE_COUNT = 100_000
MAX_DEPTH = 20


# libyaml parses the bundled files ten times faster, which shortens every cold start.
class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """Reject a duplicate key, whose first value PyYAML would drop silently."""
        keys = set()
        for key, _ in node.value:
            if str(key.value) in keys:
                problem = f"duplicate key {key.value}"
                raise yaml.MarkedYAMLError(None, None, problem, key.start_mark)
            keys.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml[T](path: Path, schema: type[T]) -> T:
    """Read the file at `path` as an instance of `schema`, a type that msgspec can convert to.

    Raises:
        InputError: The file is unreadable, too large or invalid. The message gives the location.
    """
    is_bundled = path.is_relative_to(ASSETS)  # trusted, so the size check can be skipped
    content = path.read_text("utf-8") if is_bundled else read_text(path, max_bytes=MAX_FILE_BYTES)
    try:
        if not is_bundled:
            _check_size(content, path, MAX_VALUE_COUNT)
        data = yaml.load(content, _Loader)
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        reason = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        if "\t" in content:
            raise InputError(
                "{path} is not valid YAML: {reason}; indent with spaces, not tabs",
                code="yaml_tab_indent",
                path=path,
                reason=reason,
            ) from error
        raise InputError(
            "{path} is not valid YAML: {reason}; correct it there",
            code="invalid_yaml",
            path=path,
            reason=reason,
        ) from error
    return validate_data(data, schema, location=str(path))


def compose_yaml(content: str, path: Path, *, max_value_count: int) -> yaml.Node | None:
    """Return the node tree of `content`, which keeps each scalar's text and position.

    An empty document gives None. An `InputError` names `path` and the line.
    """
    try:
        _check_size(content, path, max_value_count)
        node: yaml.Node | None = yaml.compose(content, _Loader)
    except yaml.YAMLError as error:
        line, cause = _explain_syntax_error(error, content)
        raise InputError(
            "{path}, line {line}: {cause}",
            code="error_at_file_line",
            path=path,
            line=line,
            cause=cause,
        ) from error
    return node


def _explain_syntax_error(error: yaml.YAMLError, content: str) -> tuple[int, InputError]:
    """Return the number of the line that causes `error`, and an error that gives the fix."""
    if isinstance(error, yaml.reader.ReaderError):
        line = content.count("\n", 0, content.find(chr(error.character))) + 1
        return line, InputError(
            "the control character U+{code_point:04X} is not allowed; delete it",
            code="yaml_control_character",
            code_point=error.character,
        )
    context, problem = getattr(error, "context", None) or "", getattr(error, "problem", "")
    # An unclosed quote or bracket is detected far below its line.
    is_unclosed = any(word in context for word in ("flow", "quoted", "simple key"))
    mark = getattr(error, "context_mark" if is_unclosed else "problem_mark", None)
    lines = content.split("\n")
    index = min(mark.line if mark else 0, len(lines) - 1)
    if lines[index].lstrip(" ").startswith("\t"):
        return index + 1, InputError(
            "the indentation mixes tabs and spaces; indent with spaces only",
            code="yaml_mixed_indentation",
        )
    if is_unclosed and "simple key" not in context:
        return index + 1, InputError(
            "invalid YAML ({reason}); close each quote and bracket, separate items with `,`, "
            "and put text that has `:`, `#` or a backslash in single quotes",
            code="yaml_invalid_value",
            reason=problem,
        )
    return index + 1, InputError(
        "invalid YAML ({reason}); write `key: value`, align the line with the other keys of its "
        "entry, and close any quote above it",
        code="yaml_invalid_structure",
        reason=problem,
    )


def validate_data[T](data: object, schema: type[T], *, location: str) -> T:
    """Convert parsed `data` to `schema`, or raise an `InputError` that names `location`."""
    try:
        return msgspec.convert(data, schema)
    except msgspec.ValidationError as error:
        raise InputError(
            "{location}: {reason}; correct that entry",
            code="invalid_entry",
            location=location,
            reason=str(error),
        ) from error


def _check_size(content: str, path: Path, max_value_count: int) -> None:
    """Check limits before loading: deep nesting overflows the stack, and aliases multiply."""
    value_count, anchor_sizes = 0, dict[str | None, int]()
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        value_count += (
            anchor_sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        )
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, value_count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start_count = open_collections.pop()
            anchor_sizes[anchor] = value_count - start_count
        if len(open_collections) > MAX_DEPTH or value_count > max_value_count:
            raise InputError(
                "{path}, line {line}: the file exceeds the limit of {max_depth} levels "
                "and {max_values:,} values; simplify it",
                code="yaml_too_complex",
                path=path,
                line=event.start_mark.line + 1 if event.start_mark else 1,
                max_depth=MAX_DEPTH,
                max_values=max_value_count,
            )
