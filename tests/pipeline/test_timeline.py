"""A project's scenes and turns as one stream of utterances."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import avtts
from avtts.pipeline.timeline import FADE_SECONDS
from avtts.project.model import Project, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions
from avtts.voices import load_voice


def create_speaker(title="", **options):
    return SpeakerConfig(title=title, options=ClipOptions().override(**options))


SPEAKERS = {
    "ليلى": create_speaker("مذيعة", head="female"),
    "عمر": create_speaker(),
    "سعيد": create_speaker(emotion="sadness", rate=2),
}


def speak_scenes(*scenes, **fields):
    return avtts.speak(Project(scenes=scenes, speakers=SPEAKERS, loudness=None, **fields))


def get_median_f0(utterance):
    return np.median([hertz for phone in utterance.score.phones for _, hertz in phone.pitch])


def get_presenter_names(utterance):
    return [presenter.name for presenter in utterance.shot.presenters]


def test_each_turn_has_the_voice_and_emotion_of_its_speaker():
    clip = speak_scenes(SceneConfig(text="ليلى: [joy] مساء الخير.\nعمر: مساء الخير.\nسعيد: نعم."))
    first, second, third = clip
    assert [item.speaker for item in (first, second, third)] == list(SPEAKERS)
    assert [timed.word.text for timed in second.words] == ["مساء", "الخير"]
    emotions = [item.words[0].word.style.emotion.name for item in (first, second, third)]
    assert emotions == ["joy", "neutral", "sadness"]
    assert get_median_f0(first) > 1.4 * get_median_f0(second)


def test_two_speakers_of_one_gender_get_different_voices():
    speakers = speak_scenes(SceneConfig(text="نعم.")).render_config.speakers.values()
    expected = map(load_voice, ("builtin-female", "builtin", "builtin-2"))
    assert [item.voice.base_pitch for item in speakers] == [item.base_pitch for item in expected]


def test_text_of_only_a_pause_is_a_silent_scene():
    assert speak_scenes(SceneConfig(text="[pause 3s]")).duration == 3


def test_text_before_any_name_belongs_to_the_first_speaker_of_the_scene():
    clip = speak_scenes(SceneConfig(text="نعم."), SceneConfig(text="لا.", speakers=("عمر",)))
    assert [utterance.speaker for utterance in clip] == ["ليلى", "عمر"]


def test_one_scene_project_without_normalization_equals_the_plain_text():
    text = "وصل 25 طالبا. [surprise] أين الباقون؟"
    project = Project(scenes=(SceneConfig(text=text),), loudness=None)
    for actual, expected in zip(avtts.speak(project), avtts.speak(text), strict=True):
        assert actual.timed_score == expected.timed_score
        np.testing.assert_array_equal(actual.sound, expected.sound)


SCENES = st.builds(
    SceneConfig,
    text=st.sampled_from(["", "نعم.", "عمر: نعم. لا.", "سعيد: نعم.\nليلى: 25"]),
    title=st.just("عنوان"),
    duration=st.sampled_from([None, 0.5, 3.0, 12.5]),
    transition=st.sampled_from([None, "fade"]),
)


@settings(max_examples=15)
@given(st.lists(SCENES, min_size=1, max_size=4))
def test_utterances_are_contiguous_and_index_the_text(scenes):
    clip = speak_scenes(*scenes)
    utterances = list(clip.timeline.iter_utterances())
    assert utterances[0].start == 0
    assert all(first.end == second.start for first, second in pairwise(utterances))
    progress = list(map(clip.timeline.get_progress, utterances))
    assert progress == sorted(progress)
    assert progress[-1] == 1
    for index, scene in enumerate(scenes):
        own = [utterance for utterance in utterances if utterance.shot.scene_index == index]
        assert own[0].start == own[0].shot.scene_start
        assert own[-1].end - own[0].start >= (scene.duration or 0) - 1e-6
        assert bool(own[0].outgoing) == (index > 0 and scene.transition == "fade")
    for utterance in utterances:
        for timed in utterance.words:
            assert clip.text[slice(*timed.word.span)] == timed.word.text
        if utterance.outgoing:
            assert utterance.outgoing.outgoing is None
            assert utterance.start < utterance.outgoing.end + FADE_SECONDS


def test_presenters_keep_their_sides_unless_the_scene_lists_them():
    text = "عمر: نعم.\nليلى: لا."
    clip = speak_scenes(SceneConfig(text=text), SceneConfig(text=text, speakers=("عمر", "ليلى")))
    expected = [["ليلى", "عمر"]] * 2 + [["عمر", "ليلى"]] * 2
    assert list(map(get_presenter_names, clip)) == expected


def test_third_speaker_replaces_the_listener_of_a_two_shot():
    clip = speak_scenes(SceneConfig(text="عمر: نعم.\nليلى: لا.\nسعيد: ربما.\nعمر: حسنا."))
    assert list(map(get_presenter_names, clip))[2:] == [["ليلى", "سعيد"], ["عمر", "سعيد"]]
    assert [bool(utterance.outgoing) for utterance in clip] == [False, False, True, True]


def test_titles_without_a_panel_join_the_headline():
    config = SceneConfig(layout="full", text="نعم.", title="أ", subtitle="ب", headline="ج")
    assert next(iter(speak_scenes(config))).shot.scene.headline == "أ | ب | ج"


def test_mismatched_transcript_names_its_scene_and_recording(tmp_path):
    avtts.speak("نعم").save(path := tmp_path / "speech.wav")
    scenes = SceneConfig(text="لا."), SceneConfig(recording=path, text="صباح الخير " * 20)
    with pytest.raises(avtts.InputError, match=r"scene 2, .*speech\.wav: "):
        speak_scenes(*scenes).save(tmp_path / "out.json")


def test_speaker_is_introduced_once_at_the_first_turn_on_screen():
    layouts = ("voice-over", "full", "full")
    clip = speak_scenes(*(SceneConfig(text="نعم.", layout=layout) for layout in layouts))
    off_screen, first, later = clip
    assert first.shot.introduction_times == {"ليلى": first.start}
    assert off_screen.shot.introduction_times == later.shot.introduction_times == {}


def test_preview_starts_at_time_zero_in_the_given_scene():
    clip = speak_scenes(SceneConfig(text="نعم."), SceneConfig(text="عمر: لا."))
    (utterance,) = clip.iter_preview(1)
    assert (utterance.start, utterance.shot.scene_index) == (0, 1)
    assert clip.text[slice(*utterance.words[0].word.span)] == "لا"


def test_project_lexicon_changes_the_reading():
    (utterance,) = speak_scenes(SceneConfig(text="علم"), lexicon={"علم": "عَلَّمَ"})
    assert "".join(utterance.words[0].word.phonemes).count("l") == 2


@pytest.mark.parametrize("transcript", ["", "عمر: صباح الخير يا مريم"])
def test_recorded_scene_moves_the_lips_as_lipsync_does(transcript, tmp_path):
    avtts.speak("صباح الخير يا مريم").save(path := tmp_path / "speech.wav")
    clip = speak_scenes(
        SceneConfig(title="عنوان", duration=2.0),
        SceneConfig(recording=path, text=transcript, speakers=("عمر",)),
    )
    recorded = [item for item in clip.timeline.iter_utterances() if item.shot.scene_index == 1]
    expected = list(avtts.lipsync(path, transcript.removeprefix("عمر: ") or None))
    assert {utterance.speaker for utterance in recorded} == {"عمر"}
    sounds, jaws = (
        [np.concatenate(list(map(get_values, items))) for items in (recorded, expected)]
        for get_values in (lambda item: item.sound, lambda item: item.animation(25).curves["jaw"])
    )
    np.testing.assert_array_equal(*sounds)
    np.testing.assert_allclose(*jaws, atol=0.5)


def test_option_overrides_the_project_and_its_speakers():
    options = ClipOptions().override(size="640x360", fps=30, captions=True)
    project = Project(scenes=(SceneConfig(text="سعيد: نعم."),), speakers=SPEAKERS, options=options)
    clip = avtts.speak(project, size=(1280, 720), captions=False, emotion="neutral")
    config = clip.render_config
    assert (config.picture.size, config.fps, config.captions) == ((1280, 720), 30, False)
    assert next(iter(clip)).words[0].word.style.emotion.name == "neutral"


def test_ssml_voice_elements_select_voices_without_a_project():
    clip = avtts.speak('<speak>نعم. <voice gender="female">نعم.</voice> نعم.</speak>')
    first, second, third = clip
    assert [item.shot.speaker.head.is_female for item in (first, second, third)] == [0, 1, 0]
    assert get_median_f0(second) > 1.4 * get_median_f0(third)


def test_ssml_voice_of_another_service_has_no_effect():
    (actual,) = avtts.speak('<speak><voice name="ar-SA-HamedNeural">نعم.</voice></speak>')
    (expected,) = avtts.speak("نعم.")
    assert actual.speaker == ""
    np.testing.assert_array_equal(actual.sound, expected.sound)


def test_glb_of_several_heads_is_refused(tmp_path):
    clip = speak_scenes(SceneConfig(text="ليلى: نعم.\nعمر: لا."))
    with pytest.raises(avtts.InputError, match="one head"):
        clip.save(tmp_path / "dialogue.glb")
    assert not list(tmp_path.iterdir())


def test_invalid_head_of_a_later_scene_fails_before_any_frame(tmp_path):
    (mesh_path := tmp_path / "head.obj").write_text("v 0 0 0\n")
    (tmp_path / "head.landmarks.yaml").write_text("version: 1\n")
    speakers = {"ليلى": create_speaker(), "عمر": create_speaker(head=mesh_path, voice="builtin")}
    scenes = SceneConfig(text="نعم. لا. نعم."), SceneConfig(text="عمر: نعم.")
    clip, fractions = avtts.speak(Project(scenes=scenes, speakers=speakers), size=(32, 32)), []
    with pytest.raises(avtts.InputError, match="head"):
        clip.save(tmp_path / "out.mp4", progress=fractions.append)
    assert not fractions
