"""Playback in a minimal pyglet window."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

import pyglet

from avtts.compositor import Compositor
from avtts.errors import UnavailableError
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.utterance import Utterance
from avtts.playback.player import Player
from avtts.playback.utterance_buffer import ANIMATION_FPS, UtteranceBuffer
from avtts.render import Renderer, SceneRenderer

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

    from avtts.playback.live_animator import LiveAnimator


def play_in_window(utterances: Iterator[Utterance], render_config: RenderConfig) -> None:
    """Play `utterances` until the end, or until the window is closed or Escape is pressed."""
    first_utterance = next(utterances)
    buffer = UtteranceBuffer(chain([first_utterance], utterances), seekable=False)
    with (
        closing(Player(buffer)) as player,
        closing(_open_window(render_config.picture.size, "avtts")) as window,
        closing(SceneRenderer(render_config.picture.quality)) as renderer,
        closing(Compositor(render_config)) as compositor,
    ):
        window.push_handlers(on_resize=lambda *_: compositor.resize(window.get_framebuffer_size()))
        # The first frame compiles the shaders, which must not delay a later one.
        renderer.draw(compositor.compose(first_utterance, 0, ANIMATION_FPS))

        def draw_frame(lookahead_seconds: float) -> bool:
            player.update()
            seconds = player.get_frame_time(lookahead_seconds)
            (utterance,) = buffer.find_utterances(seconds, seconds) or [first_utterance]
            renderer.draw(compositor.compose(utterance, seconds, ANIMATION_FPS))
            return player.is_playing

        player.play()
        _show_frames(window, draw_frame)


def show_live_animator(animator: LiveAnimator, render_config: RenderConfig) -> None:
    """Show a live `animator`. The microphone is open only while the window is."""
    with (
        closing(_open_window(render_config.picture.size, "avtts: listening")) as window,
        closing(Renderer(render_config.head, render_config.picture)) as renderer,
        closing(animator),
    ):
        window.push_handlers(on_resize=lambda *_: renderer.resize(window.get_framebuffer_size()))
        renderer.draw({})

        def draw_frame(_lookahead_seconds: float) -> bool:
            animator.raise_if_failed()
            renderer.draw(animator.get_pose())
            return True

        animator.start()
        _show_frames(window, draw_frame)


def _show_frames(window: BaseWindow, draw_frame: Callable[[float], bool]) -> None:
    """Call `draw_frame` with a lookahead in seconds, until it returns False or `window` closes."""
    drawing_time, start_time = 0.0, time.perf_counter()
    # A frame is visible from one to two drawing times from now; aim at the middle.
    while not window.has_exit and draw_frame(1.5 * drawing_time):
        window.flip()
        window.dispatch_events()
        elapsed = time.perf_counter() - start_time
        drawing_time += 0.2 * (elapsed - drawing_time)
        time.sleep(max(0.0, 1 / ANIMATION_FPS - elapsed))
        start_time = time.perf_counter()


def _open_window(size: tuple[int, int], title: str) -> BaseWindow:
    pyglet.options.shadow_window = False
    try:
        window: BaseWindow = pyglet.window.Window(*size, caption=title, resizable=True)
    except Exception as error:  # pyglet's errors share no base class, and differ by platform
        raise UnavailableError(
            "cannot open a window with OpenGL 3.3 ({reason}); "
            "run this on a desktop, or write a file with `avtts render`",
            code="window_unavailable",
            reason=str(error),
        ) from error
    return window
