"""Writing small presentations and PDFs, whose slides are identified by their gray level."""

import zipfile
from xml.sax.saxutils import escape

from PIL import Image

RELATIONSHIP_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    f'xmlns:r="{RELATIONSHIP_TYPES}"'
)
LEVEL_STEP = 30


def get_slide_number(image):
    return round(image.convert("L").getpixel((image.width // 2, image.height // 2)) / LEVEL_STEP)


def write_pdf(path, slide_numbers):
    first, *others = (Image.new("L", (160, 90), LEVEL_STEP * number) for number in slide_numbers)
    first.save(path, append_images=others)
    return path


def write_pptx(path, notes, *, hidden=(), linked_image=None):
    """Write a slide for each of `notes`: a text, the XML of paragraphs, or None for no notes part.

    The parts are numbered in reverse, as after reordering. `linked_image` covers every slide.
    """
    names = [f"slide{len(notes) - index}.xml" for index in range(len(notes))]
    slide_ids = "".join(f'<p:sldId id="{256 + i}" r:id="rId{i}"/>' for i in range(len(notes)))
    parts = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
        'content-types"><Override PartName="/ppt/presentation.xml" ContentType="application/vnd.'
        'openxmlformats-officedocument.presentationml.presentation.main+xml"/></Types>',
        "_rels/.rels": format_relationships([("officeDocument", "ppt/presentation.xml")]),
        "ppt/presentation.xml": f"<p:presentation {NAMESPACES}><p:sldIdLst>{slide_ids}"
        '</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/></p:presentation>',
        "ppt/_rels/presentation.xml.rels": format_relationships(
            [("slide", f"slides/{name}") for name in names]
        ),
    }
    for number, (name, text) in enumerate(zip(names, notes, strict=True), 1):
        relationships = [("image", linked_image)] if linked_image else []
        parts[f"ppt/slides/{name}"] = format_slide(number, number in hidden, bool(linked_image))
        if text is not None:
            relationships.append(("notesSlide", f"../notesSlides/{name}"))
            shapes = format_shape("hdr", "ترويسة") + format_shape("body", text)
            shapes += format_shape("dt", "2027-01-01") + format_shape("sldNum", str(number))
            parts[f"ppt/notesSlides/{name}"] = (
                f"<p:notes {NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:notes>"
            )
        parts[f"ppt/slides/_rels/{name}.rels"] = format_relationships(relationships)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def format_slide(number, is_hidden, has_picture):
    color = f"{LEVEL_STEP * number:02X}" * 3
    picture = (
        '<p:pic><p:nvPicPr><p:cNvPr id="9" name="picture"/><p:cNvPicPr/><p:nvPr/></p:nvPicPr>'
        '<p:blipFill><a:blip r:link="rId0"/><a:stretch/></p:blipFill><p:spPr><a:xfrm>'
        '<a:off x="0" y="0"/><a:ext cx="12192000" cy="6858000"/></a:xfrm></p:spPr></p:pic>'
    )
    return (
        f'<p:sld {NAMESPACES} show="{int(not is_hidden)}"><p:cSld><p:bg><p:bgPr><a:solidFill>'
        f'<a:srgbClr val="{color}"/></a:solidFill></p:bgPr></p:bg><p:spTree>'
        f"{format_shape('title', f'الدرس\n{number}')}{picture * has_picture}"
        "</p:spTree></p:cSld></p:sld>"
    )


def format_shape(placeholder_type, text):
    if not text.startswith("<a:p>"):
        lines = text.split("\n")
        text = "".join(f"<a:p><a:r><a:t>{escape(line)}</a:t></a:r></a:p>" for line in lines)
    return (
        '<p:sp><p:nvSpPr><p:cNvPr id="2" name="text"/><p:cNvSpPr/>'
        f'<p:nvPr><p:ph type="{placeholder_type}"/></p:nvPr></p:nvSpPr><p:spPr><a:xfrm>'
        '<a:off x="0" y="0"/><a:ext cx="4000000" cy="1000000"/></a:xfrm></p:spPr>'
        f"<p:txBody><a:bodyPr/>{text}</p:txBody></p:sp>"
    )


def format_relationships(relationships):
    items = "".join(
        f'<Relationship Id="rId{index}" Type="{RELATIONSHIP_TYPES}/{kind}" Target="{target}" '
        f'TargetMode="{"External" if "://" in target else "Internal"}"/>'
        for index, (kind, target) in enumerate(relationships)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{items}</Relationships>'
