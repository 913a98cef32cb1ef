import pytest

from avtts.graphics.safe_area import get_safe_area


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((1920, 1080), (96, 54, 1728, 972)),
        ((1080, 1080), (54, 54, 972, 972)),
        ((1080, 1920), (130, 230, 820, 1268)),
        ((1080, 1350), (130, 68, 820, 1145)),  # letterboxed, so the controls cover less of it
    ],
)
def test_get_safe_area(size, expected):
    assert get_safe_area(size) == expected
