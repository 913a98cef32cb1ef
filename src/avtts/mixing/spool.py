"""An array that grows in an anonymous temporary file, so that memory stays constant."""

import os
import threading
import weakref
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

import numpy as np

from avtts.dsp.types import Float32Array
from avtts.storage.atomic_write import wrap_os_errors


class Spool:
    """A thread-safe sequence of 32-bit floats. Its file is removed when it is collected."""

    def __init__(self) -> None:
        with wrap_os_errors(Path(gettempdir())):
            self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()

    def append(self, rows: Float32Array) -> SpooledArray:
        """Store `rows`, of shape (rows, columns), directly after the previous ones."""
        with self._lock, wrap_os_errors(Path(gettempdir())):
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(rows.astype(np.float32, copy=False).tobytes())
            self._file.flush()
        return SpooledArray(self, offset, len(rows), rows.shape[1])

    def read_into(self, rows: Float32Array, offset: int) -> None:
        """Fill the contiguous array `rows` from the byte `offset`."""
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(rows.data)


class SpooledArray:
    """A two-dimensional array at the byte `offset` of `spool`."""

    __slots__ = ("column_count", "offset", "row_count", "spool")

    def __init__(self, spool: Spool, offset: int, row_count: int, column_count: int) -> None:
        self.spool, self.offset = spool, offset
        self.row_count, self.column_count = row_count, column_count

    def append(self, rows: Float32Array) -> None:
        """Add `rows` to the array, which must be the last one of its spool."""
        self.row_count += self.spool.append(rows).row_count

    def read(self, start: int, stop: int) -> Float32Array:
        """Return the rows from `start` up to `stop`, with zeros for those outside the array."""
        rows = np.zeros((stop - start, self.column_count), np.float32)
        first, last = max(start, 0), min(stop, self.row_count)
        if first < last:
            offset = self.offset + first * rows.strides[0]
            self.spool.read_into(rows[first - start : last - start], offset)
        return rows


def create_spooled_array(column_count: int) -> SpooledArray:
    """Return an empty array in a spool of its own."""
    return SpooledArray(Spool(), 0, 0, column_count)
