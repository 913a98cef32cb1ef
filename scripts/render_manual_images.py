"""Render the manual's pictures of the bulletin, the layouts and the emotions."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PIL import Image

import avtts
from avtts.compositor import Compositor
from avtts.project.model import LAYOUT_NAMES, MediaReference
from avtts.project.reader import read_project
from avtts.render import OffscreenSceneRenderer

ROOT = Path(__file__).parents[1]
BULLETIN_PATH = ROOT / "examples" / "bulletin" / "bulletin.yaml"
GAP_PIXELS = 8
#: A word for the head to say in each emotion: its own name.
EMOTION_WORDS = {
    "neutral": "حياد",
    "joy": "فرح",
    "sadness": "حَزَن",
    "anger": "غضب",
    "fear": "خوف",
    "surprise": "دهشة",
}


def render_scenes(clip: avtts.Clip) -> list[Image.Image]:
    """Return a frame of each scene, from the middle of a word of its last utterance."""
    utterances = {item.shot.scene_index: item for item in clip.timeline.iter_utterances()}
    frames = []
    with (
        OffscreenSceneRenderer("high") as renderer,
        closing(Compositor(clip.render_config)) as compositor,
    ):
        for utterance in utterances.values():
            word = utterance.words[len(utterance.words) // 2] if utterance.words else utterance
            scene = compositor.compose_still(utterance, 0.6 * word.start + 0.4 * word.end)
            frames.append(Image.fromarray(renderer.render_rgba(scene)))
    return frames


def save_montage(rows: Sequence[Sequence[Image.Image]], name: str) -> None:
    width = max(sum(image.width + GAP_PIXELS for image in row) for row in rows) - GAP_PIXELS
    height = sum(row[0].height + GAP_PIXELS for row in rows) - GAP_PIXELS
    montage, top = Image.new("RGB", (width, height), "white"), 0
    for row in rows:
        left = 0
        for image in row:
            montage.paste(image, (left, top))
            left += image.width + GAP_PIXELS
        top += row[0].height + GAP_PIXELS
    montage.save(ROOT / "docs" / "images" / name, quality=88)


def render_bulletin() -> None:
    frames = render_scenes(avtts.speak(BULLETIN_PATH, size=(1280, 720)))
    thumbnails = [frames[index].resize((421, 237), Image.Resampling.LANCZOS) for index in (2, 3, 4)]
    save_montage([[frames[1]], thumbnails], "bulletin.jpg")


def render_layouts() -> None:
    bulletin = read_project(BULLETIN_PATH)
    media = MediaReference(BULLETIN_PATH.with_name("forecast.jpg"))
    scenes = tuple(
        replace(bulletin.scenes[-1], layout=name, media=None if index < 2 else media)
        for index, name in enumerate(LAYOUT_NAMES)
    )
    speakers = {name: replace(speaker, title="") for name, speaker in bulletin.speakers.items()}
    project = replace(bulletin, scenes=scenes, speakers=speakers, logo=None, ticker=())
    rows = [
        [frame.reduce(2) for frame in render_scenes(avtts.speak(project, size=(512, height)))]
        for height in (288, 512, 910)
    ]
    save_montage(rows, "layouts.jpg")


def render_emotions() -> None:
    frames = []
    for index, (emotion, word) in enumerate(EMOTION_WORDS.items()):
        head = ("male", "female")[index % 2]
        clip = avtts.speak(
            word, emotion=emotion, head=head, rate=0.4, size=(400, 400), captions=True
        )
        frames += render_scenes(clip)
    save_montage([frames[:3], frames[3:]], "emotions.jpg")


if __name__ == "__main__":
    render_bulletin()
    render_layouts()
    render_emotions()
