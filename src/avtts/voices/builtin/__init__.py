"""The built-in voices: two small networks and a source-filter vocoder, using only NumPy."""

from avtts.voices.builtin.voice import load_builtin, load_voice_file

__all__ = ["load_builtin", "load_voice_file"]
