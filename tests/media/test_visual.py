import random
import struct
import subprocess
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from avtts.errors import InputError
from avtts.media.visual import count_pdf_pages, open_visual

RED, GREEN, BLUE = (220, 30, 30), (30, 200, 60), (30, 30, 220)


def create_stripes(size=(96, 32)):
    """Return red, green and blue vertical stripes of equal width."""
    image = Image.fromarray(np.array([[RED, GREEN, BLUE]], np.uint8))
    return image.resize(size, Image.Resampling.NEAREST)


def write_video(path, images, codec="libx264", pixel_format="yuv420p", times=None, configure=None):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 10, width=images[0].width, height=images[0].height)
        stream.cctx.pix_fmt, stream.cctx.gop_size = pixel_format, 12
        if configure:
            configure(stream)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(np.asarray(image.convert("RGBA")), "rgba")
            frame = frame.reformat(
                format=pixel_format,
                dst_colorspace=1 if image.height >= 720 or stream.cctx.colorspace == 1 else None,
                dst_color_range=stream.cctx.color_range or None,
            )
            frame.pts, frame.time_base = times[index] if times else index, Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def create_ramp(count):
    return [Image.new("RGB", (32, 32), (8 * index,) * 3) for index in range(count)]


def get_error_code(path, page=None):
    with pytest.raises(InputError) as raised:
        open_visual(path, page)
    assert path.name in str(raised.value)
    return raised.value.code


@pytest.mark.parametrize(
    "kind", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "PDF", "mp4"]
)
def test_frame_fills_size_and_is_cropped_centrally(tmp_path, kind):
    path = tmp_path / "misnamed.dat"
    if kind == "mp4":
        write_video(tmp_path / "clip.mp4", [create_stripes()] * 2).rename(path)
    else:
        create_stripes().save(path, kind)
    with open_visual(path) as visual:
        assert visual.size[0] == 3 * visual.size[1]
        assert (visual.duration is None, visual.has_audio) == (kind != "mp4", False)
        whole, cropped = visual.get_frame(0, (45, 15)), visual.get_frame(0, (21, 21))
        assert visual.get_frame(0.05, (21, 21)) is cropped
    assert (whole.mode, whole.size, cropped.size) == ("RGB", (45, 15), (21, 21))
    assert np.allclose(np.asarray(whole)[7, 7::15], [RED, GREEN, BLUE], atol=8)
    assert np.allclose(np.asarray(cropped)[10, 5:17], GREEN, atol=16)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp", "avif"])
def test_exif_orientation_is_applied(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x112] = 6
    create_stripes().save(path := tmp_path / f"photo.{suffix}", exif=exif)
    visual = open_visual(path)
    assert visual.size == (32, 96)
    assert np.allclose(visual.get_frame(0, (32, 96)).getpixel((16, 8)), RED, atol=8)


@pytest.mark.parametrize(
    ("degrees", "is_mirrored", "size", "color"),
    [(90, 0, (32, 96), BLUE), (-90, 0, (32, 96), RED), (180, 0, (96, 32), BLUE),
     (0, 1, (96, 32), BLUE)],
)  # fmt: skip
def test_display_matrix_is_applied(tmp_path, degrees, is_mirrored, size, color):
    path = write_video(
        tmp_path / "phone.mp4",
        [create_stripes()],
        configure=lambda stream: stream.set_display_rotation(degrees, hflip=is_mirrored),
    )
    with open_visual(path) as visual:
        assert visual.size == size
        assert np.allclose(visual.get_frame(0, size).getpixel((8, 8)), color, atol=8)


def test_sample_aspect_ratio_is_applied(tmp_path):
    def configure(stream):
        stream.cctx.sample_aspect_ratio = Fraction(2)

    path = write_video(tmp_path / "anamorphic.mp4", [create_stripes((48, 32))], configure=configure)
    with open_visual(path) as visual:
        assert visual.size == (96, 32)
        assert np.allclose(np.asarray(visual.get_frame(0, (32, 32)))[16, 8:24], GREEN, atol=12)


