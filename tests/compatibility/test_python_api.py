"""The Python names that the manual of release 0.1.0 documents.

Names are given as strings where possible, so that a refactoring tool cannot rename them here too.
"""

import inspect
import pkgutil
from annotationlib import Format
from operator import attrgetter

import numpy as np
import pytest
import soundfile

import avtts
from avtts import lipread, text
from avtts.face.head import load_head, measure
from avtts.listen.emotion import EmotionFollower, follow_emotion
from avtts.prosody import compose
from avtts.render import Offscreen, Picture
from avtts.voices import load_voice

EMOTIONS = {
    "neutral": "محايد",
    "joy": "فرح",
    "sadness": "حزن",
    "anger": "غضب",
    "fear": "خوف",
    "surprise": "دهشة",
}
EXPORTS = {
    "avtts": "speak lipsync lipsync_live Batch Clip Utterance Emotion Verdict recognise_emotion "
    "normalize diacritize emotion_names AvttsError InputError UnavailableError OutputError "
    "AvttsWarning",
    "avtts.cli": "main",
    "avtts.render": "Picture Offscreen Renderer SceneRenderer OffscreenSceneRenderer",
    "avtts.face.head": "load_head measure",
    "avtts.text": "read check lexicon_path remember normalize diacritize phonemes",
    "avtts.prosody": "compose",
    "avtts.voices": "load_voice",
    "avtts.listen.emotion": "follow_emotion EmotionFollower",
    "avtts.lipread": "Phrasebook Store Recognition Phrase VideoError NoFaceError FaceLostError "
    "NoMovementError NothingEnrolledError",
}

REQUIRED = inspect.Parameter.empty
PICTURE_DEFAULTS = {"size": (1280, 720), "view": "front", "background": None, "quality": "auto"}
FACE_DEFAULTS = {"emotion": "neutral", "head": "male", **PICTURE_DEFAULTS}
CLIP_DEFAULTS = {"seed": 0, "fps": 25, "captions": False, "encoding": None, **FACE_DEFAULTS}
INVERSION_DEFAULTS = {"method": "network", "model": None}
PARAMETER_DEFAULTS = {
    "avtts:lipsync": {"text": None, **INVERSION_DEFAULTS, **CLIP_DEFAULTS},
    "avtts:lipsync_live": INVERSION_DEFAULTS | FACE_DEFAULTS,
    "avtts:Clip.save": {"progress": None},
    "avtts:Batch": {"sheet": REQUIRED, "folder": REQUIRED, "formats": "mp4"}
    | dict.fromkeys(("scheduler", "tab", "encoding")),
    "avtts:recognise_emotion": {"method": "fusion"},
    "avtts.render:Picture": PICTURE_DEFAULTS,
    "avtts.render:Offscreen": {"head": REQUIRED, "picture": REQUIRED},
    "avtts.render:Renderer": {"head": REQUIRED, "picture": REQUIRED},
    "avtts.render:Renderer.draw": {"pose": REQUIRED, "framebuffer": 0, "caption": None},
    "avtts.render:Renderer.resize": {"size": REQUIRED},
    "avtts.face.head:measure": {"head": REQUIRED, "pose": REQUIRED},
    "avtts.text:check": {"text": REQUIRED},
    "avtts.text:remember": {"word": REQUIRED, "reading": REQUIRED},
    "avtts.prosody:compose": {"base_pitch": REQUIRED, "rate": 1, "seed": 0},
    "avtts.listen.emotion:follow_emotion": {"blocks": REQUIRED},
    "avtts.lipread:Phrasebook.enrol": {"text": REQUIRED, "emotion": None},
    "avtts.lipread:Phrasebook.recognise": {"video": REQUIRED},
    "avtts.lipread:Phrasebook.forget": {"text": REQUIRED},
}

MUSCLES = (
    "frontalis_inner frontalis_outer corrugator procerus oculi levator_nasi levator_labii "
    "zygomatic risorius depressor_anguli depressor_labii mentalis oris"
)
OTHER_CONTROLS = (
    "funnel press tongue_tip tongue_out tongue_front tongue_back tongue_root seal tuck blink jaw "
    "upper_lid lower_lid gaze_right gaze_up head_right head_up head_tilt breath"
)
POSE_KEYS = [
    *MUSCLES.split(),
    *(f"emotion.{muscle}" for muscle in MUSCLES.split()),
    *OTHER_CONTROLS.split(),
]
TRACKED_POINTS = "upper_lip lower_lip jaw tongue_front tongue_middle tongue_back"


