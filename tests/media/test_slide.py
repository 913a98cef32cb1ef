import http.server
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from PIL import Image

from avtts.errors import InputError, UnavailableError
from avtts.media import libreoffice, slide
from avtts.media.visual import open_visual
from tests.presentations import get_slide_number, write_pptx


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "avtts" / "slides-1"


def hide_libreoffice(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(libreoffice, "_list_install_directories", list)


def draw_slide(path, number):
    return open_visual(path, number).get_frame(0, (160, 90))


def test_slides_keep_their_numbers_and_are_cached_by_content(tmp_path, monkeypatch):
    path = write_pptx(tmp_path / "--درس #1.pptx", ["", "", ""], hidden={2})
    assert [get_slide_number(draw_slide(path, number)) for number in (3, 1, 2)] == [3, 1, 2]
    hide_libreoffice(monkeypatch)
    assert get_slide_number(draw_slide(shutil.copy(path, tmp_path / "copy.pptx"), 3)) == 3

    visual = open_visual(write_pptx(path, ["", ""]), 1)  # only a frame needs LibreOffice
    assert visual.size == (1920, 1080)
    with pytest.raises(UnavailableError, match=r"libreoffice\.org.*--slides"):
        visual.get_frame(0, (160, 90))
    with pytest.raises(InputError, match="has no slide 3; choose a slide from 1 to 2"):
        open_visual(path, 3)


def test_cache_evicts_the_least_recently_used_files(tmp_path, monkeypatch, cache_directory):
    monkeypatch.setattr(slide, "MAX_CACHE_BYTES", 1_500_000)
    cache_directory.mkdir(parents=True)
    for seconds, name in enumerate(("old", "recent")):
        (cached_path := cache_directory / f"{name}.pdf").write_bytes(bytes(1_000_000))
        os.utime(cached_path, (seconds, seconds))
    draw_slide(write_pptx(tmp_path / "deck.pptx", [""]), 1)
    names = {path.stem for path in cache_directory.iterdir()}
    assert len(names) == 2 and "recent" in names and "old" not in names


def test_linked_images_are_not_loaded(tmp_path):
    """The two conversions are concurrent, so each also runs beside another LibreOffice."""
    Image.new("RGB", (16, 9), "red").save(image_path := tmp_path / "private.png")
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    def draw_with_link(index, url):
        (directory := tmp_path / str(index)).mkdir()
        path = write_pptx(directory / "deck.pptx", [""], linked_image=url)
        return np.asarray(draw_slide(libreoffice.convert_to_pdf(path, directory), 1), int)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server, ThreadPoolExecutor() as pool:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        urls = image_path.as_uri(), f"http://127.0.0.1:{server.server_port}/private.png"
        frames = list(pool.map(draw_with_link, range(2), urls))
        server.shutdown()
    assert not requests
    assert all((frame[..., 0] - frame[..., 1]).mean() < 5 for frame in frames)


def test_timeout_ends_every_process(tmp_path, monkeypatch):
    (program := tmp_path / "soffice").write_text(
        f"#!/bin/sh\nsleep 99 &\necho $! >{program}.pid\nwait"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(libreoffice, "TIMEOUT_SECONDS", 1)
    with pytest.raises(UnavailableError, match=r"did not draw .*deck\.pptx within 1 s"):
        draw_slide(write_pptx(tmp_path / "deck.pptx", [""]), 1)
    pid = int((tmp_path / "soffice.pid").read_text())
    processes = [process for process in psutil.process_iter(["status"]) if process.pid == pid]
    _, alive = psutil.wait_procs(processes, 1)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_failed_conversion_gives_the_fix(tmp_path, monkeypatch):
    (tmp_path / "soffice").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnavailableError, match="check that LibreOffice Impress is installed"):
        draw_slide(write_pptx(tmp_path / "deck.pptx", [""]), 1)