@pytest.mark.parametrize(
    ("height", "colorspace", "color_range"), [(32, 1, 1), (32, 1, 2), (32, 2, 1), (720, 2, 1)]
)
def test_color_matrix_and_range_are_applied(tmp_path, height, colorspace, color_range):
    def configure(stream):
        stream.cctx.colorspace, stream.cctx.color_range = colorspace, color_range

    image = Image.new("RGB", (height, height), GREEN)
    with open_visual(write_video(tmp_path / "a.mp4", [image], configure=configure)) as visual:
        assert np.allclose(visual.get_frame(0, (8, 8)), GREEN, atol=3)


def test_hdr_reference_white_is_white(tmp_path):
    def configure(stream):
        stream.cctx.color_trc, stream.cctx.color_primaries = 18, 9  # HLG, BT.2020

    image = Image.new("RGB", (32, 32), (191,) * 3)  # 75%
    with open_visual(write_video(tmp_path / "a.mp4", [image], configure=configure)) as visual:
        assert np.allclose(visual.get_frame(0, (8, 8)), 255, atol=6)


@pytest.mark.parametrize(
    ("name", "codec", "start"),
    [("a.mp4", "libx264", 0), ("a.mkv", "libx264", 70), ("a.ts", "libx264", 70),
     ("a.webm", "libvpx-vp9", 0), ("a.avi", "mpeg4", 0)],
)  # fmt: skip
def test_any_access_order_follows_variable_timestamps(tmp_path, name, codec, start):
    generator = random.Random(1)
    times = np.cumsum([0] + [generator.choice([1, 2, 15]) for _ in range(29)]).tolist()
    path = write_video(tmp_path / name, create_ramp(30), codec, times=[start + t for t in times])
    ticks = [*range(times[-1] + 9), *generator.choices(range(times[-1] + 99), k=60), 0]
    with open_visual(path) as visual:
        assert visual.duration == pytest.approx(times[-1] / 10 + 0.1, abs=0.11)
        levels = [visual.get_frame(tick / 10, (4, 4)).getpixel((2, 2))[1] for tick in ticks]
    expected = np.searchsorted(times, ticks, "right") - 1
    assert [round(level / 8) for level in levels] == expected.tolist()


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_animated_image_is_a_video(tmp_path, suffix):
    first, *others = (Image.new("RGB", (16, 16), color) for color in (RED, GREEN, BLUE))
    path = tmp_path / f"animation.{suffix}"
    first.save(path, append_images=others, duration=[100, 500, 200], loop=0, lossless=True)
    with open_visual(path) as visual:
        assert visual.duration == pytest.approx(0.8)
        colors = [visual.get_frame(time, (8, 8)).getpixel((4, 4)) for time in (0, 0.5, 99, 0.1)]
    assert colors == [RED, GREEN, BLUE, GREEN]


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format"),
    [("a.png", None, None), ("a.webm", "libvpx-vp9", "yuva420p"),
     ("a.mov", "prores_ks", "yuva444p10le")],
)  # fmt: skip
def test_alpha_is_kept(tmp_path, name, codec, pixel_format):
    image = Image.new("RGBA", (32, 32))
    image.paste((255, 255, 255, 255), (0, 0, 16, 32))
    path = tmp_path / name
    write_video(path, [image] * 2, codec, pixel_format) if codec else image.save(path)
    with open_visual(path) as visual:
        row = np.asarray(visual.get_frame(0.1, (9, 9)))[4]
    assert np.allclose(row[[0, 4, 8], 3], [255, 128, 0], atol=6)
    assert row[4, :3].min() > 240  # the transparent black does not darken the edge


def test_sound_track_is_reported(encode_tone):
    with open_visual(encode_tone("a.mp4", "aac", has_video=True)) as visual:
        assert (visual.has_audio, visual.duration) == (True, pytest.approx(3))