def get_attributes(instance, names):
    """Return the attributes of `instance` with the space-separated, possibly dotted `names`."""
    return tuple(attrgetter(name)(instance) for name in names.split())


@pytest.fixture(scope="module")
def male_head():
    return load_head("male")


@pytest.mark.parametrize("module", EXPORTS)
def test_module_exports_documented_names(module):
    for name in EXPORTS[module].split():
        assert callable(pkgutil.resolve_name(f"{module}:{name}")), name


@pytest.mark.parametrize("target", PARAMETER_DEFAULTS)
def test_parameters_have_documented_names_and_defaults(target):
    function = pkgutil.resolve_name(target)
    parameters = inspect.signature(function, annotation_format=Format.FORWARDREF).parameters
    expected = PARAMETER_DEFAULTS[target]
    assert {name: parameters[name].default for name in expected} == expected
    assert all(parameters[name].kind != inspect.Parameter.POSITIONAL_ONLY for name in expected)


@pytest.mark.parametrize(
    ("subclass", "base"),
    [
        ("avtts:InputError", "avtts:AvttsError"),
        ("avtts:InputError", "builtins:ValueError"),
        ("avtts:UnavailableError", "avtts:AvttsError"),
        ("avtts:OutputError", "avtts:AvttsError"),
        ("avtts:AvttsWarning", "builtins:Warning"),
        ("avtts.lipread:VideoError", "avtts:InputError"),
        ("avtts.lipread:NothingEnrolledError", "avtts:InputError"),
        ("avtts.lipread:NoFaceError", "avtts.lipread:VideoError"),
        ("avtts.lipread:FaceLostError", "avtts.lipread:VideoError"),
        ("avtts.lipread:NoMovementError", "avtts.lipread:VideoError"),
    ],
)
def test_error_has_documented_base_class(subclass, base):
    assert issubclass(pkgutil.resolve_name(subclass), pkgutil.resolve_name(base))


def test_speak_has_documented_keywords_and_effective_defaults():
    """Its signature has None for each, so that a project's own value can apply."""
    expected = avtts.speak("لا", voice=None, rate=1, slides=None, **CLIP_DEFAULTS)
    actual = avtts.speak("لا")
    names = "emotion voice head rate seed size fps view background quality captions"
    options = [clip.render_config.project.options for clip in (actual, expected)]
    assert get_attributes(options[0], names) == get_attributes(options[1], names)


def test_clip_and_utterances_have_documented_attributes(tmp_path):
    source = "وصل 25 طالبا. [surprise] أين الباقون؟"
    clip = avtts.speak(source)
    first, second = clip
    assert isinstance(clip, avtts.Clip)
    assert isinstance(first, avtts.Utterance)
    assert get_attributes(clip, "text duration") == (source, pytest.approx(second.end))
    assert callable(clip.play)

    start, end, samples, sample_rate, sound, tracks, words, times = get_attributes(
        second, "start end samples sample_rate sound tracks words times"
    )
    assert start == first.end
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx((end - start) * sample_rate, abs=1)
    assert sound.shape == (len(samples), 1)
    assert not tracks
    assert get_attributes(words[0], "word.text word.span") == ("أين", (25, 28))
    assert start <= words[0].start < words[0].end <= end
    assert times[0] == pytest.approx(start)
    assert set(POSE_KEYS) <= set(second.animation(fps=25).curves)

    fractions = []
    clip.save(tmp_path / "a.wav", tmp_path / "a.json", progress=fractions.append)
    assert fractions
    assert all(0 <= fraction <= 1 for fraction in fractions)


def test_score_has_phones_with_pitch_loudness_and_quality():
    voice = load_voice()
    (score,) = compose(text.read("[joy] لا"), base_pitch=voice.base_pitch, rate=1.0, seed=1)
    (utterance,) = avtts.speak("[joy] لا", seed=1)
    assert utterance.score.phones == score.phones
    assert [phone.phoneme for phone in score.phones] == ["_", "l", "aa", "_"]
    duration_ms, pitch, loudness, effort, breathiness, tremor = get_attributes(
        score.phones[2],
        "duration_ms pitch loudness quality.effort quality.breathiness quality.tremor",
    )
    assert duration_ms > 0
    assert all(0 <= position <= 1 and 50 <= hertz <= 560 for position, hertz in pitch)
    assert min(loudness, effort) > 0
    assert min(breathiness, tremor) >= 0
    assert len(voice.synthesise(score)) == len(utterance.samples)


