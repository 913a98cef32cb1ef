"""Building the timeline of a project: resolving each scene and opening its speech."""

from avtts.inputs import TextSource
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.scene_defaults import (
    get_speaking_names,
    list_speaker_names,
    list_turns,
    resolve_scene,
    select_presenters,
)
from avtts.pipeline.scene_speech import SceneSpeech, SynthesizedSpeech, get_synthesis_config
from avtts.pipeline.shot import Shot
from avtts.pipeline.timeline import Timeline, TimelineScene


def build_timeline(render_config: RenderConfig, speech: SceneSpeech | None = None) -> Timeline:
    """Return the timeline of the project of `render_config`.

    `speech`, such as subtitles or a recording, replaces that of the project's only scene.
    """
    project, speakers = render_config.project, render_config.speakers
    scenes: list[TimelineScene] = []
    pending_names = {name for name, speaker in speakers.items() if speaker.title}
    for index, scene in enumerate(project.scenes):
        turns = [""] if speech else list_turns(scene, project)
        resolved = resolve_scene(scene, project, turns)
        presenters = tuple(speakers[name] for name in select_presenters(scene, resolved, project))
        speaking_names = get_speaking_names(resolved, turns)
        shot = Shot(
            speaker=speakers[resolved.speakers[0]],
            scene=resolved,
            scene_index=index,
            presenters=presenters,
            introduced_names=frozenset(pending_names & speaking_names),
            is_headline_continued=bool(scenes) and scenes[-1].config.headline == resolved.headline,
        )
        pending_names -= speaking_names
        scenes.append(TimelineScene(shot, speech or _open_speech(shot, render_config)))
    return Timeline(scenes, speakers, project.options.seed)


def _open_speech(shot: Shot, render_config: RenderConfig) -> SceneSpeech | None:
    project, speakers = render_config.project, render_config.speakers
    scene, first_speaker = shot.scene, shot.speaker
    has_words = bool(scene.spoken_text.strip())
    if scene.recording:
        from avtts.listen.analyzer import RecordingAnalyzer
        from avtts.media.audio_reader import open_recording
        from avtts.pipeline.recorded_speech import RecordedSpeech

        analyzer = RecordingAnalyzer(
            open_recording(scene.recording),
            scene.text if has_words else "",
            first_speaker.options.emotion,
            speaker_names=list_speaker_names(project),
            lexicon=project.lexicon,
        )
        return RecordedSpeech(analyzer, first_speaker.name, shot.scene_index + 1)
    if not has_words:
        return None
    configs = {name: get_synthesis_config(speakers[name]) for name in list_speaker_names(project)}
    source = TextSource(scene.spoken_text, configs, project.lexicon)
    return SynthesizedSpeech(source, first_speaker, speakers)
