"""The fingerprint by which a batch recognizes a finished row.

Manifests store fingerprints, so the serialized form is a file format. Its keys and value types are
spelled out here, independently of the classes that hold the values. Changing one renders every
finished row again.
"""

import hashlib
import math
from collections.abc import Callable
from typing import Any

import msgspec

from avtts.batch.job import Job
from avtts.core.emotions import Emotion
from avtts.runtime.paths import list_synthesis_files


def compute_fingerprint(job: Job) -> str:
    """Return a hash that changes with `job` and with the size or time of a file that it reads."""
    files = [file for group in job.list_input_files().values() for file in group]
    statuses = [file.stat() for file in (*files, *list_synthesis_files())]
    serialized_job = {
        "source": str(job.source),
        # An option that is not set is omitted, and so differs from one set to its default.
        "options": {
            name: _OPTION_SERIALIZERS[name](value)
            for name, value in job.options.get_explicit_values().items()
        },
        "outputs": [str(output) for output in job.outputs],
    }
    if job.slides:
        serialized_job["slides"] = str(job.slides)
    file_versions = [(status.st_size, status.st_mtime_ns) for status in statuses]
    serialized = msgspec.json.encode([serialized_job, file_versions], order="sorted")
    return hashlib.sha256(serialized).hexdigest()


def _serialize_emotion(emotion: Emotion) -> dict[str, list[tuple[str, float]]]:
    return {"parts": [(name, strength) for name, strength in emotion.parts]}


def _serialize_fps(fps: float) -> float:
    """Write an NTSC rate, such as 30000/1001, as the decimal that users type, such as 29.97."""
    is_ntsc = math.isclose(fps * 1.001, round(fps * 1.001), rel_tol=1e-12)
    return round(float(fps), 3) if is_ntsc else float(fps)


_OPTION_SERIALIZERS: dict[str, Callable[[Any], object]] = {
    "background": str,
    "captions": bool,
    "emotion": _serialize_emotion,
    "fps": _serialize_fps,
    "head": str,
    "quality": str,
    "rate": float,
    "seed": int,
    "size": list,
    "view": str,
    "voice": str,
}