def test_emotion_names_are_accepted_in_english_and_arabic():
    assert list(avtts.emotion_names()) == list(EMOTIONS)
    for english, arabic in EMOTIONS.items():
        assert avtts.Emotion.parse(arabic) == avtts.Emotion.parse(english)
        assert avtts.Emotion.parse(arabic).name == english
    assert avtts.speak("لا", emotion=avtts.Emotion.parse("joy:0.6+surprise:0.4")).duration > 0
    with pytest.raises(avtts.InputError, match="glee"):
        avtts.speak("لا", emotion="glee")


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("voice", "builtin builtin-female"),
        ("head", "male female أنثى"),
        ("view", "front three-quarter side mouth inside جانبي"),
        ("quality", "standard high auto"),
        ("background", "green #204060 transparent أخضر"),
    ],
)
def test_speak_accepts_documented_option_values(option, values):
    for value in values.split():
        assert avtts.speak("لا", **{option: value}).duration > 0


@pytest.mark.parametrize("method", ["network", "hmm"])
def test_lipsync_returns_clip_with_tracks_and_words(method, fixture_directory):
    transcript = "صباح الخير يا مريم"
    clip = avtts.lipsync(fixture_directory / "speech.flac", transcript, method=method)
    (utterance,) = clip
    assert isinstance(clip, avtts.Clip)
    assert [timed.word.text for timed in utterance.words] == transcript.split()
    coordinates = {f"{point}_{axis}" for point in TRACKED_POINTS.split() for axis in "xy"}
    assert set(utterance.tracks) == {"lip_opening", *coordinates}
    assert utterance.tracks["lip_opening"].max() > 5


def test_batch_outcomes_have_documented_attributes(tmp_path):
    sheet = tmp_path / "jobs.csv"
    sheet.write_text("text,output,emotion\nنعم 😀,yes,\nلا,no,glee\n", encoding="utf-8")
    batch = avtts.Batch(sheet=sheet, folder=tmp_path / "out", formats=["srt"], emotion="joy")
    succeeded, failed = sorted(batch, key=attrgetter("row"))
    row, files, error, warnings, was_finished = get_attributes(
        succeeded, "row files error warnings was_finished"
    )
    assert (row, list(files), was_finished) == (2, [tmp_path / "out/yes.srt"], False)
    assert not error
    assert "😀" in warnings[0]
    assert "glee" in str(failed.error)


@pytest.mark.parametrize("method", ["fusion", "prosody", "wavelet", "truncated"])
def test_recognise_emotion_returns_verdict(method, fixture_directory):
    fractions = []
    path = fixture_directory / "speech.flac"
    verdict = avtts.recognise_emotion(path, method=method, progress=fractions.append)
    emotion, scores = get_attributes(verdict, "emotion scores")
    assert isinstance(verdict, avtts.Verdict)
    assert set(scores) == set(EMOTIONS)
    assert emotion == max(scores, key=scores.get)
    assert fractions


def test_follow_emotion_yields_an_emotion_every_half_second(fixture_directory):
    samples, _ = soundfile.read(fixture_directory / "speech.flac", dtype="float32")
    results = [get_attributes(result, "time emotion") for result in follow_emotion([samples])]
    assert [time for time, _ in results] == [0, 0.5, 1, 1.5, 2, 2.5]
    assert all(isinstance(emotion, avtts.Emotion) for _, emotion in results)
    assert isinstance(EmotionFollower().hear(samples), avtts.Emotion)


def test_text_functions_return_documented_results():
    source = "وصل 3 طلاب"
    assert avtts.normalize(source) == text.normalize(source) == "وصل ثلاثة طلاب"
    assert avtts.diacritize(source) == text.diacritize(source) == "وَصَلَ ثَلَاثَةُ طُلَّابٍ"
    assert text.phonemes("لا") == "l 'aa"
    (sentence,) = text.read("هل وصل؟")
    kind, words = get_attributes(sentence, "kind words")
    assert kind == "yes/no question"
    assert get_attributes(words[0], "text span vowelled phonemes") == (
        ("هل", (0, 2), "هَلْ", ("h", "a", "l"))
    )
    assert get_attributes(words[1], "caption") == ("وصل؟",)
    with pytest.raises(avtts.InputError):
        text.check("لا [pause 999s] لا")


