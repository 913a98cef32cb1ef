"""Everything in the mix other than speech: the music, and the sound of each scene's video."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Self

import numpy as np

from avtts.dsp.interpolation import smoothstep
from avtts.dsp.limiter import apply_block_gain
from avtts.dsp.loudness import SAMPLES_PER_MS
from avtts.dsp.types import Float32Array, Float64Array
from avtts.media.visual import open_visual
from avtts.mixing.ducking import Gap, compute_ducking, find_gaps
from avtts.mixing.levels import NOMINAL_LUFS
from avtts.mixing.sound_file import SoundFile, measure_file_loudness
from avtts.pipeline.utterance import Utterance
from avtts.project.model import MediaReference, Project, SceneConfig

#: Levels relative to the speech, in dB. Alone, the sound of a video is as loud as speech.
MUSIC_DB, DUCKED_MUSIC_DB, DUCKED_VIDEO_DB = -5.0, -19.0, -18.0
#: A video that is too quiet to be matched within this gain has only ambient noise.
MAX_VIDEO_GAIN_DB = 20.0
#: The fades of the music. Each takes at most a third of a short clip.
FADE_IN_MS, FADE_OUT_MS = 500, 2000
#: The fade of a video's sound at each end of it or of its scene, which prevents a click.
VIDEO_FADE_MS = 20
#: The time in which the music ducks at the start of a video with sound, or rises after it.
SCENE_CHANGE_MS = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class BackgroundSegment:
    """What determines the background of one utterance. Times are milliseconds of the clip."""

    start_ms: int
    end_ms: int
    gaps: tuple[Gap, ...]
    scene: SceneConfig
    scene_index: int
    scene_start_ms: int
    is_scene_silent: bool
    scene_end_ms: float  #: infinite while it is unknown
    fade_out: tuple[float, float] | None  #: the start and the end of the music's final fade

    @classmethod
    def from_utterance(cls, utterance: Utterance) -> Self:
        timed_score, scene = utterance.timed_score, utterance.shot.scene
        start_ms, end_ms = timed_score.start_ms, timed_score.end_ms
        scene_start_ms = round(1000 * utterance.shot.scene_start)
        is_silent = not (scene.spoken_text.strip() or scene.recording or utterance.score.has_speech)
        scene_end_ms, fade_out = math.inf, None
        if timed_score.next_score is None:
            scene_end_ms, fade_out = end_ms, (max(get_fade_out(end_ms)[0], start_ms), end_ms)
        elif is_silent and scene.duration:
            scene_end_ms = max(scene_start_ms + round(1000 * scene.duration), end_ms)
        return cls(
            start_ms=start_ms,
            end_ms=end_ms,
            gaps=find_gaps(timed_score),
            scene=scene,
            scene_index=utterance.shot.scene_index,
            scene_start_ms=scene_start_ms,
            is_scene_silent=is_silent,
            scene_end_ms=scene_end_ms,
            fade_out=fade_out,
        )


def get_fade_out(duration_ms: int) -> tuple[float, float]:
    """Return the start and the end of the music's final fade in a clip of `duration_ms`."""
    return duration_ms - min(FADE_OUT_MS, duration_ms / 3), duration_ms


class Background:
    """The background of `project`, balanced against speech at `NOMINAL_LUFS`.

    The level of each file is measured over at most `measured_seconds` of it.
    """

    def __init__(self, project: Project, *, measured_seconds: int) -> None:
        self._project = project
        self._measure_file = cache(partial(measure_file_loudness, max_seconds=measured_seconds))
        self._get_video_gain_db = cache(self._measure_video_gain_db)
        # A read spans at most two scenes, and each open video holds a file and a decoder.
        self._open_music = cache(SoundFile)
        self._open_video = lru_cache(2)(SoundFile)

    def render(self, segment: BackgroundSegment, start_ms: int, end_ms: int) -> Float32Array | None:
        """Return the stereo audio of `segment` in a range of times, or None if there is none."""
        times = np.arange(start_ms, end_ms + 1, dtype=np.float64)
        music, video = self._render_music(segment, times), self._render_video(segment, times)
        if music is None or video is None:
            return video if music is None else music
        return music + video

    def _render_music(self, segment: BackgroundSegment, times: Float64Array) -> Float32Array | None:
        music = self._project.music
        if not music or (loudness := self._measure_file(music.path)) is None:
            return None
        depth = np.maximum(
            compute_ducking(segment.gaps, times), self._compute_video_presence(segment, times)
        )
        gain_db = NOMINAL_LUFS - loudness + music.volume_db
        gain = 10 ** ((gain_db + MUSIC_DB + depth * (DUCKED_MUSIC_DB - MUSIC_DB)) / 20)
        gain *= smoothstep(times / FADE_IN_MS)
        if segment.fade_out:
            gain *= 1 - smoothstep(times, *segment.fade_out)
        start, stop = (int(time) * SAMPLES_PER_MS for time in times[[0, -1]])
        return apply_block_gain(self._open_music(music.path).read_looped(start, stop), gain)

    def _compute_video_presence(
        self, segment: BackgroundSegment, times: Float64Array
    ) -> Float64Array:
        """Return 1 in a scene whose video has sound and 0 in others, with a ramp at its start."""
        index = segment.scene_index
        previous_scenes = self._project.scenes[index - 1 : index] if segment.scene_start_ms else ()
        previous, current = (
            scene.media is not None and self._get_video_gain_db(scene.media) is not None
            for scene in (*(previous_scenes or [segment.scene]), segment.scene)
        )
        ramp = smoothstep((times - segment.scene_start_ms) / SCENE_CHANGE_MS)
        return np.asarray(previous + (current - previous) * ramp, np.float64)

    def _render_video(self, segment: BackgroundSegment, times: Float64Array) -> Float32Array | None:
        media = segment.scene.media
        if not media or (gain_db := self._get_video_gain_db(media)) is None:
            return None
        depth = 0 if segment.is_scene_silent else compute_ducking(segment.gaps, times)
        elapsed = times - segment.scene_start_ms
        start, stop = (int(time) * SAMPLES_PER_MS for time in elapsed[[0, -1]])
        file = self._open_video(media.path)
        duration_ms = file.decode_until(stop + VIDEO_FADE_MS * SAMPLES_PER_MS) // SAMPLES_PER_MS
        remaining = np.minimum(duration_ms - elapsed, segment.scene_end_ms - times)
        fade = smoothstep(np.minimum(elapsed, remaining) / VIDEO_FADE_MS)
        gain = fade * 10 ** ((gain_db + depth * DUCKED_VIDEO_DB) / 20)
        return apply_block_gain(file.read(start, stop), gain)

    def _measure_video_gain_db(self, media: MediaReference) -> float | None:
        """Return the gain that matches `media` to the speech, or None if it is silent."""
        with open_visual(media.path, media.page) as visual:
            loudness = self._measure_file(media.path) if visual.has_audio else None
        return None if loudness is None else min(NOMINAL_LUFS - loudness, MAX_VIDEO_GAIN_DB)
