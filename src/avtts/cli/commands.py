"""The root command, and the commands that read text or spreadsheets."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import avtts
from avtts.cli.emotion import score_emotions
from avtts.cli.lipread import lipread
from avtts.cli.lipsync import run_lipsync
from avtts.cli.options import (
    create_output_options,
    decode_argument,
    drop_unset_options,
    encoding_option,
    fps_option,
    overwrite_option,
    slides_option,
    synthesis_options,
    text_options,
)
from avtts.cli.output import print_message, print_result, show_progress
from avtts.errors import InputError

if TYPE_CHECKING:
    from avtts.api.clip import Clip
    from avtts.storage.overwrite import Overwrite

#: The help of each command that prints the result of the `avtts.text` function of its name.
TEXT_STAGES = {
    "normalize": "Show the text with its numbers and symbols written out.",
    "diacritize": "Show the text with its diacritics restored.",
    "phonemes": "Show the phonemes, with / between words and ' before a stressed vowel.",
}


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="avtts")
@click.pass_context
def root_command(context: click.Context) -> None:
    """Arabic text and an emotion in, a talking head out. With no command, opens the app."""
    if context.invoked_subcommand is None:
        from avtts.app import run

        context.exit(run())


@root_command.command("say")
@text_options
@slides_option
@synthesis_options
def play_text(words: tuple[str, ...], file: Path | None, **options: object) -> None:
    """Speak, in a window with the head."""
    _create_clip(words, file, options).play()


@root_command.command("render")
@text_options
@create_output_options(required=True)
@slides_option
@synthesis_options
@fps_option
def render_text(
    words: tuple[str, ...],
    file: Path | None,
    outputs: tuple[Path, ...],
    overwrite: Overwrite,
    **options: object,
) -> None:
    """Write files; the extension picks the format."""
    clip = _create_clip(words, file, options)
    with show_progress() as report_progress:
        clip.save(*outputs, overwrite=overwrite, progress=report_progress)


@root_command.command("batch")
@click.argument("sheet", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    "output_directory",
    metavar="DIRECTORY",
    required=True,
    help="The output directory.",
)
@overwrite_option
@click.option(
    "--format",
    "formats",
    metavar="EXTENSION",
    multiple=True,
    default=["mp4"],
    help="The format of rows whose output has no extension; can be repeated. Default: mp4.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the cluster of this Dask scheduler.")
@click.option("--tab", metavar="NAME", help="The worksheet to read, if a workbook has several.")
@encoding_option
@synthesis_options
@fps_option
@slides_option
def run_batch(sheet: Path, output_directory: str, **options: Any) -> None:  # noqa: ANN401
    """Make a clip for each row of a spreadsheet.

    The options are the defaults for empty cells. Run the command again to resume it.
    """
    batch = avtts.Batch(sheet, output_directory, **drop_unset_options(options))
    failed_count = skipped_count = 0
    with (
        show_progress(len(batch), "{n} of {total} rows") as report_progress,
        closing(iter(batch)) as outcomes,
    ):
        for completed_count, outcome in enumerate(outcomes, 1):
            for file in outcome.files:
                print_result(str(file))
            for warning in outcome.warnings:
                print_message(f"warning: row {outcome.row}: {warning}")
            if outcome.error:
                print_message(f"{sheet}, row {outcome.row}: {outcome.error}")
            failed_count += bool(outcome.error)
            skipped_count += outcome.was_finished
            report_progress(completed_count)
    if skipped_count:
        print_message(f"{skipped_count} of {len(batch)} rows were finished already")
    if failed_count:
        raise InputError(
            "{failed_count} of {row_count} rows failed; fix them and run this again",
            code="batch_rows_failed",
            failed_count=failed_count,
            row_count=len(batch),
        )


@root_command.command("doctor")
@click.pass_context
def print_diagnostics(context: click.Context) -> None:
    """Show what works on this machine, and how to fix the rest."""
    from avtts.cli.diagnostics import run_diagnostics

    can_render = True
    for result in run_diagnostics():
        status = "ok" if result.has_passed else "FAILED" if result.is_required else "no"
        click.echo(f"{status:7}{result.component:22}{result.detail}")
        can_render &= result.has_passed or not result.is_required
    context.exit(0 if can_render else 1)


def _add_text_stage_command(name: str, summary: str) -> None:
    @root_command.command(
        name, help=f"{summary} Each line is processed separately and gives one line."
    )
    @text_options
    def run_text_stage(words: tuple[str, ...], file: Path | None, encoding: str | None) -> None:
        from avtts import text
        from avtts.inputs import read_speakable_text
        from avtts.inputs.file_types import is_project_file

        source = _get_text_source(words, file)
        format_text = getattr(text, name)
        if not (file and is_project_file(file)):
            click.echo(format_text(read_speakable_text(source, encoding=encoding)))
            return
        from avtts.project.reader import read_project

        project = read_project(file, encoding=encoding)
        for lines in filter(str.strip, (scene.spoken_text for scene in project.scenes)):
            click.echo(format_text(lines, speakers=project.speakers, lexicon=project.lexicon))


for _name, _summary in TEXT_STAGES.items():
    _add_text_stage_command(_name, _summary)
for _command in (run_lipsync, score_emotions, lipread):
    root_command.add_command(_command)


def _get_text_source(words: tuple[str, ...], file: Path | None) -> str | Path:
    if bool(words) == bool(file):
        raise click.UsageError("give either the text or -f FILE", click.get_current_context())
    return file or decode_argument(" ".join(words))


def _create_clip(words: tuple[str, ...], file: Path | None, options: dict[str, Any]) -> Clip:
    return avtts.speak(_get_text_source(words, file), **drop_unset_options(options))
