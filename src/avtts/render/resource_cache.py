"""A least-recently-used cache of objects that own OpenGL resources."""

from collections.abc import Callable, Hashable
from contextlib import ExitStack
from typing import NamedTuple


class _Entry[T](NamedTuple):
    value: T
    exit_stack: ExitStack
    frame_index: int  #: of the latest use


class ResourceCache[T]:
    """Holds up to `capacity` values, or more while the current and previous frames use them."""

    def __init__(self, exit_stack: ExitStack, capacity: int) -> None:
        self._capacity = capacity
        self._entries: dict[Hashable, _Entry[T]] = {}
        self._frame_index = 0
        exit_stack.callback(self._close)

    def get_or_create(self, key: Hashable, create: Callable[[ExitStack], T]) -> T:
        """Return the value of `key`. `create` adds the release of a new value to its argument."""
        if not (entry := self._entries.pop(key, None)):
            with ExitStack() as on_failure:
                exit_stack = on_failure.enter_context(ExitStack())
                entry = _Entry(create(exit_stack), exit_stack, self._frame_index)
                on_failure.pop_all()
        self._entries[key] = entry._replace(frame_index=self._frame_index)
        return entry.value

    def advance_frame(self) -> None:
        """Evict the excess values that the last frame did not use, and begin the next frame."""
        for key in list(self._entries)[: -self._capacity]:
            if self._entries[key].frame_index < self._frame_index:
                self._entries.pop(key).exit_stack.close()
        self._frame_index += 1

    def _close(self) -> None:
        while self._entries:
            self._entries.popitem()[1].exit_stack.close()
