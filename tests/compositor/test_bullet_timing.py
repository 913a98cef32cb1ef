import pytest
from hypothesis import given
from hypothesis import strategies as st

from avtts.compositor.bullet_timing import find_bullet_offsets


@pytest.mark.parametrize(
    ("bullets", "text", "expected_words"),
    [
        (["الماء", "الهواء"], "نحتاج إلى ماء وإلى هواء نقي", ["ماء", "هواء"]),
        (["أمطار", "رياح قوية"], "غدا تهطل الْأَمْطَارُ، وتهب والرياح القوية", ["الْأَمْطَارُ", "والرياح"]),
        (
            ["الماء يغلي", "الماء يتجمد"],
            "هنا الماء يغلي، وبعد ساعات طويلة جدا والماء يتجمد",
            ["الماء", "والماء"],
        ),
        (["600 وظيفة", "Python"], "توفر 600 وظيفة لمبرمجي python", ["600", "python"]),
        (["الشمس", "لا يذكر", "القمر"], "الشمس ب ج د هـ و القمر", ["الشمس", "د", "القمر"]),
    ],
)
def test_bullet_appears_at_its_first_word(bullets, text, expected_words):
    offsets = find_bullet_offsets(bullets, text)
    assert [text[offset:].split()[0].rstrip("،") for offset in offsets] == expected_words


WORDS = st.lists(st.sampled_from(["ماء", "هواء", "نار", "في", "!", "25"]), max_size=8).map(" ".join)


@given(st.lists(WORDS, min_size=1, max_size=5), WORDS)
def test_offsets_ascend_within_the_text(bullets, text):
    offsets = find_bullet_offsets(bullets, text)
    assert len(offsets) == len(bullets)
    assert offsets == sorted(offsets)
    assert 0 <= offsets[0] <= offsets[-1] < max(len(text), 1)
