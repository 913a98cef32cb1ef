import pickle
import re
import shutil
import subprocess
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

from avtts.errors import InputError
from avtts.graphics.theme import THEMES
from avtts.inputs import read_speakable_text
from avtts.inputs.file_types import is_project_file
from avtts.project.model import MediaReference, Music, Project, Region, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions
from avtts.project.validation import validate_project

VERSION_1 = (Path(__file__).parent / "fixtures" / "version_1.yaml").read_text(encoding="utf-8")
SPEAKERS = "speakers: {ليلى: {}, عمر: {}}\n"


def test_version_1_file_opens_whole(read_content, project_directory):
    override = ClipOptions().override
    logo, audio = project_directory / "logo.png", project_directory / "audio" / "bed.wav"
    options = override(size=(1920, 1080), fps="30000/1001", emotion="joy:0.2", head="female")
    options = options.override(voice="builtin-female", rate=1.1, seed=7, view="front")
    assert read_content(VERSION_1) == Project(
        options=options.override(background="#204060", quality="standard", captions=True),
        theme=replace(THEMES["weather"], accent="#ffcc00"),
        direction="ltr",
        transition="fade",
        logo=logo,
        ticker=("خبر أول", "خبر ثان"),
        music=Music(audio, -6),
        loudness=-23,
        lexicon={"عمان": "عَمَّان"},
        speakers={
            "ليلى": SpeakerConfig(title="مذيعة الأخبار", options=override(head="female")),
            "عمر": SpeakerConfig(
                options=override(head="male", voice="builtin", emotion="sadness", rate=0.9)
            ),
            "ضيف": SpeakerConfig(),
        },
        scenes=(
            SceneConfig(
                layout="two-shot",
                speakers=("عمر", "ليلى"),
                presenter_regions=(Region(0.5, 0, 0.5, 1), Region(0, 0, 0.5, 1)),
                text="ليلى: [joy:0.3] مساء الخير.\nعمر: وهذه أبرز الأخبار.\n",
            ),
            SceneConfig(
                layout="side",
                media=MediaReference(project_directory / "deck.pdf", 2),
                fit="cover",
                media_region=Region(0.1, 0.1, 0.5, 0.5),
                headline="أمطار في الشمال",
                transition="cut",
                chapter="الطقس",
                text="عمر: تهطل الأمطار غدا.",
            ),
            SceneConfig(
                title="الخلاصة",
                subtitle="في نقطتين",
                background=logo,
                bullets=("أمطار غدا", "صحو بعد غد"),
                ticker=(),
                duration=4.5,
            ),
            SceneConfig(speakers=("ضيف",), recording=audio, text="شكرا لكم"),
            SceneConfig(text="إلى اللقاء"),
        ),
    )


