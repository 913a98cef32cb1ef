"""Converting a presentation to PDF with LibreOffice Impress, if it is installed."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from avtts.errors import UnavailableError

TIMEOUT_SECONDS = 300

#: Value by configuration path and property name.
_SETTINGS = {
    ("Security/Scripting", "DisableMacrosExecution"): "true",
    ("Security/Scripting", "DisableActiveContent"): "true",
    ("Security/Scripting", "BlockUntrustedRefererLinks"): "true",
    ("Filter/PDF/Export", "ExportHiddenSlides"): "true",
    ("Filter/PDF/Export", "Quality"): "95",
}


def find_libreoffice() -> str:
    """Return the path of LibreOffice's program, or raise `UnavailableError`."""
    search_path = os.pathsep.join([*os.get_exec_path(), *map(str, _list_install_directories())])
    for name in ("soffice", "libreoffice"):
        if program := shutil.which(name, path=search_path):
            return program
    raise UnavailableError(
        "drawing the slides of a .pptx file needs LibreOffice; install it from libreoffice.org "
        "(on Debian or Ubuntu, `sudo apt install libreoffice-impress`), "
        "or export the presentation as PDF and give that with --slides",
        code="libreoffice_missing",
    )


def convert_to_pdf(path: Path, work_directory: Path, *, suffix: str = ".pptx") -> Path:
    """Return a PDF with a page for every slide of `path`, including the hidden ones.

    Args:
        path: The presentation.
        work_directory: An empty directory for the PDF and for a private profile, which makes the
            conversion independent of any running LibreOffice and of the user's settings.
        suffix: The extension of the format of `path`.
    """
    program, profile = find_libreoffice(), work_directory / "profile"
    _write_settings(profile / "user" / "registrymodifications.xcu")
    # A copy has a plain name, and keeps the lock file out of the user's directory.
    source = shutil.copyfile(path, work_directory / f"slides{suffix}")
    command = [
        *(program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"),
        *("--convert-to", "pdf:impress_pdf_Export", "--outdir", str(work_directory), str(source)),
    ]
    try:
        has_succeeded = _run_process_tree(command, work_directory) == 0
    except subprocess.TimeoutExpired as error:
        raise UnavailableError(
            "LibreOffice did not draw {path} within {timeout_seconds} s; "
            "export the presentation as PDF and give that with --slides",
            code="libreoffice_timeout",
            path=path,
            timeout_seconds=TIMEOUT_SECONDS,
        ) from error
    except OSError:
        has_succeeded = False
    if not has_succeeded or not source.with_suffix(".pdf").is_file():
        raise UnavailableError(
            "LibreOffice could not draw {path}; check that LibreOffice Impress is installed and "
            "opens it, or export the presentation as PDF and give that with --slides",
            code="libreoffice_failed",
            path=path,
        )
    return source.with_suffix(".pdf")


def _list_install_directories() -> list[Path]:
    """Return the directories of the installers that do not add LibreOffice to PATH."""
    home = Path.home()
    return [
        *sorted(Path("/opt").glob("libreoffice*/program"), reverse=True),
        *(root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path("/"), home)),
        *(
            Path(os.environ[name], "LibreOffice", "program")
            for name in ("PROGRAMFILES", "PROGRAMFILES(X86)")
            if name in os.environ
        ),
    ]


def _write_settings(path: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.Common/{group}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for (group, name), value in _SETTINGS.items()
    )
    path.parent.mkdir(parents=True)
    path.write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', "utf-8"
    )


def _run_process_tree(command: list[str], temporary_directory: Path) -> int:
    """Return the exit status. A timeout or Ctrl-C also ends the launcher's child processes."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(temporary_directory)},
        start_new_session=True,
    ) as process:
        try:
            return process.wait(TIMEOUT_SECONDS)
        except BaseException:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], check=False)
            else:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            raise
