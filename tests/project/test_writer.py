from dataclasses import replace
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from avtts.graphics.theme import THEMES
from avtts.project.files import list_project_files, replace_project_paths
from avtts.project.model import (
    LAYOUT_NAMES,
    MediaReference,
    Music,
    Project,
    Region,
    SceneConfig,
    SpeakerConfig,
)
from avtts.project.options import ClipOptions
from avtts.project.reader import read_project
from avtts.project.writer import format_project, write_project

VERSION_1 = (Path(__file__).parent / "fixtures" / "version_1.yaml").read_text(encoding="utf-8")
FRAGMENTS = [
    *("نعم", "عمر", "text", "null", "no", "off", "none", "2027", "12:30", "[joy]", "😀", "\n\n"),
    *("- ", ": ", " #", "# ", "---", "ticker", *" \n\t:#'\"\\[]{},|>*&!%@~-“”•：\u200f\xa0\x85\r"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)
text_lists = st.lists(texts.filter(str.strip), max_size=2).map(tuple)
names = st.sampled_from(["ليلى", "د. عمر", "a, b", "text", "ticker", "no", "1", "#x", "- y"])
numbers = st.floats(-100, 100)
regions = st.builds(Region, numbers, numbers, numbers, numbers)


def create_project_strategy(directory):
    file_names = ["a.png", "صور/ب ج.png", "../up.pdf", "green", "~x.png", "#1 a: b.png", "[a].png"]
    paths = st.sampled_from([(directory / name).resolve() for name in file_names])
    backgrounds = st.sampled_from(["green", "#204060", "rgba(0,0,0,0.5)"]) | paths
    speaker_options = {
        "head": st.just("male") | paths,
        "voice": st.just("piper") | paths,
        "emotion": st.sampled_from(["neutral", "joy:0.25+fear:0.5"]),
        "rate": numbers,
    }
    clip_options = {
        **speaker_options,
        "background": backgrounds,
        "size": st.just((640, 360)),
        "fps": st.sampled_from([25, 23.976, 12.5]),
        "seed": st.integers(0, 2**70),
        "captions": st.booleans(),
    }

    def create_options(strategies):
        values = st.fixed_dictionaries({}, optional=strategies)
        return values.map(lambda values: ClipOptions().override(**values))

    def create_records(record_type, required, **optional):
        values = st.fixed_dictionaries(required, optional=optional)
        return values.map(lambda values: record_type(**values))

    scenes = create_records(
        SceneConfig,
        {},
        **dict.fromkeys(("text", "headline", "title", "subtitle", "chapter"), texts),
        layout=st.sampled_from(LAYOUT_NAMES),
        recording=paths,
        speakers=st.lists(st.sampled_from(["ليلى", "no"]), unique=True).map(tuple),
        duration=numbers,
        transition=st.just("cut"),
        media=st.builds(MediaReference, paths, st.none() | st.integers(1, 500)),
        fit=st.just("cover"),
        background=backgrounds,
        bullets=text_lists,
        ticker=text_lists,
        presenter_regions=st.lists(regions, max_size=2).map(tuple),
        media_region=regions,
    )
    speakers = st.builds(SpeakerConfig, title=texts, options=create_options(speaker_options))
    themes = st.sampled_from(list(THEMES.values()))
    return create_records(
        Project,
        {"scenes": st.lists(scenes, max_size=3).map(tuple)},
        speakers=st.dictionaries(names, speakers, max_size=2),
        options=create_options(clip_options),
        theme=themes | st.builds(replace, themes, accent=st.just("#123"), font=paths),
        direction=st.just("ltr"),
        transition=st.just("fade"),
        logo=paths,
        ticker=text_lists,
        music=st.builds(Music, paths, numbers),
        loudness=st.sampled_from([None, -23.0]) | numbers,
        lexicon=st.dictionaries(names, st.sampled_from(["عَمَّان", "/G uu G i l/"]), max_size=2),
    )


def test_written_project_is_read_back_unchanged(tmp_path):
    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(create_project_strategy(tmp_path))
    def check_round_trip(project):
        write_project(project, tmp_path / "a.yaml")
        assert read_project(tmp_path / "a.yaml", validate=False) == project
        (tmp_path / "a.yaml").write_bytes(format_project(project, tmp_path, is_fast=True).encode())
        assert read_project(tmp_path / "a.yaml", validate=False) == project

    check_round_trip()


def test_file_has_only_changed_keys_in_block_style(tmp_path):
    scene = SceneConfig(text="ليلى: نعم\nعمر: لا\n", media=MediaReference(tmp_path / "م/a.pdf", 2))
    project = Project(scenes=(scene, SceneConfig(title="2027", duration=3.0)))
    content = format_project(project, tmp_path)
    assert content.splitlines() == [
        *("version: 1", "scenes:", "  - media: م/a.pdf#2", "    text: |", "      ليلى: نعم"),
        *("      عمر: لا", "  - duration: 3", "    title: '2027'"),
    ]
    assert yaml.safe_load(content)["scenes"][0]["text"] == scene.text


def test_every_path_is_listed_and_replaced(read_content, project_directory):
    content = VERSION_1.replace("head: male, voice: builtin,", "head: a.glb, voice: voices/b,")
    project = read_content(content.replace("name: weather", "font: c.ttf"), validate=False)
    file_names = ["logo.png", "audio/bed.wav", "deck.pdf", "a.glb", "voices/b", "c.ttf"]
    mapping = {project_directory / name: project_directory / "new" / name for name in file_names}
    assert sorted(list_project_files(project)) == sorted(mapping)
    moved = replace_project_paths(project, mapping)
    assert format_project(moved, project_directory / "new") == format_project(
        project, project_directory
    )