VARIANTS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1256": lambda text: text.encode("cp1256"),
    "tabs": lambda text: re.sub("(?m)^(  )+", lambda match: "\t" * (len(match[0]) // 2), text),
    "no-break spaces": lambda text: re.sub("(?m)^ +", lambda match: "\xa0" * len(match[0]), text),
    "bidi before lines": lambda text: text.replace("\n", "\n\u200f"),
    "bidi in keys": lambda text: re.sub("([a-z]+): ", "\u200e\\1\u200e: ", text),
    "arabic digits": lambda text: text.replace("1920x1080", "١٩٢٠×١٠٨٠").replace("#2 ", "#٢ "),
    "no version": lambda text: text.replace("version: 1\n", ""),
    "no quotes": lambda text: text.replace('"', ""),
    "curly quotes": lambda text: re.sub('(?m)"(.*)"$', "“\\1”", text),
    "backslashes": lambda text: text.replace("audio/", "audio\\"),
    "quoted backslashes": lambda text: text.replace(": audio/bed.wav\n", ': "audio\\bed.wav"\n'),
    "upper case": lambda text: text.replace("logo: logo.png", "Logo: Logo.PNG"),
    "no space": lambda text: text.replace("- layout: ", "-layout:"),
    "code fence": lambda text: f"```yaml\n{text}```\n",
    "document markers": lambda text: f"---\n{text}...\n",
    "aliases": lambda text: text.replace("layout: side", "layout: جانبي").replace("fade", "مزج"),
    "units": lambda text: text.replace("4.5", "4,5 s").replace("broadcast", "−23 LUFS"),
    "arabic comma": lambda text: text.replace("[عمر, ليلى]", "[عمر، ليلي]"),
    "folded turns": lambda text: text.replace("text: |", "text: >"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant_gives_same_project(read_content, name):
    assert read_content(VARIANTS[name](VERSION_1)) == read_content(VERSION_1)


@pytest.mark.parametrize(
    ("scene", "key", "expected"),
    [
        ("text: عمر: تهطل # تعليق", "text", "عمر: تهطل"),
        ("text: [joy] نعم [neutral]", "text", "[joy] نعم [neutral]"),
        ("text: *مهم* جدا", "text", "*مهم* جدا"),
        ('text: "أوبك" تخفض', "text", '"أوبك" تخفض'),
        ('text: "نعم # لا" #تعليق', "text", "نعم # لا"),
        ("text:\n    عمر: نعم\n    ليلى: لا\n    عمر: بلى", "text", "عمر: نعم\nليلى: لا\nعمر: بلى"),
        ("text: عمر: نعم\n    ليلى: لا", "text", "عمر: نعم\nليلى: لا"),
        ('text: "عمر: نعم\n    ليلى: لا"', "text", "عمر: نعم\nليلى: لا"),
        ("headline: 'نعم # لا\n    # بلى' # تعليق", "headline", "نعم # لا # بلى"),
        ("text: 'ثم قال\n    عمر: نعم'", "text", "ثم قال عمر: نعم"),
        ("text: نعم\n    ثم لا", "text", "نعم ثم لا"),
        ("text: >\n    نعم\n    ثم لا", "text", "نعم ثم لا\n"),
        ("عمر: [joy] تهطل", "text", "عمر: [joy] تهطل"),
        ("[joy] نعم", "text", "[joy] نعم"),
        ("|\n  عمر: نعم", "text", "عمر: نعم\n"),
        ("{text: نعم, title: no}", "title", "no"),
        ("headline: 2027", "headline", "2027"),
        ("headline: 12:30", "headline", "12:30"),
        ("headline: 010.50", "headline", "010.50"),
        ("headline: #عاجل", "headline", "#عاجل"),
        ("headline: [عاجل] أمطار: غدا", "headline", "[عاجل] أمطار: غدا"),
        ("headline: “اقتباس”", "headline", "“اقتباس”"),
        ("bullets:\n  - أولا: نعم\n  - [joy] لا\n  -", "bullets", ("أولا: نعم", "[joy] لا")),
        ("text: نعم\n  ticker: off", "ticker", ()),
        ("text: نعم\n  ticker: عاجل: أمطار", "ticker", ("عاجل: أمطار",)),
        ("text: نعم\n  background: #204060 # أزرق", "background", "#204060"),
        ("text: نعم\n  background: أخضر", "background", "green"),
        ("duration: 1:30", "duration", 90),
    ],
)
def test_scene_value_is_read_as_typed(read_content, scene, key, expected):
    (result,) = read_content(f"{SPEAKERS}scenes:\n- {scene}\n").scenes
    assert getattr(result, key) == expected


def test_json_and_anchors_are_read(read_content):
    expected = (SceneConfig(text="نعم: لا"),) * 2
    assert (
        read_content('{\n "scenes": [\n  {"text": "نعم: لا"},\n  "نعم: لا"\n ]\n}').scenes
        == expected
    )
    assert read_content('scenes:\n- &a\n  text: "نعم: لا"\n- *a').scenes == expected


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("صورة#2", "صورة#2"),
        ("a #1.png", "a #1.png"),
        ("أحمد.png", unicodedata.normalize("NFD", "أحمد.png")),
        ("~/b.png", "b.png"),
    ],
)
def test_media_path_finds_file(read_content, project_directory, monkeypatch, typed, name):
    monkeypatch.setenv("HOME", str(project_directory))
    shutil.copy(project_directory / "logo.png", project_directory / name)
    (scene,) = read_content(f"scenes:\n- media: {typed}").scenes
    assert scene.media == MediaReference(project_directory / name)


TOP_LEVEL_MISTAKES = {
    "version: 2\nfuture: 1": "upgrade avtts",
    "version: one": "such as 1",
    "tiker: نعم": "write `ticker`",
    "size: big": "1280x720",
    "size: 9000x10": "16 to 4096",
    "fps: 500": "10 to 120",
    "rate: 9": "0.15 to 4",
    "view: top": "three-quarter",
    "emotion: joyy": "unknown emotion",
    "head: femal": "choose from male, female",
    "head: logo.png": "a file ending in",
    "voice: bulitin": "choose from builtin",
    "background: grean": "neither a colour nor a file",
    "theme: sport": "choose from news",
    "theme: {font: a.ttf}": "no file",
    "theme: {accent: redd}": "redd",
    "direction: up": "rtl, ltr",
    "logo: logo.jpg": "perhaps to logo.png",
    "logo: deck.pdf": "PNG",
    "logo: [a, b]": "takes one value",
    "music: logo.png": "no sound track",
    "music: {volume: 3}": "has no `file`",
    "music: {file: audio/bed.wav, volume: 50%}": "such as -6",
    "loudness: 16": "-40 to -8",
    "loudness: nan": "-40 to -8",
    "lexicon: {WHO: who}": "diacritized",
    "lexicon: {عمان: عَمَّان, عَمان: عُمَان}": "same name or word",
    "lexicon: [عمان]": "takes keys with values",
    "speakers: {ليلى: {}, ليلي: {}}": "same name",
    "speakers: {'a: b': {}}": "without a colon",
    "speakers: {ليلى: {size: 3x3}}": "unknown key `size`",
    "speakers: {ليلى: {rate: 0}}": "0.15 to 4",
    "speakers: {ليلى: {head: male، title: نعم}}": "separate items with `,`",
    "ticker: ['نعم'، 'لا']": "separate items with `,`",
    'ticker: "نعم': "is not closed",
    "ticker: نعم\x01": "U+0001",
}


@pytest.mark.parametrize("line", TOP_LEVEL_MISTAKES)
def test_top_level_mistake_names_file_line_and_fix(read_content, line):
    with pytest.raises(InputError, match=r"project\.yaml, line 2: ") as caught:
        read_content(f"# تعليق\n{line}\nscenes:\n- نعم\n")
    assert TOP_LEVEL_MISTAKES[line] in str(caught.value)


#: The mistake is on the last line of each scene.
SCENE_MISTAKES = {
    "text: نعم\n  headlin: لا": "write `headline`",
    "text: نعم\n  text: لا": "already on line 4",
    "text: نعم\n  layout: wide": "choose from full",
    "text: نعم\n  layout: side": "nothing to show beside",
    "text: نعم\n  speaker: سعيد": "choose from ليلى, عمر",
    "text: نعم\n  duration: -1": "0 to 3600",
    "text: نعم\n  duration: 500ms": "such as 5",
    "text: نعم\n  media: missing.png": "no file",
    "text: نعم\n  media: audio": "no file",
    "text: نعم\n  media: project.yaml": "project.yaml",
    "text: نعم\n  media: deck.pdf#3": "from 1 to 2",
    "text: نعم\n  media: logo.png#2": "not a PDF",
    "text: نعم\n  media_region: {x: 0.5, y: 0, width: 0.6, height: 1}": "0.05 to 0.5",
    "text: نعم\n  presenter_region: {x: 0, y: 0, width: 1}": "has no `height`",
    "text: نعم\n  presenter_region: [0, 0, 1, 1]": "{x: 0.6",
    "layout: voice-over\n  presenter_region: {x: 0, y: 0, width: 1, height: 1}": "at most 0",
    "text: نعم\n    headline: لا": "would be spoken",
    "text: |\n    نعم\n    headline: لا": "would be spoken",
    "text: |\n\n    نعم\n\n    عمر: [joyy] لا": "write [joy]",
    "text: >\n    نعم\n    ثم\n    [joyy] لا": "write [joy]",
    'text: "نعم\n    [pause 99s] لا"': "too long",
    "text: |\n    ليلى: نعم\n    عمرو: لا": "write `عمر:`",
    "text: |\n    <speak>\n    <voice name='x'>لا</voice></speak>": "unknown speaker x",
    "text: 'عمر: [pause]'": "no words",
    "bullets: [أمطار في الشمال، والجنوب صحو]": "single item in quotes",
    "headline: أمطار #عاجل": "in quotes",
    "bullets:\n  - نعم\n  - [joyy] لا": "write [joy]",
    "layout: full\n  bullets: [نعم]": "side, corner or voice-over",
    "media: logo.png\n  bullets: [نعم]": "as `background`",
    "transition: fade": "nothing to say or show",
    'text: "عمر: نعم\\nليلى: لا"\n  recording: audio/bed.wav': "its own scene",
    "text: نعم\n\tlayout: full": "spaces only",
    "text: نعم\n layout: full": "align",
}


@pytest.mark.parametrize("scene", SCENE_MISTAKES)
def test_scene_mistake_names_file_line_and_fix(read_content, scene):
    content = f"{SPEAKERS}scenes:\n- نعم\n- {scene}"
    line = content.count("\n") + 1
    with pytest.raises(InputError, match=rf"project\.yaml, line {line}: ") as caught:
        read_content(f"{content}\n- text: نعم\n  title: لا\n")
    assert SCENE_MISTAKES[scene] in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not a project"),
        ("مساء الخير", "is not a project"),
        ("version: 3\nservices: {a: b}", "is not a project"),
        ("scene:\n- نعم", "line 1: unknown key `scene`; write `scenes`"),
        ("scenes:", "line 1: the project has no scenes"),
        ("scenes:\n- {text: نعم, layout: two-shot}", "line 2: a two-shot needs two"),
        ("captions: yes\nscenes:\n- recording: audio/bed.wav", "line 3: captions need"),
        ("scenes:\n" + "- نعم\n" * 2001, "limit is 2,000"),
        ("#" * 16_000_001, "over 16,000,000 bytes"),
        ("scenes: " + "[" * 30 + "]" * 30, "20 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_project_is_rejected(read_content, content, message):
    with pytest.raises(InputError, match=message):
        read_content(content)


def test_invalid_project_opens_without_validation(read_content):
    project = read_content("scenes:\n- نعم\n- {text: '[joyy] لا', media: a.png}", validate=False)
    with pytest.raises(InputError, match="scene 2, `media`: there is no file") as caught:
        validate_project(project)
    assert pickle.loads(pickle.dumps(caught.value)).key_path == ("scenes", 1, "media")
    with pytest.raises(InputError, match=r"scene 1, `text`: line 1: \[joyy\] is not a tag"):
        validate_project(Project(scenes=(replace(project.scenes[1], media=None),)))


def test_validation_imports_no_model_or_renderer(read_content, project_directory):
    read_content(VERSION_1)
    code = (
        "import sys; from avtts.project.reader import read_project; read_project(sys.argv[1]);"
        "print({'onnxruntime', 'OpenGL', 'trimesh', 'avtts.voices.builtin'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, project_directory / "project.yaml"]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_project_with_another_extension_is_not_spoken(tmp_path):
    (path := tmp_path / "bulletin.yaml.txt").write_text(VERSION_1, encoding="utf-8")
    assert is_project_file("bulletin.YML")
    assert not is_project_file(path)
    with pytest.raises(InputError, match="is a project, not a text"):
        read_speakable_text(path)


@pytest.mark.parametrize(
    ("scenes", "line"),
    [
        ("- نعم\n- text: |\n    أهلا\n    أحمد: أهلا.\n    ليلى: مرحبا.", 5),
        ("- text: |\n    - **أحمد:** أهلا.\n    - **ليلى:** مرحبا.", 3),
        ("- text: 'أحمد: أهلا.'\n- text: 'ليلى: مرحبا.'", 2),
    ],
)
def test_dialogue_without_speakers_names_its_line_and_a_working_fix(read_content, scenes, line):
    content, fix = f"scenes:\n{scenes}\n", "speakers: {أحمد: {head: male}, ليلى: {head: female}}"
    with pytest.raises(InputError, match=f"line {line}: the text is a dialogue") as caught:
        read_content(content)
    assert fix in str(caught.value)
    assert list(read_content(content + fix).speakers) == ["أحمد", "ليلى"]
    assert not read_content(content, validate=False).speakers


@pytest.mark.parametrize(
    ("keys", "duration"),
    [
        ("text: '[pause 3s]'", 3),
        ("text: [pause 3s] [joy] [pause 2s]", 5),
        ("text: [pause 3s]\n  duration: 9", 9),
        ("text: <speak><break time='2s'/></speak>", 2),
    ],
)
def test_text_of_pauses_is_a_silent_scene(read_content, keys, duration):
    assert read_content(f"scenes:\n- {keys}\n").scenes == (SceneConfig(duration=duration),)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("[الأول، الثاني،الثالث]", ("الأول", "الثاني", "الثالث")),
        ("[الأول،\n    الثاني]", ("الأول", "الثاني")),
        ("[نعم، لا, ربما]", ("نعم، لا", "ربما")),
        ("['نعم، لا']", ("نعم، لا",)),
        ("\n  - نعم، لا", ("نعم، لا",)),
    ],
)
def test_arabic_commas_separate_items_in_brackets(read_content, value, expected):
    project = read_content(f"ticker: {value}\nscenes:\n- bullets: {value}\n")
    assert project.ticker == project.scenes[0].bullets == expected


def test_arabic_commas_separate_speakers(read_content):
    project = read_content(f"{SPEAKERS}scenes:\n- text: نعم\n  speakers: [عمر، ليلى]\n")
    assert project.scenes[0].speakers == ("عمر", "ليلى")
