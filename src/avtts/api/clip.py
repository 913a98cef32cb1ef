"""`Clip`: the result of `speak` and `lipsync`, which can be saved, played or iterated."""

import os
from collections.abc import Callable, Iterator
from typing import ClassVar

from avtts.pipeline.clip_source import ClipSource
from avtts.pipeline.utterance import Utterance
from avtts.runtime.blas import limit_blas_threads
from avtts.runtime.type_checks import argument_to_path, check_type
from avtts.storage.overwrite import Overwrite


class Clip(ClipSource):
    """A talking head and its speech. Iterating yields an `Utterance` per sentence."""

    #: The function that creates the clip, as the record of written outputs stores it.
    origin: ClassVar[str]

    @limit_blas_threads()
    def save(
        self,
        *paths: str | os.PathLike[str],
        overwrite: Overwrite = False,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        """Write one or more files from one synthesis.

        The files appear only once all are complete. Until then, existing files are untouched.

        Args:
            paths: The outputs. Each extension selects a format.
            overwrite: Whether to replace an existing file that is neither empty nor an unchanged
                output of the same function (`speak` or `lipsync`) at that path. A function takes
                the paths of such files and decides. An input is never replaced.
            progress: Called often with the completed fraction, from 0 to 1. It may raise to cancel.

        Raises:
            InputError: A format is unknown, an output is also an input, or the text is invalid or
                does not match the recording.
            OutputError: A file cannot be written, or may not be replaced.
            UnavailableError: A format needs OpenGL, which is not available.
        """
        from avtts.export import export_clip

        check_type("progress", progress, Callable, None)  # type: ignore[arg-type]
        self.validate_text()
        export_clip(
            self,
            [argument_to_path("path", path) for path in paths],
            origin=self.origin,
            overwrite=overwrite,
            progress=progress,
        )

    def iter_preview(self, first_scene: int = 0) -> Iterator[Utterance]:
        """Yield the utterances from the scene with the index `first_scene`, starting at time 0.

        Their audio is available at once, as a mix gets a nominal gain in place of a measured one.
        """
        return self.timeline.iter_utterances(first_scene)

    @limit_blas_threads()
    def play(self) -> None:
        """Play the clip in a window, and return when it ends or the window is closed."""
        from avtts.playback import play_in_window

        play_in_window(self.iter_preview(), self.render_config)
