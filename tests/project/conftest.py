import numpy as np
import pytest
import soundfile
from PIL import Image

from avtts.project.reader import read_project


@pytest.fixture
def project_directory(tmp_path):
    """A directory with an image, a two-page PDF and a recording."""
    image = Image.new("RGB", (32, 18), "red")
    image.save(tmp_path / "logo.png")
    image.save(tmp_path / "deck.pdf", save_all=True, append_images=[image])
    (tmp_path / "audio").mkdir()
    soundfile.write(tmp_path / "audio" / "bed.wav", 0.1 * np.sin(np.arange(8000) / 5), 16000)
    return tmp_path


@pytest.fixture
def read_content(project_directory):
    """A function that writes a project file in `project_directory`, and reads it."""

    def read(content, **options):
        path = project_directory / "project.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_project(path, **options)

    return read
