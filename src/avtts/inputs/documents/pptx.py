"""Extract the title and the speaker notes of each slide of a PowerPoint presentation."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from avtts.inputs.documents.blocks import join_paragraphs, mark_superscript, resolve_superscripts
from avtts.media.pptx_package import Element, PptxPackage, open_pptx

_TITLE_PLACEHOLDERS = ("title", "ctrTitle")
#: The notes pane. The slide number, header, footer and date are placeholders of other types.
_NOTES_PLACEHOLDERS = ("body",)
#: A line break, as it is escaped in a string of Office Open XML.
_ESCAPED_LINE_BREAK = re.compile(r"_x000[ABD]_")


@dataclass(frozen=True)
class SlideText:
    number: int  #: from 1, counting hidden slides
    is_hidden: bool
    title: str  #: on one line
    notes: str  #: paragraphs, separated by blank lines


def read_slide_texts(path: Path) -> list[SlideText]:
    """Return every slide of the presentation at `path`, in order, or raise `InputError`."""
    with open_pptx(path) as package:
        return [
            _read_slide(package, part_name, number)
            for number, part_name in enumerate(package.slide_parts, 1)
        ]


def _read_slide(package: PptxPackage, part_name: str, number: int) -> SlideText:
    root = package.read_part(part_name)
    notes = (
        _extract_placeholder_text(package.read_part(notes_part), _NOTES_PLACEHOLDERS)
        for notes_part in package.find_related_parts(part_name, "notesSlide").values()
    )
    return SlideText(
        number,
        is_hidden=root.get("show") in ("0", "false"),
        title=" ".join(_extract_placeholder_text(root, _TITLE_PLACEHOLDERS).split()),
        notes=join_paragraphs(notes),
    )


def _extract_placeholder_text(root: Element, placeholder_types: Collection[str]) -> str:
    for fallback in root.findall(".//{*}Fallback"):  # it repeats `Choice` for older readers
        fallback.clear()
    paragraphs = (
        "".join(map(_extract_run_text, paragraph))
        for shape in root.iterfind(".//{*}sp")
        for placeholder in shape.iterfind("{*}nvSpPr/{*}nvPr/{*}ph")
        if placeholder.get("type") in placeholder_types
        for paragraph in shape.iterfind("{*}txBody/{*}p")
    )
    return resolve_superscripts(_ESCAPED_LINE_BREAK.sub("\n", join_paragraphs(paragraphs)))


def _extract_run_text(run: Element) -> str:
    if run.tag.endswith("}br"):
        return "\n"
    text = "".join(item.text or "" for item in run.iterfind(".//{*}t"))
    properties = run.find("{*}rPr")
    is_superscript = properties is not None and re.match("[1-9]", properties.get("baseline", ""))
    return mark_superscript(text) if is_superscript else text
