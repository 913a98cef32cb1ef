"""The Timeline: a project's scenes as one stream of utterances, each with its time and its shot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, tee

from avtts.core.timeline import schedule_scores
from avtts.inputs.base import iter_silent_scores
from avtts.pipeline.scene_speech import SceneSpeech, Segment, create_synthesized_segment
from avtts.pipeline.shot import Shot
from avtts.pipeline.speaker import Speaker
from avtts.pipeline.utterance import Utterance
from avtts.project.model import SceneConfig

#: Between the texts of two scenes, in the text of the clip.
SCENE_SEPARATOR = "\n\n"
#: Silence before the speech of each later scene, in which the viewer takes in the new picture.
SCENE_LEAD_IN_MS = 240
FADE_SECONDS = 0.5
#: Converts the length of a text to an estimate of its duration, for the progress.
_CHARACTERS_PER_SECOND = 12


@dataclass(frozen=True)
class TimelineScene:
    shot: Shot  #: at its start, without a position in time or in the text
    speech: SceneSpeech | None  #: None for a silent scene

    @property
    def config(self) -> SceneConfig:
        return self.shot.scene

    @property
    def text(self) -> str:
        return self.speech.text if self.speech else ""


@dataclass(frozen=True)
class Timeline:
    """It holds no audio or frames, and iterates with a lookahead of one Score."""

    scenes: Sequence[TimelineScene]
    speakers: Mapping[str, Speaker]
    seed: int

    @cached_property
    def text(self) -> str:
        return SCENE_SEPARATOR.join(scene.text for scene in self.scenes)

    def iter_utterances(self, first_scene: int = 0) -> Iterator[Utterance]:
        """Yield the utterances from the scene with the index `first_scene`, starting at time 0."""
        items, items_ahead = tee(self._iter_segments(first_scene))
        timed_scores = schedule_scores(segment.score for segment, _ in items_ahead)
        previous = outgoing = None
        for timed_score, (segment, shot) in zip(timed_scores, items, strict=True):
            utterance = segment.create_utterance(timed_score, self.seed)
            if previous and _has_cross_fade(previous.shot, shot):
                # The copy has no cached audio, and no link to an earlier scene.
                outgoing = replace(previous, outgoing=None)
            elif outgoing and (
                utterance.start >= outgoing.end + FADE_SECONDS
                or utterance.start == shot.scene_start
            ):
                outgoing = None
            yield (previous := replace(utterance, shot=shot, outgoing=outgoing))

    def get_progress(self, utterance: Utterance) -> float:
        """Return the fraction of the timeline, from 0 to 1, that ends with `utterance`."""
        if utterance.timed_score.next_score is None:
            return 1.0
        shot, fraction = utterance.shot, 1.0
        scene, elapsed = self.scenes[shot.scene_index], utterance.end - shot.scene_start
        if scene.speech:
            score = utterance.score.shift_words(character_offset=-shot.text_offset)
            fraction = scene.speech.get_progress(score, round(1000 * elapsed))
        if scene.config.duration:
            fraction = min(fraction, elapsed / scene.config.duration)
        start, end = self._progress_bounds[shot.scene_index : shot.scene_index + 2]
        return (start + fraction * (end - start)) / self._progress_bounds[-1]

    @cached_property
    def _progress_bounds(self) -> list[float]:
        """The estimated start time of each scene, followed by the end time."""
        durations = (
            max(len(scene.text) / _CHARACTERS_PER_SECOND, scene.config.duration or 1.0)
            for scene in self.scenes
        )
        return list(accumulate(durations, initial=0.0))

    def _iter_segments(self, first_scene: int) -> Iterator[tuple[Segment, Shot]]:
        time_ms = 0
        text_offset = sum(len(scene.text + SCENE_SEPARATOR) for scene in self.scenes[:first_scene])
        for index, scene in enumerate(self.scenes[first_scene:], first_scene):
            shot = replace(scene.shot, scene_start=time_ms / 1000, text_offset=text_offset)
            for segment in self._iter_scene_segments(scene, is_first=index == first_scene):
                score = segment.score
                shot = _bring_speaker_on_screen(shot, self.speakers[score.speaker])
                is_pending = score.speaker in shot.introduced_names - set(shot.introduction_times)
                if is_pending and score.has_speech:
                    times = {**shot.introduction_times, score.speaker: time_ms / 1000}
                    shot = replace(shot, introduction_times=times)
                yield segment._replace(score=score.shift_words(character_offset=text_offset)), shot
                time_ms += score.duration_ms
                if score.words:
                    shot = replace(shot, spoken_length=score.words[-1].word.span[1])
            text_offset += len(scene.text + SCENE_SEPARATOR)

    def _iter_scene_segments(self, scene: TimelineScene, *, is_first: bool) -> Iterator[Segment]:
        """Yield the speech of `scene`, with silence before it and up to its minimum duration."""
        speaker, remaining_ms = scene.shot.speaker, round(1000 * (scene.config.duration or 0))
        lead_in_ms = 0 if is_first or scene.config.recording else SCENE_LEAD_IN_MS
        for segment in scene.speech.iter_segments() if scene.speech else ():
            yield segment._replace(score=segment.score.extend_opening_pause(lead_in_ms))
            remaining_ms -= segment.score.duration_ms + lead_in_ms
            speaker, lead_in_ms = self.speakers[segment.score.speaker], 0
        for score in iter_silent_scores(max(remaining_ms, 0), speaker.options.emotion):
            yield create_synthesized_segment(score, speaker)


def _has_cross_fade(previous: Shot, shot: Shot) -> bool:
    """Within a scene, the camera cuts between speakers, but cannot cut to half of a two-shot."""
    if previous.scene_index != shot.scene_index:
        return shot.scene.transition == "fade"
    return len(shot.presenters) > 1 and previous.presenters != shot.presenters


def _bring_speaker_on_screen(shot: Shot, speaker: Speaker) -> Shot:
    """Return `shot` with `speaker` on screen, in place of the presenter who has not just spoken."""
    presenters = list(shot.presenters)
    if presenters and speaker not in presenters:
        presenters[-1 if presenters[0] is shot.speaker else 0] = speaker
    return replace(shot, speaker=speaker, presenters=tuple(presenters))
