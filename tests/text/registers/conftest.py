import re

import pytest

from avtts.text import phonemes


@pytest.fixture
def transcribe():
    """A function that returns a text's phonemes and pauses, without stress or emphatic vowels."""
    return lambda text, **options: " ".join(
        re.sub(r"[/']|(?<=[aiueo])\.", "", phonemes(text, **options)).split()
    )
