"""The table of output formats, and the pass over a clip that writes them."""

import math
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from avtts.errors import InputError
from avtts.export.base import ExportContext, UtteranceWriter, WriterFactory
from avtts.pipeline.clip_source import ClipSource
from avtts.runtime.blas import limit_blas_threads
from avtts.storage.atomic_write import (
    create_staging_directory,
    remove_abandoned_staging_directories,
    resolve_links,
    wrap_os_errors,
)
from avtts.storage.overwrite import Overwrite, OverwriteGuard
from avtts.storage.provenance import OutputRegistry

#: The `WriterFactory` of each extension, by name, so that its libraries load only when needed.
FORMATS = {
    ".mp4": "avtts.export.video:open_mp4_writer",
    ".webm": "avtts.export.video:open_webm_writer",
    ".mov": "avtts.export.video:open_mov_writer",
    ".gif": "avtts.export.gif:open_gif_writer",
    ".png": "avtts.export.png:open_png_writer",
    ".wav": "avtts.export.audio:open_audio_writer",
    ".flac": "avtts.export.audio:open_audio_writer",
    ".ogg": "avtts.export.audio:open_audio_writer",
    ".mp3": "avtts.export.compressed_audio:open_mp3_writer",
    ".m4a": "avtts.export.compressed_audio:open_m4a_writer",
    ".pho": "avtts.export.pho:open_pho_writer",
    ".json": "avtts.export.timeline_json:open_json_writer",
    ".srt": "avtts.export.subtitles:open_srt_writer",
    ".vtt": "avtts.export.subtitles:open_vtt_writer",
    ".textgrid": "avtts.export.textgrid:open_textgrid_writer",
    ".tsv": "avtts.export.rhubarb:open_rhubarb_writer",
    ".csv": "avtts.export.arkit_csv:open_arkit_writer",
    ".glb": "avtts.export.glb:open_glb_writer",
}
#: These take far longer than a pass without them, so the clip is validated before they start.
SLOW_FORMATS = {".mp4", ".webm", ".mov", ".gif", ".png", ".glb"}
AUDIO_FORMATS = {".mp4", ".webm", ".mov", ".wav", ".flac", ".ogg", ".mp3", ".m4a"}
VALIDATION_PROGRESS_FRACTION = 0.05


def export_clip(
    clip: ClipSource,
    paths: Sequence[Path],
    *,
    origin: str,
    overwrite: Overwrite = False,
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write `clip` to all of `paths`, or to none, under the policy of `avtts.storage.overwrite`.

    Args:
        clip: The clip to write.
        paths: File paths or sequence patterns. Each extension selects a format.
        origin: The command, as `OutputRegistry` records it.
        overwrite: The permission to replace files other than unchanged outputs of `origin`.
        progress: Called with the completed fraction, from 0 to 1.
    """
    if not paths:
        raise InputError(
            "there is no file to write; name at least one, such as out.mp4", code="no_output_paths"
        )
    guard = OverwriteGuard(
        OutputRegistry(origin), input_paths=clip.input_paths, overwrite=overwrite
    )
    with ExitStack() as exit_stack:
        staged_outputs, conflicts = {}, []
        for path in dict.fromkeys(paths):
            _get_writer_name(path)
            conflicts += guard.find_conflicts(path, lambda: count_frames(clip))
            with wrap_os_errors(path):
                remove_abandoned_staging_directories(directory := resolve_links(path).parent)
                staged_outputs[path] = (
                    exit_stack.enter_context(create_staging_directory(directory)) / path.name
                )
        guard.require_permission(conflicts)
        write_outputs(clip, staged_outputs, progress)
        guard.commit(staged_outputs)


@limit_blas_threads()
def write_outputs(
    clip: ClipSource,
    staged_outputs: Mapping[Path, Path],
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write `clip` into a staging directory, with no overwrite check and no provenance record.

    Args:
        clip: The clip to write.
        staged_outputs: For each output as messages name it, the path to write.
        progress: Called with the completed fraction, from 0 to 1.
    """
    report_progress = progress or (lambda _: None)
    start = step = 0.0  # the current writer's interval of the total progress

    def report_writer_progress(fraction: float) -> None:
        report_progress(start + step * fraction)

    with ExitStack() as exit_stack:
        writers = []
        for path, staged_path in staged_outputs.items():
            context = ExportContext(staged_path, path, clip, report_writer_progress)
            if write := exit_stack.enter_context(_open_writer(context)):
                writers.append(write)
        suffixes = {path.suffix.lower() for path in staged_outputs}
        if writers and suffixes & SLOW_FORMATS:
            for fraction in clip.validate_alignment():
                report_progress(start := VALIDATION_PROGRESS_FRACTION * fraction)
        if suffixes & AUDIO_FORMATS:
            measuring_start = start
            progress_step = VALIDATION_PROGRESS_FRACTION if suffixes & SLOW_FORMATS else 0.5
            for fraction in clip.measure_loudness():
                report_progress(start := measuring_start + progress_step * fraction)
        validation_end = start
        for utterance in clip if writers else ():
            end = 1 - (1 - validation_end) * (1 - clip.timeline.get_progress(utterance))
            step = (end - start) / len(writers)
            for write in writers:
                write(utterance)
                start += step
            report_progress(start := end)


def count_frames(clip: ClipSource) -> int:
    """Return the number of video frames of `clip`, without rendering any."""
    return math.ceil(clip.duration * clip.render_config.fps - 1e-9)


def _get_writer_name(path: Path) -> str:
    if (name := FORMATS.get(path.suffix.lower())) is None:
        raise InputError(
            "cannot tell the format of {path}; end its name in {extensions}",
            code="unknown_output_format",
            path=path,
            extensions=", ".join(FORMATS),
        )
    return name


@contextmanager
def _open_writer(context: ExportContext) -> Iterator[UtteranceWriter | None]:
    """Open the writer of an output. Its I/O errors name the requested path, not the staged one."""
    factory: WriterFactory = pkgutil.resolve_name(_get_writer_name(context.output_path))
    with wrap_os_errors(context.output_path), factory(context) as write:
        yield write and wrap_os_errors(context.output_path)(write)