def test_time_follows_a_sound_track_that_starts_earlier(tmp_path, encode_tone):
    inputs = ["-i", encode_tone("a.wav", "pcm_s16le"), "-itsoffset", "1", "-i"]
    inputs.append(write_video(tmp_path / "a.mp4", create_ramp(10)))
    subprocess.run(["ffmpeg", *inputs, "-c", "copy", path := tmp_path / "late.mov"], check=True)
    with open_visual(path) as visual:
        assert visual.duration == pytest.approx(2)
        levels = [visual.get_frame(time, (4, 4)).getpixel((2, 2))[1] for time in (0, 1.5, 0.9)]
    assert [round(level / 8) for level in levels] == [0, 5, 0]


def test_video_without_declared_duration_is_scanned(encode_tone):
    with open_visual(encode_tone("a.mkv", None, has_video=True, is_piped=True)) as visual:
        assert visual.duration == pytest.approx(3)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "bmp", "tiff", "pdf", "mkv"])
def test_truncated_file_is_rejected_when_opened(tmp_path, suffix):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    path = tmp_path / f"cut.{suffix}"
    write_video(path, [noise] * 5) if suffix == "mkv" else noise.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    expected = {"pdf": "unreadable_pdf_media", "mkv": "truncated_video_media"}
    assert get_error_code(path) == expected.get(suffix, "unreadable_image")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize("height", [5_000, 20_000])
def test_huge_image_is_rejected_from_its_header(tmp_path, suffix, height):
    create_stripes().save(path := tmp_path / f"huge.{suffix}")
    data = bytearray(path.read_bytes())
    if suffix == "png":
        data[16:24] = struct.pack(">II", 20_000, height)
        data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    else:
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, height, 20_000)
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"20000x{height} pixels, over the limit of 70 megapixels"):
        open_visual(path)


def test_pdf_pages_render_from_several_threads(tmp_path):
    first, *others = create_ramp(30)
    first.save(path := tmp_path / "deck.pdf", append_images=others)

    def read_page_index(page):
        return round(open_visual(path, page).get_frame(0, (64, 64)).getpixel((9, 9))[0] / 8)

    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(read_page_index, range(1, 31))) == list(range(30))
    assert count_pdf_pages(path) == 30
    assert get_error_code(path, 31) == get_error_code(path, 0) == "pdf_page_out_of_range"


def test_encrypted_pdf_is_rejected(tmp_path):
    create_stripes().save(path := tmp_path / "locked.pdf")
    encryption = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>" % (b"o" * 32, b"u" * 32)
    path.write_bytes(path.read_bytes().replace(b"/Root", encryption + b"/Root"))
    assert get_error_code(path) == "encrypted_pdf_media"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b'\xef\xbb\xbf<?xml version="1.0"?>\n<svg xmlns="x"/>', "unsupported_image_format"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "unsupported_image_format"),
        (b"plain text\n" * 500, "unreadable_visual"),
        (b"", "unreadable_visual"),
    ],
    ids=["svg", "heic", "text", "empty"],
)
def test_other_formats_are_rejected(tmp_path, content, code):
    (path := tmp_path / "media.txt").write_bytes(content)
    assert get_error_code(path) == code


def test_other_files_are_rejected(tmp_path, encode_tone):
    with zipfile.ZipFile(tmp_path / "deck.pptx", "w") as archive:
        archive.writestr("embedded.pdf", "%PDF-1.7")
    create_stripes().save(tmp_path / "photo.png")
    assert get_error_code(tmp_path / "deck.pptx") == "office_file_given_as_media"
    assert get_error_code(encode_tone("speech.m4a", "aac")) == "audio_given_as_visual"
    assert get_error_code(tmp_path / "photo.png", 2) == "page_of_non_pdf"
    assert get_error_code(tmp_path / "missing.png") == get_error_code(tmp_path) == "unreadable_file"
