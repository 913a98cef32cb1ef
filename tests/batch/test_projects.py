import json
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from PIL import Image

import avtts
from tests.presentations import get_slide_number, write_pdf, write_pptx

PROJECT = """version: 1
size: 96x54
scenes:
  - {layout: voice-over, media: "media/deck.pdf#2", text: نعم}
  - {layout: voice-over, media: media/photo.png, text: لا}
"""


@pytest.fixture(autouse=True)
def create_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (media_directory := tmp_path / "show" / "media").mkdir(parents=True)
    write_pdf(media_directory / "deck.pdf", [1, 2, 3])
    Image.new("RGB", (16, 9), "lime").save(media_directory / "photo.png")
    (tmp_path / "show" / "show.yaml").write_text(PROJECT, "utf-8")
    write_pptx(tmp_path / "lesson.pptx", ["نعم", "لا"])
    write_pdf(tmp_path / "lesson.pdf", [4, 5])


def run_batch(*rows, output_directory="out", **options):
    Path("jobs.csv").write_text("\n".join(rows), "utf-8")
    batch = avtts.Batch("jobs.csv", output_directory, **options)
    return sorted(batch, key=lambda outcome: outcome.row)


def list_rendered_rows(outcomes):
    assert not any(outcome.error for outcome in outcomes), outcomes
    return [outcome.row for outcome in outcomes if not outcome.was_finished]


def test_rows_are_redone_when_their_media_changes(tmp_path):
    rows = (
        "text,input,output,size,الشرائح",
        ",show/show.yaml,a.png,64x36,",
        ",lesson.pptx,b.json,,",
        "[slide 3] نعم,,c.png,160x90,show/media/deck.pdf",
    )
    assert list_rendered_rows(run_batch(*rows, slides="lesson.pdf")) == [2, 3, 4]
    with Image.open("out/a.png") as project_frame, Image.open("out/c.png") as lecture_frame:
        assert (project_frame.size, get_slide_number(project_frame)) == ((64, 36), 2)
        assert get_slide_number(lecture_frame) == 3
    words = json.loads((tmp_path / "out/b.json").read_bytes())["words"]
    assert [word["text"] for word in words] == ["نعم", "لا"]
    assert list_rendered_rows(run_batch(*rows, slides="lesson.pdf")) == []

    Image.new("RGB", (16, 9), "red").save("show/media/photo.png")
    write_pdf(tmp_path / "lesson.pdf", [6, 7])
    assert list_rendered_rows(run_batch(*rows, slides="lesson.pdf")) == [2, 3]


@pytest.mark.parametrize(
    ("project_suffix", "strength", "has_failed"),
    [("", "", False), ("", "0.5", True), ("logo: [", "", True)],
)
def test_outputs_never_replace_media(tmp_path, project_suffix, strength, has_failed):
    (tmp_path / "show" / "show.yaml").write_text(PROJECT + project_suffix, "utf-8")
    expected = (path := tmp_path / "show/media/photo.png").read_bytes()
    rows = ("text,input,output,strength", f",show/show.yaml,a.json,{strength}", "نعم,,photo.png,")
    outcomes = run_batch(*rows, output_directory=path.parent, overwrite=True)
    assert [bool(outcome.error) for outcome in outcomes] == [has_failed, True]
    assert path.read_bytes() == expected


def test_media_travels_to_a_cluster(tmp_path):
    def block_client_files():
        def audit(event, arguments):
            if event == "open" and str(arguments[0]).startswith(str(tmp_path)):
                raise PermissionError(arguments[0])

        sys.addaudithook(audit)

    rows = ("input,output,slides", "show/show.yaml,a.png,", "lesson.pptx,b.png,lesson.pdf")
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        client.run(block_client_files)
        outcomes = run_batch(*rows, scheduler=cluster.scheduler_address, size=(160, 90))
    assert list_rendered_rows(outcomes) == [2, 3]
    with Image.open("out/a.png") as project_frame, Image.open("out/b.png") as lecture_frame:
        assert (get_slide_number(project_frame), get_slide_number(lecture_frame)) == (2, 4)
