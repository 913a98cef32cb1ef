"""Compares the run time of projects with that of a plain clip of the same text and size.

    python benchmarks/scene_speed.py

Each is timed as a command, from a cold start, and the runs are interleaved.
"""

import tempfile
from dataclasses import replace
from itertools import batched, cycle, islice
from pathlib import Path

import click
import numpy as np
from render_speed import SENTENCES, run_render_command, select_sentences

import avtts
from avtts.project.model import MediaReference, Project, SceneConfig
from avtts.project.options import ClipOptions
from avtts.project.reader import read_project
from avtts.project.writer import write_project

EXAMPLE_DIRECTORY = Path(__file__).parents[1] / "examples"
SENTENCES_PER_SLIDE = 3


def create_projects(sentences: list[str]) -> dict[str, Project]:
    """Return projects that speak `sentences`, by a description of their layout."""
    bulletin = read_project(EXAMPLE_DIRECTORY / "bulletin" / "bulletin.yaml")
    bulletin = replace(bulletin, options=ClipOptions())
    names = list(bulletin.speakers)
    dialogue = "\n".join(f"{names[index % 2]}: {line}" for index, line in enumerate(sentences))
    two_shot = SceneConfig(layout="two-shot", text=dialogue)
    slides = tuple(
        SceneConfig(
            layout="corner",
            media=MediaReference(EXAMPLE_DIRECTORY / "lecture" / "slides.pdf", index % 3 + 1),
            text=" ".join(batch),
        )
        for index, batch in enumerate(batched(sentences, SENTENCES_PER_SLIDE, strict=False))
    )
    video = MediaReference(EXAMPLE_DIRECTORY / "bulletin" / "solar.mp4")
    return {
        "corner, with fading slides": Project(scenes=slides, transition="fade"),
        "two-shot": Project(scenes=(two_shot,), speakers=bulletin.speakers),
        "two-shot, ticker and music": replace(bulletin, scenes=(two_shot,)),
        "side, with a video": Project(scenes=(SceneConfig(media=video, text=" ".join(sentences)),)),
        "voice-over": Project(scenes=tuple(replace(s, layout="voice-over") for s in slides)),
    }


def measure_long_project(directory: Path) -> None:
    """Print the peak memory of the bulletin's scenes, repeated up to 100 scenes and an hour."""
    bulletin = read_project(EXAMPLE_DIRECTORY / "bulletin" / "bulletin.yaml")
    texts = cycle(SENTENCES)
    scenes = [
        replace(scene, text=scene.text + " ".join(islice(texts, 7)), duration=36.0)
        for scene in islice(cycle(bulletin.scenes), 100)
    ]
    for scene_count in (12, 100):
        path = directory / "long.yaml"
        write_project(replace(bulletin, scenes=tuple(scenes[:scene_count])), path)
        arguments = ["-f", str(path), "--size", "320x180", "--fps", "10"]
        seconds, megabytes = run_render_command(arguments, directory)
        minutes = avtts.speak(path).duration / 60
        print(f"{scene_count} scenes, {minutes:.0f} minutes: {seconds:.0f} s, {megabytes:.0f} MB")


@click.command(help=__doc__)
@click.option("--seconds", default=30.0, help="Duration of the speech.")
@click.option("--runs", "run_count", default=3, help="Runs of each command; the median is shown.")
@click.option("--long", is_flag=True, help="Measure the peak memory of a long project instead.")
def main(seconds: float, run_count: int, long: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        directory, sentences = Path(name), select_sentences(seconds)
        if long:
            measure_long_project(directory)
            return
        sources = {"plain": directory / "plain.txt"}
        sources["plain"].write_text(" ".join(sentences), "utf-8")
        for index, (label, project) in enumerate(create_projects(sentences).items()):
            sources[label] = directory / f"{index}.yaml"
            write_project(project, sources[label])
        runs = [
            [run_render_command(["-f", str(path)], directory)[0] for path in sources.values()]
            for _ in range(run_count)
        ]
        durations = [avtts.speak(path).duration for path in sources.values()]
        costs = np.median(runs, axis=0) / durations
        for label, duration, cost in zip(sources, durations, costs, strict=True):
            ratios = f"{1 / cost:4.1f}x real time  {cost / costs[0]:.2f} of plain"
            print(f"{label:28}{duration:5.1f} s  {ratios}")


if __name__ == "__main__":
    main()
