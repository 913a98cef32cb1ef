"""The rendered frames of each utterance, for every video and image format."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from avtts.compositor import Compositor
from avtts.dsp.types import UInt8Array
from avtts.export.base import ExportContext
from avtts.pipeline.utterance import Utterance
from avtts.render import OffscreenSceneRenderer


class FrameSource:
    """Yields frames with their indices in the clip."""

    def __init__(
        self,
        compositor: Compositor,
        renderer: OffscreenSceneRenderer,
        context: ExportContext,
        fps: float,
    ) -> None:
        self.compositor, self.renderer = compositor, renderer
        self._context = context
        self._fps = fps

    def iter_rgba_frames(self, utterance: Utterance) -> Iterator[tuple[int, UInt8Array]]:
        scenes = self.compositor.iter_scenes(utterance, self._fps)
        return self._index_frames(utterance, map(self.renderer.render_rgba, scenes))

    def iter_yuv420_frames(self, utterance: Utterance) -> Iterator[tuple[int, UInt8Array]]:
        scenes = self.compositor.iter_scenes(utterance, self._fps)
        return self._index_frames(utterance, self.renderer.iter_yuv420(scenes))

    def _index_frames(
        self, utterance: Utterance, frames: Iterable[UInt8Array]
    ) -> Iterator[tuple[int, UInt8Array]]:
        frame_indices = utterance.timed_score.get_frame_range(self._fps)
        for frame_index, pixels in zip(frame_indices, frames, strict=True):
            self._context.report_progress((frame_index - frame_indices.start) / len(frame_indices))
            yield frame_index, pixels


@contextmanager
def open_frame_source(context: ExportContext, *, fps: float | None = None) -> Iterator[FrameSource]:
    render_config = context.render_config
    for speaker in render_config.speakers.values():
        _ = speaker.head  # an invalid one raises here, not in the middle of the clip
    with (
        OffscreenSceneRenderer(render_config.picture.quality) as renderer,
        closing(Compositor(render_config)) as compositor,
    ):
        yield FrameSource(compositor, renderer, context, fps or render_config.fps)
