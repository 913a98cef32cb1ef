from fractions import Fraction

import numpy as np
import pytest

from avtts import InputError
from avtts.project.options import ClipOptions


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("head", "Female ", "female"),
        ("head", "أنثى", "female"),
        ("head", "./male", "./male"),
        ("view", "Three Quarter", "three-quarter"),
        ("view", "جانبي", "side"),
        ("background", "الأخضر", "green"),
        ("background", "#204060", "#204060"),
        ("rate", "١٫٥", 1.5),
        ("rate", "1,5", 1.5),
        ("size", "٦٤٠ × ٣٦٠", (640, 360)),
        ("size", np.array([640, 360]), (640, 360)),
        ("captions", "no", False),
        ("captions", True, True),
        ("fps", "29.97", 30000 / 1001),
        ("fps", 23.976, 24000 / 1001),
        ("fps", "23,98", 24000 / 1001),
        ("fps", 59.94, 60000 / 1001),
        ("fps", Fraction(30000, 1001), 30000 / 1001),
        ("fps", "29.9", 29.9),
        ("fps", 30, 30),
    ],
)
def test_override_parses_spelling_variants(name, value, expected):
    assert ClipOptions().override(voice=None, **{name: value}).get_explicit_values() == {
        name: expected
    }


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seed", 1.5),
        ("fps", "30/0"),
        ("size", 640),
        ("background", (0, 9, 0)),
        ("captions", "maybe"),
        ("emtion", ""),
    ],
)
def test_override_error_names_the_option(name, value):
    with pytest.raises(InputError, match=name):
        ClipOptions().override(**{name: value})
