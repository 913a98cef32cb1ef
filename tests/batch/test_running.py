import json
import os
import signal
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster
from PIL import Image

import avtts

COMMAND = [sys.executable, "-m", "avtts", "batch", "jobs.csv", "-o", "out"]


@pytest.fixture(autouse=True)
def use_empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_lines(tmp_path, *rows, name="jobs.csv"):
    (tmp_path / name).write_text("\n".join(rows), encoding="utf-8")


def list_files(directory):
    return sorted(
        p.relative_to(directory).as_posix() for p in directory.rglob("*") if p.suffix != ".sqlite"
    )


def test_batch_continues_after_invalid_rows_and_resumes(tmp_path):
    rows = [
        "text,output,emotion",
        "نعم,a.wav",
        "لا,b.wav,glee",
        "شكرا,c/d.json",
        "لا,A.wav",
        "لا,../e.wav",
    ]
    write_lines(tmp_path, *rows)
    result = subprocess.run(COMMAND, capture_output=True, text=True)
    assert result.returncode == 1
    assert sorted(result.stdout.split()) == ["out/a.wav", "out/c/d.json"]
    for part in ("row 3: unknown emotion", "row 5: row 2 writes", "row 6: ", "3 of 5 rows failed"):
        assert part in result.stderr
    assert list_files(tmp_path) == ["jobs.csv", "out", "out/a.wav", "out/c", "out/c/d.json"]

    write_lines(tmp_path, *rows[:2], "لا,b.wav,joy", "عفوا,c/d.json")
    outcomes = {outcome.row: outcome for outcome in avtts.Batch("jobs.csv", "out")}
    assert {row: outcome.was_finished for row, outcome in outcomes.items()} == {
        2: True,
        3: False,
        4: False,
    }
    assert json.loads((tmp_path / "out/c/d.json").read_bytes())["words"][0]["text"] == "عفوا"

    (tmp_path / "out/a.wav").unlink()
    assert [
        outcome.row for outcome in avtts.Batch("jobs.csv", "out") if not outcome.was_finished
    ] == [2]


def test_batch_refuses_escaping_link_and_own_sheet_even_with_overwrite(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link").symlink_to(tmp_path)
    write_lines(tmp_path, "text,output", "نعم,link/a.wav", "نعم,jobs.csv", name="out/jobs.csv")
    linked, sheet = avtts.Batch("out/jobs.csv", "out", overwrite=True)
    assert "leads out of the output directory" in linked.error
    assert "is also an input" in sheet.error
    assert (tmp_path / "out/jobs.csv").read_text(encoding="utf-8").startswith("text")
    assert not (tmp_path / "a.wav").exists()


def test_interrupt_keeps_finished_rows_and_removes_staging_directories(tmp_path):
    write_lines(tmp_path, "text,output", "نعم,a.wav", f"{'نعم ولا. ' * 20_000},b.wav")
    with subprocess.Popen(
        COMMAND,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as batch:
        assert batch.stdout.readline() == b"out/a.wav\n"
        os.killpg(batch.pid, signal.SIGINT)
        assert b"Traceback" not in batch.communicate()[1]
    assert batch.returncode == 130
    assert list_files(tmp_path / "out") == ["a.wav"]


def test_concurrent_runs_both_succeed(tmp_path):
    write_lines(tmp_path, "text,output", *(f"{n},{n}.json" for n in range(8)))
    runs = [subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert list_files(tmp_path / "out") == [f"{n}.json" for n in range(8)]


def test_outcome_has_messages_and_codes_from_worker(tmp_path):
    write_lines(tmp_path, "text,output,rate", "نعم 🎉,a.json,", "نعم,b.json,9")
    warned, failed = sorted(avtts.Batch("jobs.csv", "out"), key=lambda outcome: outcome.row)
    with pytest.warns(avtts.AvttsWarning) as records:
        avtts.speak("نعم 🎉")
    with pytest.raises(avtts.InputError) as raised:
        avtts.speak("نعم", rate=9)
    warning = records[0].message
    assert (warned.warnings, warned.warning_codes) == ([str(warning)], [warning.code])
    assert (failed.error, failed.error_code) == (str(raised.value), raised.value.code)


def test_cluster_without_shared_files_survives_killed_worker(tmp_path, data_directory):
    write_lines(tmp_path, "شكرا", name="درس.txt")
    Image.new("RGB", (8, 8), "lime").save(tmp_path / "wall.png")
    long_rows = (f"{'نعم ولا. ' * 150},,{n}.wav" for n in range(3))
    write_lines(
        tmp_path,
        "text,input,output,background",
        ",درس.txt,a.json",
        "نعم,,b.png,wall.png",
        *long_rows,
    )
    (data_directory / "emotions.yaml").write_text("pride: {}")

    def block_client_files():
        def reject_open(event, arguments):
            if event == "open" and str(arguments[0]).startswith(
                (str(tmp_path), str(data_directory))
            ):
                raise FileNotFoundError(arguments[0])

        sys.addaudithook(reject_open)

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        client.register_worker_callbacks(block_client_files)  # also on a restarted worker
        batch = avtts.Batch(
            "jobs.csv", "out", scheduler=cluster.scheduler_address, emotion="pride", size=(64, 64)
        )
        outcomes = []
        for outcome in batch:
            outcomes.append(outcome)
            if len(outcomes) == 1:
                kill_busy_worker(client)
    assert [outcome.error for outcome in outcomes] == [None] * 5
    assert list_files(tmp_path / "out") == ["0.wav", "1.wav", "2.wav", "a.json", "b.png"]
    assert len({(tmp_path / f"out/{n}.wav").read_bytes() for n in range(3)}) == 1
    assert json.loads((tmp_path / "out/a.json").read_bytes())["words"][0]["emotion"] == "pride"
    assert Image.open(tmp_path / "out/b.png").getpixel((0, 0)) == (0, 255, 0)


def kill_busy_worker(client):
    for _ in range(500):
        if busy := [address for address, tasks in client.processing().items() if tasks]:
            return os.kill(client.run(os.getpid, workers=busy[:1])[busy[0]], signal.SIGKILL)
        time.sleep(0.01)
    pytest.fail("no worker was busy")
