"""The slides of a lesson on the water cycle. Their bottom left corner is free for a presenter."""

import numpy as np
from PIL import Image

from scripts.build_examples.canvas import Canvas

SIZE = (1920, 1080)
INK, ACCENT = "#17343a", "#1a9c8b"
#: The title of each slide and its explanation. Each adds a stage to the diagram.
STAGES = (
    ("١. التبخّر", ("تسخّن الشمس", "ماء البحر", "فيصير بخارا")),
    ("٢. التكاثف", ("يبرد البخار", "في الأعلى", "فتتكوّن الغيوم")),
    ("٣. الهطول", ("تثقل القطرات", "فيسقط المطر", "ويعود إلى البحر")),
)


def draw_slides() -> list[Image.Image]:
    return [_draw_slide(stage_index) for stage_index in range(len(STAGES))]


def _draw_slide(stage_index: int) -> Image.Image:
    title, lines = STAGES[stage_index]
    canvas = Canvas(SIZE, "#fbf8f1")
    canvas.draw_box((1810, 70), (1826, 170), ACCENT)
    canvas.draw_label(title, (1780, 120), 88, INK, align=1)
    for index, line in enumerate(lines):
        canvas.draw_label(line, (520, 310 + 95 * index), 62, INK, align=1, is_bold=False)
    _draw_landscape(canvas)
    for x in (1330, 1450, 1570):
        canvas.draw_arrow((x, 790), (x, 590), 13, "#f08a24" if stage_index == 0 else "#efc39a")
    if stage_index >= 1:
        canvas.draw_cloud((1370, 450), 82)
        canvas.draw_arrow(
            (1200, 430), (1070, 400), 13, "#f08a24" if stage_index == 1 else "#efc39a"
        )
        canvas.draw_cloud((890, 380), 82, "#ffffff" if stage_index == 1 else "#8798a8")
    if stage_index == 2:
        canvas.draw_rain((890, 380), 82, "#1f7fd0", row_count=2)
        canvas.draw_arrow((950, 790), (1110, 900), 13, "#7fd0ff")
    return canvas.get_image()


def _draw_landscape(canvas: Canvas) -> None:
    left, top, right, bottom = 600, 230, 1826, 1010
    canvas.draw_box((left, top), (right, bottom), "#cfe9f7")
    canvas.draw_sun((1670, 375), 68)
    xs = np.linspace(left, right, 120)
    waves = zip(xs, 840 + 8 * np.sin(xs / 28), strict=True)
    canvas.draw_polygon([*waves, (right, bottom), (left, bottom)], "#2b86c9")
    canvas.draw_polygon([(left, 720), (720, 610), (1000, 860), (left, 900)], "#7fae7a")
    canvas.draw_polygon([(left, 830), (860, 650), (1290, bottom), (left, bottom)], "#4f8f5b")
