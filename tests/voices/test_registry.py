import shutil
from types import SimpleNamespace

import pytest

from avtts.errors import InputError, UnavailableError
from avtts.voices import load_voice, mbrola
from avtts.voices.builtin.voice_file import BUNDLED_PATH


@pytest.fixture
def empty_search_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def test_default_voice_needs_no_external_program(empty_search_path):
    assert type(load_voice()) is type(load_voice("builtin"))


def test_female_default_has_high_base_pitch():
    assert load_voice(female=True).base_pitch > 160


def test_missing_mbrola_program_raises_install_hint(empty_search_path):
    with pytest.raises(UnavailableError, match=r"not on the PATH.*install.*ar2"):
        load_voice("MBROLA_ar2")


def test_missing_mbrola_database_raises_install_hint(load_voice_or_skip, monkeypatch):
    load_voice_or_skip("mbrola-ar1")
    monkeypatch.setattr(mbrola, "_list_database_directories", list)
    with pytest.raises(UnavailableError, match=r"ar1 is not installed.*install"):
        load_voice("mbrola-ar1")


def test_load_voice_finds_database_in_data_directory(load_voice_or_skip, data_directory):
    database_path = data_directory / "voices" / "ar1"
    database_path.parent.mkdir()
    database_path.symlink_to(load_voice_or_skip("mbrola-ar1").database)
    assert load_voice("mbrola-ar1").database == database_path


@pytest.mark.parametrize("name", ["ar1", "", "no/such/voice.onnx", "x" * 5000, "~nobody-at-all/a"])
def test_unknown_voice_error_lists_voice_names(name):
    with pytest.raises(InputError, match="builtin-elder, mbrola-ar1"):
        load_voice(name)


@pytest.mark.parametrize(
    ("name", "value"), [("name", 3), ("name", b"builtin"), ("name", ["builtin"]), ("female", "no")]
)
def test_load_voice_raises_type_error_naming_argument(name, value):
    with pytest.raises(TypeError, match=f"^{name} must be .*, not {type(value).__name__}$"):
        load_voice(**{name: value})


def test_install_hint_outside_linux_names_voice_directory(
    empty_search_path, monkeypatch, data_directory
):
    monkeypatch.setattr(mbrola, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(UnavailableError, match=r"not on the PATH; install MBROLA") as caught:
        load_voice("mbrola-ar1")
    assert str(data_directory / "voices") in str(caught.value)


def test_load_voice_finds_single_voice_in_directory(tmp_path):
    (tmp_path / "._mine.npz").touch()
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="contains no voice; give"):
        load_voice(tmp_path)
    shutil.copy(BUNDLED_PATH, tmp_path / "mine.npz")
    assert load_voice(tmp_path).base_pitch == load_voice().base_pitch


def test_load_voice_accepts_mbrola_file_or_directory(load_voice_or_skip, tmp_path):
    (tmp_path / "ar2").symlink_to(load_voice_or_skip("mbrola-ar2").database)
    assert load_voice(tmp_path).database == tmp_path / "ar2"
    assert load_voice(tmp_path / "ar2") == load_voice(tmp_path)
