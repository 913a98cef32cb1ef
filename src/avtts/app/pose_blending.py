"""The cross-fade between two animations of a face."""

from avtts.dsp.interpolation import smoothstep
from avtts.face.controls import CONTROLS, LIP_SHAPES, MUSCLES, TONGUE_CONTROLS, Pose

#: The mouth fades faster, to be ready for the first phone.
BLEND_SECONDS, MOUTH_BLEND_SECONDS = 0.35, 0.08
_MOUTH_CONTROLS = frozenset({*MUSCLES, *LIP_SHAPES, *TONGUE_CONTROLS, "seal", "tuck", "jaw"})


def blend_poses(start: Pose, end: Pose, elapsed_seconds: float) -> Pose:
    """Return the pose `elapsed_seconds` into a cross-fade from `start` to `end`."""
    face_weight = float(smoothstep(elapsed_seconds / BLEND_SECONDS))
    mouth_weight = float(smoothstep(elapsed_seconds / MOUTH_BLEND_SECONDS))
    weights = {name: mouth_weight if name in _MOUTH_CONTROLS else face_weight for name in CONTROLS}
    return {
        name: (1 - weight) * start.get(name, 0.0) + weight * end.get(name, 0.0)
        for name, weight in weights.items()
    }
