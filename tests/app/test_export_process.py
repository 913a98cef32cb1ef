import pytest

from avtts.app.export_process import _run_export
from avtts.project.model import Project, SceneConfig
from avtts.runtime.worker import WorkerProcess


@pytest.mark.parametrize(
    ("output_name", "existing_name", "is_confirmed", "is_replaced"),
    [
        ("a.srt", "a.srt", True, True),
        ("a.srt", "a.srt", False, False),
        ("%d.png", "2.png", True, False),
    ],
)
def test_export_replaces_only_confirmed_file(
    tmp_path, output_name, existing_name, is_confirmed, is_replaced
):
    (existing := tmp_path / existing_name).write_text("edited")
    worker = WorkerProcess(
        _run_export,
        Project(scenes=(SceneConfig(text="نعم"),)),
        tmp_path / output_name,
        is_confirmed,
    )
    worker.start()
    with worker.connection as connection:
        while isinstance(result := connection.recv(), float):
            pass
    assert (existing.read_bytes() != b"edited") == is_replaced
    assert result == existing if is_replaced else result.code == "output_exists"
