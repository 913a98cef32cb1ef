"""The commands, options and output formats that the manual of release 0.1.0 documents."""

import csv
import json
import re
import runpy
import tomllib
from pathlib import Path

import pytest
import yaml

import avtts

PROJECT_ROOT = Path(__file__).parents[2]
PICTURE_OPTIONS = "-e --emotion --head --view --background --size --quality --captions --seed"
SPEECH_OPTIONS = f"{PICTURE_OPTIONS} --voice --rate --encoding"
COMMAND_OPTIONS = {
    "say": f"-f --file --slides {SPEECH_OPTIONS}",
    "render": f"-f --file --slides -o --output --fps {SPEECH_OPTIONS}",
    "batch": f"-o --output --format --scheduler --tab --slides --fps {SPEECH_OPTIONS}",
    "normalize": "-f --file --encoding",
    "diacritize": "-f --file --encoding",
    "phonemes": "-f --file --encoding",
    "lipsync": "--text -f --file -o --output --live --method --model --fps --encoding "
    + PICTURE_OPTIONS,
    "emotion": "--json --method",
    "doctor": "--help",
    "lipread enrol": "-e --emotion --user",
    "lipread recognise": "--json --user",
    "lipread list": "--starter --user",
    "lipread forget": "--user",
    "lipread serve": "--network --address --port",
    "lipread accounts": "--new-password --delete",
}
#: The keys are the directory that a script is run from, and its module.
SCRIPT_OPTIONS = {
    (".", "scripts.train_voice"): "-o --output --labels --sample-rate --epochs --credit",
    (".", "scripts.train_voice.compare"): "--voice --labels",
    (".", "scripts.train_inversion"): "-o --output --arabic --articulograph --labels --emodb "
    "--hold-out --start-from --minutes --steps --states --seed --credit",
    (".", "scripts.train_emotion"): "-o --output --cache",
    ("scripts", "fit_durations"): "--check -o --output",
    ("scripts", "build_head"): "--out",
}
#: A byte string that identifies each format, within the first 256 bytes of the file.
OUTPUT_SIGNATURES = {
    ".mp4": b"ftyp",
    ".webm": b"webm",
    ".gif": b"GIF89a",
    ".png": b"\x89PNG",
    ".wav": b"WAVE",
    ".flac": b"fLaC",
    ".ogg": b"vorbis",
    ".pho": b"_ ",
    ".json": b'"version"',
    ".srt": b" --> ",
    ".vtt": b"WEBVTT",
    ".TextGrid": b"ooTextFile",
    ".tsv": b"\tX",
    ".csv": b"time,",
    ".glb": b"glTF",
}


def parse_help_options(help_text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", help_text))


@pytest.mark.parametrize("command", COMMAND_OPTIONS)
def test_command_has_documented_options(command, run_cli):
    options = parse_help_options(run_cli(*command.split(), "--help"))
    assert set(COMMAND_OPTIONS[command].split()) <= options


@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
@pytest.mark.parametrize(("directory", "script"), SCRIPT_OPTIONS)
def test_training_script_has_documented_options(directory, script, monkeypatch, capsys):
    monkeypatch.syspath_prepend(PROJECT_ROOT / directory)
    monkeypatch.setattr("sys.argv", [script, "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module(script, run_name="__main__")
    help_text = capsys.readouterr().out
    assert set(SCRIPT_OPTIONS[directory, script].split()) <= parse_help_options(help_text)


def test_package_declares_entry_point_and_extras():
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["scripts"]["avtts"] == "avtts.cli:main"
    extras = {"piper", "cluster", "lipread", "all", "train", "dev"}
    assert extras <= project["optional-dependencies"].keys()


def test_exit_status_is_2_for_usage_errors_and_1_for_other_errors(run_cli, tmp_path):
    assert run_cli("render", "--unknown", expected_status=2) == ""
    assert run_cli("normalize", "-f", tmp_path / "missing.txt", expected_status=1) == ""


def test_render_writes_every_documented_format(run_cli, tmp_path):
    paths = {extension: tmp_path / f"clip{extension}" for extension in OUTPUT_SIGNATURES}
    outputs = [argument for path in paths.values() for argument in ("-o", path)]
    run_cli("render", "لا", "--size", "32x32", "--fps", "10", *outputs)
    for extension, signature in OUTPUT_SIGNATURES.items():
        assert signature in paths[extension].read_bytes()[:256], extension

    tiers = re.findall(r'name = "(\w+)"', paths[".TextGrid"].read_text("utf-8"))
    assert tiers == ["words", "phonemes", "visemes"]
    columns = next(csv.reader(paths[".csv"].read_text("utf-8").splitlines()))
    assert len(columns) == 1 + 52
    assert {"jawOpen", "jawLeft", "mouthClose"} <= set(columns)
    glb = paths[".glb"].read_bytes()
    gltf = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])
    assert [animation["name"] for animation in gltf["animations"]] == ["speech"]


def test_lipsync_timeline_has_documented_tracks(fixture_directory, tmp_path):
    avtts.lipsync(fixture_directory / "speech.flac", emotion="auto").save(tmp_path / "clip.json")
    tracks = json.loads((tmp_path / "clip.json").read_bytes())["tracks"]
    points = ("upper_lip", "lower_lip", "jaw", "tongue_front", "tongue_middle", "tongue_back")
    assert tracks.pop("fps") == 100
    assert set(tracks) == {"lip_opening", *(f"{point}_{axis}" for point in points for axis in "xy")}


def test_emotion_json_has_documented_keys(run_cli, fixture_directory):
    result = json.loads(run_cli("emotion", "speech.flac", "--json", cwd=fixture_directory))
    assert result["file"] == "speech.flac"
    assert result["emotion"] in result["scores"]
    assert list(result["scores"]) == list(avtts.emotion_names())


@pytest.mark.usefixtures("release_home")
def test_lipread_json_has_documented_keys(run_cli, fixture_directory):
    arguments = ("lipread", "recognise", "--json", "mouthed_phrase.mp4", "missing.mp4")
    output = run_cli(*arguments, cwd=fixture_directory, expected_status=1)
    recognized, failed = map(json.loads, output.splitlines())
    assert recognized == {
        "file": "mouthed_phrase.mp4",
        "phrases": ["شكرا", "أريد ماء"],
        "sure": True,
    }
    assert (failed["phrases"], failed["error"]) == ([], "not_video")


@pytest.mark.parametrize(
    ("asset", "expected_keys"),
    [
        ("visemes.yaml", "visemes phonemes shape dominance reach jaw opening rounding"),
        (
            "muscles.yaml",
            "muscles antagonists wrinkles kind anchor origin insertion cone fade pull width ahead "
            "behind centre radii core squeeze protrusion bulge spares depth",
        ),
        ("prosody/durations.yaml", "base_ms factors"),
        ("prosody/tunes.yaml", "syllables kinds short medium long register line accent ending"),
    ],
)
def test_asset_has_documented_keys(asset, expected_keys):
    events = yaml.parse((PROJECT_ROOT / "assets" / asset).read_bytes())
    scalars = {event.value for event in events if isinstance(event, yaml.ScalarEvent)}
    assert set(expected_keys.split()) <= scalars
