"""The defaults of a scene: whatever it leaves unset follows from its content and its project."""

from collections.abc import Sequence
from dataclasses import replace

import avtts.text
from avtts.project.model import Project, SceneConfig

#: The duration of a silent scene that shows no video.
DEFAULT_SILENT_SECONDS = 4.0
#: The layouts that have a region for a title or for bullet points.
_PANEL_LAYOUTS = ("side", "corner", "voice-over")


def list_speaker_names(project: Project) -> tuple[str, ...]:
    """Return the names that can start a turn."""
    return tuple(filter(None, project.speakers))


def list_turns(scene: SceneConfig, project: Project) -> list[str]:
    """Return the names of those who speak in `scene`. An empty one is its first speaker."""
    if not scene.spoken_text.strip():
        return [""] if scene.recording else []
    names = list_speaker_names(project)
    return avtts.text.list_speakers(scene.spoken_text, names) if names else [""]


def list_speaking_names(scene: SceneConfig, project: Project) -> set[str]:
    """Return the names of those who speak on screen in `scene`."""
    turns = list_turns(scene, project)
    return get_speaking_names(resolve_scene(scene, project, turns), turns) if turns else set()


def get_speaking_names(resolved: SceneConfig, turns: Sequence[str]) -> set[str]:
    """Return the result of `list_speaking_names` from those of `resolve_scene` and `list_turns`."""
    if resolved.layout == "voice-over":
        return set()
    return {name or resolved.speakers[0] for name in turns}


def has_title_panel(scene: SceneConfig) -> bool:
    """Return whether the layout of `scene` shows a title card, or a panel of a title or bullets."""
    return scene.layout in _PANEL_LAYOUTS and not scene.media and bool(scene.title or scene.bullets)


def resolve_scene(scene: SceneConfig, project: Project, turns: Sequence[str]) -> SceneConfig:
    """Return `scene` with every default filled in.

    Args:
        scene: A scene of `project`.
        project: The source of the inherited values.
        turns: The speakers of the scene's text, in the order of their first turns. An empty name
            stands for text that precedes any name.
    """
    names = list(project.speakers) or [""]
    first_name = (scene.speakers or [name or names[0] for name in turns] or names)[0]
    if scene.recording:  # a name in its transcript decides whose lips move
        first_name = next(filter(None, turns), first_name)
    elif "" in turns and not scene.speakers:
        first_name = names[0]
    named = {*scene.speakers, *(name or first_name for name in turns)}
    layout = scene.layout or _choose_layout(scene, speaker_count=len(named))
    # A title that has no panel is shown in the headline's strap.
    titles = () if has_title_panel(replace(scene, layout=layout)) else (scene.title, scene.subtitle)
    return replace(
        scene,
        layout=layout,
        speakers=tuple(
            dict.fromkeys(filter(names.__contains__, (first_name, *scene.speakers, *turns)))
        ),
        duration=scene.duration or (0.0 if turns else _get_media_seconds(scene)),
        transition=scene.transition or project.transition,
        background=scene.background or project.options.background,
        headline=" | ".join(dict.fromkeys(filter(None, (*titles, scene.headline)))),
        ticker=project.ticker if scene.ticker is None else scene.ticker,
        fit="cover" if layout not in _PANEL_LAYOUTS and not scene.media_region else scene.fit,
        chapter=scene.chapter or scene.title or scene.headline,
    )


def _choose_layout(scene: SceneConfig, *, speaker_count: int) -> str:
    has_speech = scene.spoken_text.strip() or scene.recording
    if scene.media or scene.bullets:
        return "side" if has_speech else "voice-over"
    if scene.title:
        return "voice-over"
    return "two-shot" if speaker_count > 1 else "full"


def _get_media_seconds(scene: SceneConfig) -> float:
    if not scene.media:
        return DEFAULT_SILENT_SECONDS
    from avtts.media.visual import open_visual

    with open_visual(scene.media.path, scene.media.page) as visual:
        return visual.duration or DEFAULT_SILENT_SECONDS


def select_presenters(scene: SceneConfig, resolved: SceneConfig, project: Project) -> list[str]:
    """Return the names of those on screen at the start of `scene`, in reading order.

    Unless the scene lists both, a two-shot follows the project's order, so that presenters keep
    their sides from scene to scene. `resolved` is the result of `resolve_scene`.
    """
    if resolved.layout != "two-shot":
        return [] if resolved.layout == "voice-over" else [resolved.speakers[0]]
    pair = list(dict.fromkeys((*resolved.speakers, *project.speakers)))[:2]
    return pair if len(scene.speakers) > 1 else sorted(pair, key=list(project.speakers).index)