def test_remember_writes_to_lexicon_path(release_home):
    text.remember(word="كم", reading="كيلو")
    assert text.lexicon_path() == release_home / "lexicon.txt"
    assert avtts.normalize("5 كم") == "خمسة كيلو"


def test_head_has_documented_parts_and_measurements(male_head):
    pose = {"emotion.zygomatic": 1.0, "jaw": 4.0, "seal": 1.0}
    lip_gap, *others = get_attributes(
        measure(male_head, pose),
        "lip_gap mouth_width protrusion lip_to_teeth teeth_shown tongue_out tip_gap front_gap "
        "back_gap root_gap lid_gap",
    )
    assert lip_gap < 0.5
    assert np.isfinite(others).all()
    parts = {part.name: part for part in male_head.meshes(pose)}
    assert {"skin", "hair", "upper teeth", "lower teeth", "tongue", "eyes"} <= parts.keys()
    points, triangles, colours, uv, texture = get_attributes(
        parts["skin"], "points triangles colours uv texture"
    )
    assert points.shape[1] == triangles.shape[1] == 3
    assert len(colours) == len(uv) == len(points)
    assert texture.mode == "RGBA"
    fine_parts = {part.name: part for part in male_head.fine.meshes(pose)}
    assert len(fine_parts["skin"].triangles) > len(triangles)


def test_every_pose_key_moves_the_head(male_head):
    def compute_points(pose):
        return np.concatenate([part.points for part in male_head.meshes(pose)])

    rest_points = compute_points({})
    assert [key for key in POSE_KEYS if np.allclose(compute_points({key: 1}), rest_points)] == []


def test_offscreen_renders_rgba_and_yuv420(male_head):
    picture = Picture((64, 48), view="mouth")
    assert get_attributes(picture, "size view background quality") == (
        ((64, 48), "mouth", None, "auto")
    )
    with Offscreen(male_head, picture) as offscreen:
        assert offscreen.rgba({"jaw": 7.5}).shape == (48, 64, 4)
        frames = offscreen.yuv420(poses=({"jaw": angle} for angle in range(2)))
        assert [frame.shape for frame in frames] == [(72, 64)] * 2


def test_renderer_draws_into_the_callers_framebuffer(male_head):
    picture = Picture((32, 32), background="#204060", quality="standard")
    with Offscreen(male_head, picture):  # Provides the current OpenGL context.
        from OpenGL import GL

        framebuffer, renderbuffer = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(1)
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer)
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, 64, 32)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glFramebufferRenderbuffer(
            GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, renderbuffer
        )
        renderer = pkgutil.resolve_name("avtts.render:Renderer")(male_head, picture)
        renderer.resize((64, 32))
        images = []
        for degrees in (0, 40):
            renderer.turn = degrees
            renderer.draw({}, framebuffer=framebuffer, caption=None)
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            images.append(bytes(GL.glReadPixels(0, 0, 64, 32, GL.GL_RGB, GL.GL_UNSIGNED_BYTE)))
        renderer.close()
    assert images[0] != images[1]
    assert list(images[0][-3:]) == pytest.approx([0x20, 0x40, 0x60], abs=1)


def test_phrasebook_enrols_and_forgets_a_phrase(fixture_directory, tmp_path):
    video = fixture_directory / "mouthed_phrase.mp4"
    phrasebook = lipread.Phrasebook(lipread.Store(tmp_path).local())
    with pytest.raises(lipread.VideoError) as raised:
        phrasebook.enrol("شكرا", tmp_path / "missing.mp4")
    assert get_attributes(raised.value, "code") == ("not_video",)
    with video.open("rb") as file:
        phrase = phrasebook.enrol("شكرا", file, emotion="joy")
    assert isinstance(phrase, lipread.Phrase)
    assert get_attributes(phrase, "text emotion examples") == ("شكرا", "joy", 1)
    assert phrasebook.phrases() == [phrase]
    phrasebook.forget("شكرا")
    with pytest.raises(lipread.NothingEnrolledError):
        phrasebook.recognise(video)
