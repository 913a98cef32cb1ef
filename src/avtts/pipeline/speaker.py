"""A speaker: a name with a voice and a head, each loaded on first use."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from avtts.project.options import ClipOptions
from avtts.voices import Voice, load_voice

if TYPE_CHECKING:
    from avtts.face.head import Head

#: The heads, and the voices, that stay loaded between clips, as an editor creates one per edit.
CACHE_SIZE = 8


@dataclass(frozen=True)
class Speaker:
    name: str = ""  #: empty for the only speaker of a plain text
    title: str = ""
    options: ClipOptions = field(default_factory=ClipOptions)
    #: The heads of the project's earlier speakers who have no voice of their own.
    earlier_heads: tuple[str | Path, ...] = ()

    @cached_property
    def head(self) -> Head:
        return _load_head(self.options.head, _get_file_version(self.options.head))

    @cached_property
    def voice(self) -> Voice:
        return _load_voice(self.voice_name, _get_file_version(self.voice_name))

    @cached_property
    def voice_name(self) -> str | Path:
        """The effective voice. By default, speakers of one gender alternate between two."""
        if self.options.voice is not None:
            return self.options.voice
        is_female = _is_female(self.options.head)
        names = ("builtin-female", "builtin-female-2") if is_female else ("builtin", "builtin-2")
        return names[sum(_is_female(head) == is_female for head in self.earlier_heads) % 2]


def _is_female(head: str | Path) -> bool:
    # The name test saves loading the default head for audio-only output.
    return head != "male" and _load_head(head, _get_file_version(head)).is_female


def _get_file_version(name: str | Path) -> int | None:
    """Return the modification time of the file `name`, so that a changed one is loaded again."""
    try:
        return Path(name).stat().st_mtime_ns
    except OSError, ValueError:  # a built-in name
        return None


@lru_cache(CACHE_SIZE)
def _load_head(name: str | Path, _file_version: int | None) -> Head:
    from avtts.face.head import load_head

    return load_head(name)


@lru_cache(CACHE_SIZE)
def _load_voice(name: str | Path, _file_version: int | None) -> Voice:
    return load_voice(name)
