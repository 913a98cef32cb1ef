"""Typed access to the values of a project file, with errors that name the line."""

import contextlib
import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

import yaml

from avtts.core.value_parsing import parse_number, strip_invisible
from avtts.errors import InputError
from avtts.project.yaml_repair import fold_key

#: The keys and list indices that lead to a value, such as `("scenes", 0, "text")`.
type KeyPath = tuple[str | int, ...]

_NULL_VALUES = ("", "~", "null")
_ARABIC_COMMA = re.compile(r"\s*،\s*")
#: An Arabic comma before a conjunction, or inside a number.
_COMMA_IN_SENTENCE = re.compile(r"،\s*+(?:وال|(?:و|ثم|أو|بل|و?لكن)\s)|\d،\d")
_MINUS_SIGNS = str.maketrans("−–", "--")


class Entry:
    """A value of the file at `path`. Every scalar is the text that was typed.

    `entries` collects each entry that is visited, by its `key_path`.
    """

    def __init__(
        self,
        node: yaml.Node,
        path: Path,
        line: int,
        key_path: KeyPath,
        entries: dict[KeyPath, Entry],
    ) -> None:
        self.node, self.path, self.line, self.key_path = node, path, line, key_path
        self._entries = entries
        entries[key_path] = self

    @property
    def key(self) -> str:
        """The nearest key, which for an item is that of its list."""
        return next((key for key in reversed(self.key_path) if isinstance(key, str)), "")

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def plain_text(self) -> str | None:
        """The text of a scalar that has no quotes, or else None."""
        is_plain = isinstance(self.node, yaml.ScalarNode) and not self.node.style
        return self.node.value if is_plain else None

    @property
    def is_null(self) -> bool:
        return self.plain_text in _NULL_VALUES

    def create_error(self, cause: InputError, line: int | None = None) -> InputError:
        """Return `cause` with the file's path and `line`, by default that of this entry."""
        return InputError(
            "{path}, line {line}: {cause}",
            code="error_at_file_line",
            path=self.path,
            line=line or self.line,
            cause=cause,
        )

    @contextlib.contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Add the location of this entry to an `InputError` in the block."""
        try:
            yield
        except InputError as error:
            raise self.create_error(error) from error

    def get_text(self) -> str:
        if not self.is_scalar:
            raise self.create_error(
                InputError(
                    "`{key}` takes one value, not a list or keys; write one value after it, "
                    "in quotes if it has a colon or a bracket",
                    code="expected_scalar",
                    key=self.key,
                )
            )
        return str(self.node.value)

    def get_name(self) -> str:
        """Return the text without the blanks around it."""
        return strip_invisible(self.get_text())

    def get_number(self, example: str, unit_pattern: str = "") -> float:
        """Return the number, without any unit that `unit_pattern` matches after it."""
        text = unicodedata.normalize("NFKC", self.get_name()).translate(_MINUS_SIGNS)
        # A percentage is a fraction, which a quantity with a unit is not.
        with contextlib.suppress(ValueError):
            if not (unit_pattern and re.search("[%٪]", text)):
                return parse_number(re.sub(f"(?i)(?:{unit_pattern})$", "", text))
        raise self.create_value_error(example)

    def create_value_error(self, example: str) -> InputError:
        return self.create_error(
            InputError(
                "cannot read {value!r} as `{key}`; give a value such as {example}",
                code="invalid_project_value",
                value=self.get_name(),
                key=self.key,
                example=example,
            )
        )

    def get_items(self) -> list[Entry]:
        """Return the items of a list, without empty ones. Any other value is a list of one."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        if isinstance(self.node, yaml.SequenceNode) and self.node.flow_style and len(nodes) == 1:
            nodes = self._split_at_arabic_commas(nodes[0])
        items: list[Entry] = []
        for node in nodes:
            item = self._create_child(node, len(items), node)
            if not item.is_null:
                items.append(item)
        return items

    def get_mapping(self, example: str) -> dict[str, Entry]:
        """Return the entries of a mapping whose keys the user chooses, such as names."""
        return self._get_children(example, is_folded=False)

    def get_fields(self, keys: Collection[str], example: str) -> dict[str, Entry]:
        """Return the entries of a mapping that allows only `keys`, without empty ones."""
        children = self._get_children(example, is_folded=True)
        for key, child in children.items():
            if key not in keys:
                raise child.create_error(_create_unknown_key_error(key, keys))
        return {key: child for key, child in children.items() if not child.is_null}

    def _split_at_arabic_commas(self, node: yaml.Node) -> list[yaml.Node]:
        """Return the items in `node`, which is all that a list in brackets contains."""
        if not isinstance(node, yaml.ScalarNode) or node.style:
            return [node]
        if _COMMA_IN_SENTENCE.search(node.value):
            raise self.create_error(
                InputError(
                    "the Arabic comma in `{key}` may separate items or be part of one; "
                    "separate items with `,` or put the single item in quotes",
                    code="ambiguous_list_comma",
                    key=self.key,
                )
            )
        texts = _ARABIC_COMMA.split(node.value)
        return [yaml.ScalarNode(node.tag, text, node.start_mark, node.end_mark) for text in texts]

    def _get_children(self, example: str, *, is_folded: bool) -> dict[str, Entry]:
        if self.is_null:
            return {}
        if not self.is_mapping or any(key.id != "scalar" for key, _ in self.node.value):
            raise self.create_error(
                InputError(
                    "`{key}` takes keys with values; write it as {example}",
                    code="expected_mapping",
                    key=self.key,
                    example=example,
                )
            )
        children: dict[str, Entry] = {}
        for key_node, node in self.node.value:
            key = fold_key(key_node.value) if is_folded else strip_invisible(key_node.value)
            child = self._create_child(node, key, key_node)
            if key in children:
                raise child.create_error(
                    InputError(
                        "`{key}` is already on line {line}; remove one, "
                        "or to start a new scene, put `- ` before its first key",
                        code="duplicate_project_key",
                        key=key,
                        line=children[key].line,
                    )
                )
            children[key] = child
        return children

    def _create_child(self, node: yaml.Node, key: str | int, first_node: yaml.Node) -> Entry:
        line = first_node.start_mark.line + 1
        return Entry(node, self.path, line, (*self.key_path, key), self._entries)


def _create_unknown_key_error(key: str, keys: Collection[str]) -> InputError:
    if similar_keys := difflib.get_close_matches(key, keys, 1, 0.7):
        return InputError(
            "unknown key `{key}`; write `{suggestion}`",
            code="misspelled_project_key",
            key=key,
            suggestion=similar_keys[0],
        )
    return InputError(
        "unknown key `{key}`; check its indentation, or choose from {choices}",
        code="unknown_project_key",
        key=key,
        choices=", ".join(keys),
    )
