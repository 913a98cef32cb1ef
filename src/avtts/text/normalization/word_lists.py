"""The named word lists of `assets/text/word_lists.txt`."""

import functools

from avtts.text.arabic.orthography import build_word_set
from avtts.text.arabic.resources import read_table_rows

_read_rows = functools.cache(read_table_rows)


@functools.cache
def load_word_list(name: str) -> frozenset[str]:
    """Return the undiacritized words of the list `name`, each with and without its alif hamzas."""
    return build_word_set(" ".join(words for key, words in _read_rows("word_lists") if key == name))
