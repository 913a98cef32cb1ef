"""The scenes of a lecture, from speaker notes or from a text with slide tags."""

from pathlib import Path

from avtts.errors import InputError, NothingToSayError
from avtts.inputs import TextSource, create_input_source
from avtts.inputs.documents.pptx import SlideText, read_slide_texts
from avtts.media.pdf_page import count_pdf_pages
from avtts.media.presentation_detection import is_presentation
from avtts.media.slide import validate_slide_number
from avtts.project.model import MediaReference, SceneConfig
from avtts.project.slide_tags import (
    Narration,
    create_narration,
    find_slide_tags,
    locate_offset_errors,
    split_at_slide_tags,
)


def notes_to_scenes(path: Path, slides: Path, *, requires_notes: bool) -> list[SceneConfig]:
    """Return a scene for each visible slide of the presentation `path`, shown from `slides`."""
    all_slides = read_slide_texts(path)
    visible_slides = [slide for slide in all_slides if not slide.is_hidden]
    narrations = [_notes_to_narration(slide, path) for slide in visible_slides]
    if not any(narration.text or not requires_notes for narration in narrations):
        raise NothingToSayError(
            "{path} has no speaker notes on its visible slides; type what to say in the notes of "
            "each slide, or give a text with tags such as [slide 2], and this file with --slides",
            code="presentation_without_notes",
            path=path,
        )
    page_count = len(all_slides) if slides == path else len(_list_titles(slides))
    if page_count not in (len(all_slides), len(visible_slides)):
        raise InputError(
            "the page count of {slides}, {page_count}, is not the slide count of {path}, "
            "{slide_count}; export the presentation again, with one slide on each page",
            code="slide_count_mismatch",
            slides=slides,
            page_count=page_count,
            path=path,
            slide_count=len(visible_slides),
        )
    has_hidden_pages = page_count == len(all_slides)
    return [
        _create_scene(narration, slides, slide.number if has_hidden_pages else page, slide.title)
        for page, (slide, narration) in enumerate(zip(visible_slides, narrations, strict=True), 1)
    ]


def _notes_to_narration(slide: SlideText, path: Path) -> Narration:
    try:
        if tags := [tag for tag in find_slide_tags(slide.notes) if tag["closer"]]:
            raise InputError(
                "{tag} cannot select a slide from the notes of one; "
                "remove it, or use parentheses to have it spoken",
                code="slide_tag_in_notes",
                tag=tags[0][0],
            )
        return create_narration(slide.notes)
    except InputError as error:
        raise InputError(
            "{path}, notes of slide {slide}: {cause}",
            code="error_in_slide_notes",
            path=path,
            slide=slide.number,
            cause=error.params["cause"] if error.code == "error_at_line" else error,
        ) from error


def text_to_scenes(source: str | Path, slides: Path, encoding: str | None) -> list[SceneConfig]:
    """Return a scene for each section of `source`, a text or its file, shown from `slides`."""
    text = _read_text(source, encoding)
    titles, sections = _list_titles(slides), split_at_slide_tags(text)
    if not any(section.narration.text for section in sections):
        raise NothingToSayError(
            "the text has nothing to say; give some Arabic words or numbers",
            code="text_without_words",
        )
    if len(titles) > 1 and sections[-1].tag_offset is None:
        raise InputError(
            "{path} has {slide_count} slides and the text selects none; "
            "write [slide 2] or [شريحة 2] where each slide starts",
            code="slides_without_tags",
            path=slides,
            slide_count=len(titles),
        )
    for section in sections:
        with locate_offset_errors(text, section.tag_offset or 0):
            validate_slide_number(section.slide_number, len(titles), slides)
    return [
        _create_scene(item.narration, slides, item.slide_number, titles[item.slide_number - 1])
        for item in sections
    ]


def _read_text(source: str | Path, encoding: str | None) -> str:
    if not isinstance(input_source := create_input_source(source, encoding=encoding), TextSource):
        raise InputError(
            "subtitles and .pho files have their own timing, and cannot have slides; "
            "give a text with tags such as [slide 2]",
            code="slides_with_timed_input",
        )
    return input_source.text


def _list_titles(slides: Path) -> list[str]:
    """Return the title of every slide. Those of a PDF are empty."""
    if is_presentation(slides):
        return [slide.title for slide in read_slide_texts(slides)]
    return [""] * count_pdf_pages(slides)


def _create_scene(narration: Narration, slides: Path, page: int, title: str) -> SceneConfig:
    return SceneConfig(
        layout="corner",
        text=narration.text,
        duration=narration.pause_seconds,
        media=MediaReference(slides.absolute(), page),
        chapter=title,
    )
