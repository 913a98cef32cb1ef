import weakref

import numpy as np
import pytest

from avtts.graphics import ticker as ticker_module
from avtts.graphics.style import create_style
from avtts.graphics.theme import Theme
from avtts.graphics.ticker import SPEED, Ticker
from avtts.render.scene import Rectangle
from tests.graphics.helpers import composite_nodes

ITEMS = ("ارتفاع أسعار النفط 3.5% في تعاملات اليوم " * 3, "إِنَّ", "Markets close higher.")


def create_ticker(items, direction="rtl"):
    style = create_style((1920, 1080), Theme(), direction)
    return Ticker(items, Rectangle(0, 0, 900, 62), style)


def draw_interior(ticker, seconds):
    """Return the pixels between the fades at the two ends."""
    return np.asarray(composite_nodes(ticker.get_nodes(seconds), (900, 62)))[:, 60:-60]


@pytest.mark.parametrize(("direction", "expected_shift"), [("rtl", SPEED), ("ltr", -SPEED)])
@pytest.mark.parametrize("items", [ITEMS, ("عاجل",)], ids=["long", "short"])
def test_ticker_scrolls_continuously_through_its_loop(items, direction, expected_shift):
    ticker = create_ticker(items, direction)
    for seconds in [*range(25), 3600]:
        before, after = (draw_interior(ticker, seconds + step) for step in (0, 1))
        assert after[10:-10].std(axis=(0, 1)).max() > 10  # never blank
        shifted = np.roll(before, expected_shift, axis=1)
        assert np.array_equal(shifted[:, SPEED:-SPEED], after[:, SPEED:-SPEED])


@pytest.mark.parametrize("direction", ["rtl", "ltr"])
def test_tiles_have_no_seams(monkeypatch, direction):
    expected = draw_interior(create_ticker(ITEMS, direction), 12).astype(int)
    monkeypatch.setattr(ticker_module, "TILE_WIDTH", 37)
    assert np.abs(draw_interior(create_ticker(ITEMS, direction), 12) - expected).max() <= 8


def test_long_ticker_keeps_a_bounded_number_of_tiles():
    ticker = create_ticker(tuple(f"الخبر رقم {index} في النشرة" for index in range(200)))
    images = weakref.WeakValueDictionary()
    for seconds in range(0, 400, 5):
        images.update({id(node.image): node.image for node in ticker.get_nodes(seconds)})
    assert len(images) <= 10
