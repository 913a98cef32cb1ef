"""The logo, the forecast and the video of a fictional channel's bulletin."""

import math
from pathlib import Path

import av
import numpy as np
from PIL import Image

from scripts.build_examples.canvas import Canvas

SIZE = (1280, 720)
VIDEO_FPS, VIDEO_SECONDS = 25, 9
#: From right to left: the city, the high and the low in degrees, and the sky.
FORECAST = (
    ("بيروت", 17, 11, "rain"),
    ("عمّان", 14, 6, "cloud"),
    ("القاهرة", 22, 12, "partly"),
    ("الرياض", 26, 13, "sun"),
)


def draw_logo() -> Image.Image:
    canvas = Canvas((420, 160), "#c8102e00")
    canvas.draw_box((0, 0), (419, 159), "#c8102e", 22)
    canvas.draw_circle((335, 98), 50, "#ffc233")
    canvas.draw_box((270, 98), (400, 150), "#c8102e")
    canvas.draw_line((278, 108), (392, 108), 9, "#ffffff")
    canvas.draw_label("الأفق", (140, 84), 92, "#ffffff")
    return canvas.get_image("RGBA")


def draw_forecast() -> Image.Image:
    canvas = Canvas(SIZE, "#1b6fc2", "#0b3f7b")
    canvas.draw_label("طقس الغد", (1210, 85), 64, "#ffffff", align=1)
    for index, (city, high, low, sky) in enumerate(FORECAST):
        x = 1075 - 290 * index
        canvas.draw_box((x - 135, 170), (x + 135, 660), "#0a2f5e", 24)
        canvas.draw_label(city, (x, 230), 52, "#ffffff")
        if sky in ("sun", "partly"):
            canvas.draw_sun(*(((x, 375), 48) if sky == "sun" else ((x + 32, 348), 36)))
        if sky != "sun":
            canvas.draw_cloud((x, 365 if sky == "rain" else 390), 48, "#e8eff7")
        if sky == "rain":
            canvas.draw_rain((x, 365), 48, "#6cc3ff")
        canvas.draw_label(f"{high}°", (x, 525), 84, "#ffffff")
        canvas.draw_label(f"{low}°", (x, 608), 48, "#9cc4ee", is_bold=False)
    return canvas.get_image()


def write_solar_video(path: Path) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", VIDEO_FPS, {"crf": "27", "preset": "slow"})
        (stream.width, stream.height), stream.pix_fmt = SIZE, "yuv420p"
        for index in range(frame_count := VIDEO_FPS * VIDEO_SECONDS):
            frame = av.VideoFrame.from_image(_draw_solar_farm(index / frame_count))
            frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _draw_solar_farm(progress: float) -> Image.Image:
    """Draw a tracking shot along rows of panels at sunrise. `progress` is from 0 to 1."""
    canvas = Canvas(SIZE, "#3d7fd0", "#ffe2b0")
    canvas.draw_sun((330, 270 - 90 * progress), 56)
    for depth, color in enumerate(("#e2b980", "#d4a262")):
        xs = np.arange(0, SIZE[0] + 20, 20)
        ridge = 335 + 40 * depth + 22 * np.sin((xs - 40 * (depth + 1) * progress) / 150 + 2 * depth)
        canvas.draw_polygon([*zip(xs, ridge, strict=True), SIZE, (0, SIZE[1])], color)
    for y, scale in ((415, 0.4), (470, 0.62), (560, 1.0)):
        period = 300 * scale
        for column in range(-2, math.ceil(SIZE[0] / period) + 1):
            _draw_panel(canvas, column * period + 260 * scale * progress, y, scale)
    return canvas.get_image()


def _draw_panel(canvas: Canvas, x: float, y: float, scale: float) -> None:
    def get_point(u: float, v: float) -> tuple[float, float]:
        return x + scale * (250 * u + 45 * (1 - v)), y + scale * 105 * v

    for u in (0.2, 0.9):
        top = get_point(u, 0.9)
        canvas.draw_line(top, (top[0], top[1] + 45 * scale), 7 * scale, "#5b6472")
    canvas.draw_polygon(
        [get_point(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))], "#14315f"
    )
    for u in np.linspace(0, 1, 7):
        canvas.draw_line(get_point(u, 0), get_point(u, 1), 2.5 * scale, "#8fb4e6")
    for v in np.linspace(0, 1, 4):
        canvas.draw_line(get_point(0, v), get_point(1, v), 2.5 * scale, "#8fb4e6")
