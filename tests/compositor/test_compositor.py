"""Rendered frames of each layout, graphic and transition."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import avtts
from avtts.compositor import Compositor
from avtts.graphics.safe_area import get_safe_area
from avtts.pipeline.timeline import FADE_SECONDS
from avtts.project.model import MediaReference, Project, Region, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions
from avtts.render import OffscreenSceneRenderer
from avtts.render.scene import HeadNode

SIZES = {"16:9": (480, 270), "9:16": (270, 480), "1:1": (320, 320)}
SPEAKERS = {
    "ليلى": SpeakerConfig(title="مذيعة", options=ClipOptions().override(head="female")),
    "عمر": SpeakerConfig(title="مراسل"),
}
MAGENTA, CYAN = (255, 0, 255), (0, 255, 255)


@pytest.fixture(scope="module")
def renderer():
    with OffscreenSceneRenderer("standard") as renderer:
        yield renderer


@pytest.fixture(scope="module")
def media(tmp_path_factory):
    """A magenta 4:3 picture with a cyan border, so that cropping shows."""
    image = Image.new("RGB", (800, 600), CYAN)
    image.paste(MAGENTA, (40, 40, 760, 560))
    image.save(path := tmp_path_factory.mktemp("media") / "picture.png")
    return MediaReference(path)


def speak_scenes(*scenes, size=SIZES["16:9"], captions=False, **fields):
    project = Project(scenes=scenes, speakers=SPEAKERS, loudness=None, **fields)
    return avtts.speak(project, size=size, captions=captions)


def compose_last_still(clip):
    *_, utterance = clip.timeline.iter_utterances()
    with closing(Compositor(clip.render_config)) as compositor:
        return compositor.compose_still(utterance, utterance.words[0].end)


def find_color(pixels, color):
    return np.abs(pixels[..., :3].astype(int) - color).max(-1) < 8


def get_bounds(mask):
    return Image.fromarray(mask).getbbox()


def list_heads(scene):
    return [node for node in scene.nodes if isinstance(node, HeadNode)]


def find_mouth(renderer, scene, head, nodes):
    """Return the mask of the pixels that change when `head`, among `nodes`, opens its jaw."""
    closed, opened = (
        renderer.render_rgba(
            replace(scene, nodes=[replace(n, pose=pose) if n is head else n for n in nodes])
        ).astype(int)
        for pose in ({}, {"jaw": 10})
    )
    return np.abs(closed - opened).max(-1) > 24


@pytest.mark.parametrize("has_graphics", [False, True])
@pytest.mark.parametrize("aspect", SIZES)
@pytest.mark.parametrize("layout", ["full", "two-shot", "side", "corner"])
def test_no_graphic_covers_a_mouth(layout, aspect, has_graphics, renderer, media):
    config = SceneConfig(
        layout=layout,
        text="ليلى: نعم.\nعمر: وهذه أبرز الأخبار.",
        media=media if layout in ("side", "corner") else None,
        headline="أمطار في الشمال" * has_graphics,
    )
    fields = {"logo": media.path, "ticker": ("خبر عاجل",), "captions": True} if has_graphics else {}
    scene = compose_last_still(speak_scenes(config, size=SIZES[aspect], **fields))
    assert len(list_heads(scene)) == (2 if layout == "two-shot" else 1)
    for head in list_heads(scene):
        alone = find_mouth(
            renderer, scene, head, [*scene.nodes[: scene.nodes[0] is not head], head]
        )
        visible = find_mouth(renderer, scene, head, scene.nodes)
        assert visible.sum() >= 0.9 * alone.sum() > 0
        assert get_bounds(visible)[3] <= get_safe_area(scene.size).bottom


@pytest.mark.parametrize("aspect", SIZES)
@pytest.mark.parametrize("layout", ["side", "voice-over"])
def test_media_is_whole_and_uncovered(layout, aspect, renderer, media):
    config = SceneConfig(layout=layout, text="وهذه أبرز الأخبار.", media=media, headline="أمطار")
    clip = speak_scenes(config, size=SIZES[aspect], ticker=("خبر عاجل",), captions=True)
    pixels = renderer.render_rgba(compose_last_still(clip))
    left, top, right, bottom = get_bounds(is_magenta := find_color(pixels, MAGENTA))
    assert is_magenta[top + 3 : bottom - 3, left + 3 : right - 3].all()
    assert (right - left) / (bottom - top) == pytest.approx(720 / 520, rel=0.05)
    border = np.subtract(get_bounds(find_color(pixels, CYAN)), (left, top, right, bottom))
    assert (border * (-1, -1, 1, 1) > 0).all()


@pytest.mark.parametrize("aspect", SIZES)
@pytest.mark.parametrize("direction", ["rtl", "ltr"])
@pytest.mark.parametrize("slide_size", [(640, 360), (480, 480)])
def test_corner_presenter_hides_no_detail(slide_size, direction, aspect, tmp_path):
    squares = np.indices((slide_size[1] // 20, slide_size[0] // 20)).sum(0) % 2 * 255
    Image.fromarray(squares.astype(np.uint8)).resize(slide_size, 0).save(tmp_path / "slide.png")
    config = SceneConfig(layout="corner", text="نعم.", media=MediaReference(tmp_path / "slide.png"))
    scene = compose_last_still(speak_scenes(config, size=SIZES[aspect], direction=direction))
    circle = list_heads(scene)[0].viewport
    slide = next(node for node in scene.nodes[1:] if node.image.mode == "RGB")
    assert slide.image.width > 0.5 * min(scene.size)
    assert (
        slide.top + slide.image.height <= circle.top
        or slide.left >= circle.right
        or slide.left + slide.image.width <= circle.left
    )


@pytest.mark.parametrize("aspect", SIZES)
def test_corner_presenter_hides_no_bullet(aspect):
    config = SceneConfig(layout="corner", title="عنوان", bullets=("نقطة طويلة في هذا الدرس",) * 5)
    scene = compose_last_still(speak_scenes(config, size=SIZES[aspect], captions=True))
    circle = list_heads(scene)[0].viewport
    panel = max(scene.nodes[1:4], key=lambda node: node.image.width * node.image.height)
    shadow_width = 12
    assert (
        panel.top + panel.image.height - shadow_width <= circle.top
        or panel.left + shadow_width >= circle.right
    )


def test_slide_with_an_empty_corner_fills_the_frame(renderer, tmp_path):
    slide = Image.new("RGB", (640, 360), CYAN)
    slide.paste(MAGENTA, (300, 40, 600, 200))
    slide.paste("black", (0, 300, 640, 320))  # a decorative band
    slide.save(tmp_path / "slide.png")
    config = SceneConfig(layout="corner", text="نعم.", media=MediaReference(tmp_path / "slide.png"))
    pixels = renderer.render_rgba(compose_last_still(speak_scenes(config)))
    assert get_bounds(find_color(pixels, CYAN)) == (0, 0, 480, 270)


def test_cover_fills_the_frame(renderer, media):
    config = SceneConfig(layout="voice-over", text="نعم.", media=media, fit="cover")
    pixels = renderer.render_rgba(compose_last_still(speak_scenes(config)))
    assert find_color(pixels[:, 30:-30], MAGENTA).all()


@pytest.mark.parametrize(("layout", "is_on_right"), [("side", True), ("corner", False)])
def test_left_to_right_mirrors_the_layout(layout, is_on_right, media):
    config = SceneConfig(layout=layout, text="نعم.", media=media)
    (rtl,), (ltr,) = (
        list_heads(compose_last_still(speak_scenes(config, direction=direction)))
        for direction in ("rtl", "ltr")
    )
    assert (rtl.viewport.left + rtl.viewport.width / 2 > 240) == is_on_right
    assert ltr.viewport.left == pytest.approx(480 - rtl.viewport.right, abs=1)
    assert ltr.yaw_degrees == -rtl.yaw_degrees


def test_regions_override_the_layout(renderer, media):
    config = SceneConfig(
        layout="corner",
        text="نعم.",
        media=media,
        fit="cover",
        media_region=Region(0, 0, 0.5, 0.5),
        presenter_regions=(Region(0.75, 0, 0.225, 0.4),),
    )
    scene = compose_last_still(speak_scenes(config))
    assert list_heads(scene)[0].viewport == (360, 0, 108, 108)
    assert get_bounds(find_color(renderer.render_rgba(scene), CYAN)) == (0, 0, 240, 135)


@pytest.mark.parametrize(("transition", "expected_green"), [("cut", 255), ("fade", 128)])
def test_transition_halfway(transition, expected_green, renderer):
    clip = speak_scenes(
        *(SceneConfig(layout="voice-over", duration=1, background=c) for c in ("magenta", "cyan")),
        transition=transition,
    )
    _, utterance = clip.timeline.iter_utterances()
    with closing(Compositor(clip.render_config)) as compositor:
        halfway, end = (
            renderer.render_rgba(compositor.compose(utterance, 1 + fraction * FADE_SECONDS))
            for fraction in (0.5, 1)
        )
    np.testing.assert_allclose(halfway[..., 1], expected_green, atol=2)
    assert find_color(end, CYAN).all()


def test_bullets_appear_as_they_are_spoken():
    text = "نبدأ الدرس. أولا الشمس، وبعدها بقليل يأتي القمر. انتهى الدرس."
    config = SceneConfig(layout="voice-over", text=text, bullets=("الشمس", "القمر"))
    clip = speak_scenes(SceneConfig(text="نعم."), config)
    with closing(Compositor(clip.render_config)) as compositor:
        counts = {
            timed.word.text: len(compositor.compose(utterance, timed.start).nodes)
            for utterance in clip.timeline.iter_utterances()
            for timed in utterance.words
        }
    assert counts["نبدأ"] == counts["أولا"] < counts["الشمس"] == counts["يأتي"] < counts["القمر"]
    assert counts["القمر"] == counts["انتهى"]


def test_listener_turns_to_the_speaker_with_closed_lips():
    line = "وهذه أبرز الأخبار في نشرة المساء."
    clip = speak_scenes(SceneConfig(text=f"ليلى: {line}\nعمر: {line}"))
    with closing(Compositor(clip.render_config)) as compositor:
        for utterance, side in zip(clip.timeline.iter_utterances(), (1, -1), strict=True):
            heads = [head for s in compositor.iter_scenes(utterance, 25) for head in list_heads(s)]
            poses = [head.pose for head in heads if head.name != utterance.speaker][25:-15]
            assert np.median([side * pose["head_right"] for pose in poses]) > 8
            assert max(pose["jaw"] for pose in poses) < 1


def test_frame_does_not_depend_on_the_order_of_composition(renderer, media):
    clip = speak_scenes(
        SceneConfig(text="ليلى: نعم.\nعمر: لا.", headline="عنوان"),
        SceneConfig(text="عمر: ربما.", media=media, transition="fade"),
        captions=True,
    )
    times = [
        (u, u.start + offset) for u in clip.timeline.iter_utterances() for offset in (0.2, 0.7)
    ]
    with closing(Compositor(clip.render_config)) as compositor:
        forward, backward = (
            [renderer.render_rgba(compositor.compose(*item)) for item in items]
            for items in (times, times[::-1])
        )
    np.testing.assert_array_equal(forward, backward[::-1])


def render_first_still(renderer, clip):
    with closing(Compositor(clip.render_config)) as compositor:
        return renderer.render_rgba(compositor.compose_still(next(clip.iter_preview())))


def test_ticker_scrolls_in_front_of_a_cross_fade(renderer):
    scenes = [SceneConfig(layout="voice-over", duration=1, background="black")] * 2
    frames = []
    for transition in ("cut", "fade"):
        clip = speak_scenes(*scenes, ticker=("خبر عاجل من الشمال",), transition=transition)
        _, utterance = clip.timeline.iter_utterances()
        with closing(Compositor(clip.render_config)) as compositor:
            frames.append(renderer.render_rgba(compositor.compose(utterance, 1.25)))
    np.testing.assert_allclose(*frames, atol=1)


def test_title_is_a_panel_over_a_transparent_background(renderer):
    clip = speak_scenes(SceneConfig(title="نشرة المساء", background="transparent"))
    alpha = render_first_still(renderer, clip)[..., 3]
    assert (alpha[0, 0], alpha[135, 240]) == (0, 255)


@pytest.mark.parametrize("layout", ["full", "two-shot"])
def test_media_behind_presenters_fills_the_frame(layout, renderer, media):
    clip = speak_scenes(SceneConfig(layout=layout, text="نعم.", media=media))
    assert find_color(render_first_still(renderer, clip)[:20, [30, -30]], MAGENTA).all()


def test_footage_extends_behind_the_graphics(renderer, tmp_path):
    first, second = (Image.new("RGB", (160, 90), color) for color in (MAGENTA, CYAN))
    first.save(tmp_path / "footage.gif", save_all=True, append_images=[second], duration=500)
    config = SceneConfig(media=MediaReference(tmp_path / "footage.gif"), headline="من الميدان")
    pixels = render_first_still(renderer, speak_scenes(config))
    assert get_bounds(find_color(pixels, MAGENTA)) == (0, 0, 480, 270)


def test_pages_of_a_deck_have_one_size(renderer, tmp_path):
    empty, full = (Image.new("RGB", (640, 360), CYAN) for _ in range(2))
    full.paste("black", (40, 260, 90, 300))
    empty.save(tmp_path / "deck.pdf", save_all=True, append_images=[full], quality=95)
    bounds = [
        get_bounds(find_color(render_first_still(renderer, speak_scenes(config)), CYAN))
        for page in (1, 2)
        for config in [
            SceneConfig(layout="corner", media=MediaReference(tmp_path / "deck.pdf", page))
        ]
    ]
    assert bounds[0] == bounds[1]
    assert bounds[0][0] > 80


@pytest.mark.parametrize(("lettering", "has_plate"), [("white", False), ("navy", True)])
def test_logo_gets_a_plate_only_if_that_hides_nothing(lettering, has_plate, tmp_path):
    logo = Image.new("RGBA", (200, 80))
    logo.paste("darkred", (0, 0, 80, 80))
    logo.paste(lettering, (120, 30, 200, 50))
    logo.save(tmp_path / "logo.png")
    scene = compose_last_still(speak_scenes(SceneConfig(text="نعم."), logo=tmp_path / "logo.png"))
    image = scene.nodes[1].image
    assert (image.getpixel((image.width // 2 + 1, image.height // 2))[3] == 255) == has_plate


def test_name_before_a_spoken_bullet_is_not_drawn(renderer):
    labeled, plain = (
        render_first_still(
            renderer, speak_scenes(SceneConfig(layout="voice-over", bullets=(text,)))
        )
        for text in ("عمر: نعم", "نعم")
    )
    np.testing.assert_array_equal(labeled, plain)
