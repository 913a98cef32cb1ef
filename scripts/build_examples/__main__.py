"""Rebuild the media of the projects in `examples/`: python -m scripts.build_examples"""

from pathlib import Path

from scripts.build_examples import bulletin, lecture, music

EXAMPLE_DIRECTORY = Path(__file__).parents[2] / "examples"


def main() -> None:
    bulletin.draw_logo().save(EXAMPLE_DIRECTORY / "bulletin" / "logo.png", optimize=True)
    bulletin.draw_forecast().save(EXAMPLE_DIRECTORY / "bulletin" / "forecast.jpg", quality=90)
    bulletin.write_solar_video(EXAMPLE_DIRECTORY / "bulletin" / "solar.mp4")
    music.write_music(EXAMPLE_DIRECTORY / "bulletin" / "music.ogg")
    first_slide, *other_slides = lecture.draw_slides()
    first_slide.save(
        EXAMPLE_DIRECTORY / "lecture" / "slides.pdf",
        save_all=True,
        append_images=other_slides,
        resolution=144,
        quality=88,
    )


if __name__ == "__main__":
    main()
