"""Time every command and format, through the command line and the API, on three text lengths.

    python benchmarks/commands.py [--only .wav --only batch ...]

The command line is timed from a cold start, and the API once loaded. Frames are 1280x720.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from render_speed import SENTENCES, select_sentences

import avtts
import avtts.text
from avtts.export import FORMATS

STAGES = ("normalize", "diacritize", "phonemes")
VARIANTS = {".mp4 with captions": "a.mp4", ".png frames": "a%05d.png"}
TASKS = (*STAGES, *FORMATS, *VARIANTS, "batch")


def measure_seconds(work: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    work()
    return time.perf_counter() - start_time


def run_command(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "avtts", *arguments], capture_output=True, check=True)


def create_runners(task: str, text: str, directory: Path) -> tuple[Callable[[], object], ...]:
    """Return two functions that do `task`: through the command line, and through the API."""
    if task in STAGES:
        return partial(run_command, task, text), partial(getattr(avtts.text, task), text)
    if task == "batch":  # one row and one .wav file per sentence
        sheet = directory / "jobs.csv"
        sheet.write_text("text\n" + text.replace(". ", ".\n").replace("؟ ", "؟\n"), "utf-8")
        return (
            partial(run_command, "batch", sheet, "-o", directory / "a", "--format", "wav"),
            lambda: list(avtts.Batch(sheet, directory / "b", formats=["wav"])),
        )
    path, captions = directory / VARIANTS.get(task, f"a{task}"), "captions" in task
    return (
        partial(run_command, "render", text, "-o", path, *["--captions"] * captions),
        lambda: avtts.speak(text, captions=captions).save(path),
    )


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(TASKS), multiple=True, default=TASKS)
@click.option("--long", default=600.0, help="Seconds of speech in the longest text.")
@click.option("--long-api/--no-long-api", default=True, help="Time that through the API too.")
def main(only: tuple[str, ...], long: float, long_api: bool) -> None:
    texts = ["مرحبا", " ".join(SENTENCES[:4]), " ".join(select_sentences(long))]
    for arguments in (["--help"], ["doctor"]):
        print(f"avtts {arguments[0]}: {measure_seconds(partial(run_command, *arguments)):.2f} s")
    print("| Seconds |", " | ".join(f"{avtts.speak(text).duration:.0f} s" for text in texts), "|")
    for task in only:
        cells = []
        for text in texts:
            with tempfile.TemporaryDirectory() as directory:
                run_by_command, run_by_api = create_runners(task, text, Path(directory))
                if text is texts[0] and task != "batch":
                    run_by_api()
                runners = (
                    [run_by_command, run_by_api]
                    if long_api or text is not texts[-1]
                    else [run_by_command]
                )
                cells.append(" / ".join(f"{measure_seconds(runner):.2f}" for runner in runners))
        print(f"| {task} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
