"""The structure of a PowerPoint package: its slide size, its slide order and its XML parts."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import lxml.etree

from avtts.errors import InputError, create_read_error

MAX_XML_BYTES = 200_000_000
MAX_PART_BYTES = 20_000_000  #: of one XML part that avtts parses
MAX_UNCOMPRESSED_BYTES = 4_000_000_000
MAX_SLIDE_COUNT = 5_000

type Element = lxml.etree._Element

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DEFAULT_SLIDE_SIZE = 9_144_000, 6_858_000


class PptxPackage:
    """An open package. Use `open_pptx`. Namespaces are ignored, since Strict OOXML has others."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self._path = archive, path
        self._members = {unquote(item.filename).lower(): item for item in archive.infolist()}
        # `zipfile` does not decompress beyond the declared sizes.
        sizes = [(item.filename.lower(), item.file_size) for item in archive.infolist()]
        self._validate_size(sum(size for _, size in sizes), MAX_UNCOMPRESSED_BYTES)
        xml_bytes = sum(size for name, size in sizes if name.endswith((".xml", ".rels")))
        self._validate_size(xml_bytes, MAX_XML_BYTES)
        self._parsed_bytes = 0

        (main_part,) = self.find_related_parts("", "officeDocument").values()
        root, slides = self.read_part(main_part), self.find_related_parts(main_part, "slide")
        if lxml.etree.QName(root).localname != "presentation":
            raise KeyError("p:presentation")
        size = root.find("{*}sldSz")
        #: The width and height in English Metric Units.
        self.slide_size = (
            _DEFAULT_SLIDE_SIZE
            if size is None
            else (int(size.attrib["cx"]), int(size.attrib["cy"]))
        )
        #: The part names of all slides, in the order of the presentation.
        self.slide_parts = [
            slides[str(value)]
            for item in root.iterfind("{*}sldIdLst/{*}sldId")
            for name, value in item.attrib.items()
            if str(name).endswith("}id")
        ]
        if not 0 < len(self.slide_parts) <= MAX_SLIDE_COUNT:
            raise InputError(
                "{path} has {slide_count:,} slides; give a presentation with 1 to {max_count:,}",
                code="slide_count_out_of_range",
                path=path,
                slide_count=len(self.slide_parts),
                max_count=MAX_SLIDE_COUNT,
            )

    def read_part(self, part_name: str) -> Element:
        """Return the root element of the XML part `part_name`."""
        member = self._members[part_name]
        self._validate_size(member.file_size, MAX_PART_BYTES)
        self._parsed_bytes += member.file_size  # many relationships may target one part
        self._validate_size(self._parsed_bytes, MAX_XML_BYTES)
        parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        with self._archive.open(member) as file:
            return lxml.etree.fromstring(file.read(member.file_size), parser)

    def find_related_parts(self, part_name: str, relationship_type: str) -> dict[str, str]:
        """Return the names of the parts that `part_name` refers to, by relationship ID."""
        directory, name = posixpath.split(part_name)
        if (rels_name := posixpath.join(directory, "_rels", f"{name}.rels")) not in self._members:
            return {}
        return {
            item.get("Id", ""): posixpath.normpath(
                posixpath.join(directory, unquote(item.get("Target", "")).lower())
            ).lstrip("/")
            for item in self.read_part(rels_name)
            if item.get("Type", "").endswith(f"/{relationship_type}")
        }

    def _validate_size(self, byte_count: int, max_bytes: int) -> None:
        if byte_count > max_bytes:
            raise InputError(
                "{path} decompresses to over {max_bytes:,} bytes; "
                "split it into smaller presentations",
                code="presentation_decompresses_too_large",
                path=self._path,
                max_bytes=max_bytes,
            )


@contextmanager
def open_pptx(path: Path) -> Iterator[PptxPackage]:
    """Open `path`. A damaged part that is read in the block also raises `InputError`."""
    try:
        with path.open("rb") as file:
            if file.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
                raise InputError(
                    "{path} has a password, or is in the old .ppt format; "
                    "save it as .pptx without a password",
                    code="encrypted_pptx",
                    path=path,
                )
            with zipfile.ZipFile(file) as archive:
                yield PptxPackage(archive, path)
    except InputError:
        raise
    except OSError as error:
        raise create_read_error(path, error) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        lxml.etree.LxmlError,
        LookupError,
        ValueError,
        EOFError,
        RuntimeError,
    ) as error:
        raise InputError(
            "{path} is damaged, or is not a PowerPoint presentation; save or export it as .pptx",
            code="unreadable_pptx",
            path=path,
        ) from error
