"""Open a DOCX or XLSX file safely. Each is a zip archive of XML parts, which may unpack to far more than its size."""

import io
import posixpath
import zipfile
from xml.etree.ElementTree import Element, ParseError, fromstring

from kb.errors import KbError
from kb.model import Block
from kb.read import limits
from kb.read.colours import Rgb, from_hex
from kb.read.left_out import ATTACHMENT, left_out
from kb.read.unpacking import UNPACKING_ERRORS

_OLDER_CONTAINER = bytes.fromhex("d0cf11e0a1b11ae1")  # the signature of .doc, .xls and encrypted files
# In UTF-8 and in UTF-16. Entities are refused, because one can expand to any amount of text.
_ENTITY_DECLARATIONS = (b"<!ENTITY", "<!ENTITY".encode("utf-16-le")[:-1])


class Package:
    """The XML parts of an Office file, checked against the size limits."""

    def __init__(self, content: bytes, kind: str) -> None:
        if content.startswith(_OLDER_CONTAINER):
            raise KbError(f"it is encrypted, or in an older format. Save it as {kind} without a password.")
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self.parts = _xml_parts(archive)
                self._names = archive.namelist()
        except UNPACKING_ERRORS as error:
            raise KbError(f"it is cut short, or not a {kind} file.") from error
        tags = sum(part.count(b"<") + part.count(b"=") // 2 for part in self.parts.values())
        limits.check_count(tags, limits.MOST_XML_TAGS, "XML tags")
        if any(declaration in part for part in self.parts.values() for declaration in _ENTITY_DECLARATIONS):
            raise KbError(f"it declares XML entities, which no {kind} file does.")

    def xml(self, name: str) -> Element:
        """Parse a part, and drop its namespaces, which differ in strict files. A missing part is an empty element."""
        if name not in self.parts:
            return Element("missing")
        try:
            root = fromstring(self.parts[name])
        except (ParseError, LookupError, ValueError) as error:
            raise KbError(f"it is damaged: its part {name} is not valid XML.") from error
        names = _LocalNames()
        for element in root.iter():
            element.tag = names[element.tag]
            if attributes := element.items():
                element.attrib = {names[key]: value for key, value in attributes}
        return root

    def related(self, name: str, relation: str) -> str:
        """The name of the part that has this part's styles, comments or the like, or "". The whole file is named ""."""
        return next(iter(self.all_related(name, relation).values()), "")

    def all_related(self, name: str, relation: str) -> dict[str, str]:
        """The names of all the parts with this relation, by the id that refers to each."""
        folder, file = posixpath.split(name)
        return {
            link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if link.get("Type", "").endswith(f"/{relation}")
        }

    def embedded_files(self) -> list[Block]:
        """Report embedded files, such as an attached document or the whole workbook behind a chart."""
        files = (posixpath.basename(name) for name in self._names if "/embeddings/" in name)
        return left_out(ATTACHMENT, " ".join(files))

    def without_pictures(self) -> io.BytesIO:
        """A copy with only the XML parts, so that openpyxl reads nothing whose size was not checked."""
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as archive:
            for name, part in self.parts.items():
                archive.writestr(name, part)
        return copy


def theme_colours(theme: Element) -> dict[str, Rgb]:
    """A theme's colours, by names such as "dk1" and "accent2"."""
    stated = ((slot.tag, colour) for slot in theme.iterfind(".//clrScheme/*") for colour in slot)
    found = {name: from_hex(colour.get("lastClr") or colour.get("val", "")) for name, colour in stated}
    return {name: colour for name, colour in found.items() if colour}


class _LocalNames(dict[str, str]):
    """A cache of names without their namespace, so that all elements with one name share one string."""

    def __missing__(self, name: str) -> str:
        self[name] = name.rpartition("}")[2]
        return self[name]


def _xml_parts(archive: zipfile.ZipFile) -> dict[str, bytes]:
    if sum(member.file_size for member in archive.infolist()) > limits.MOST_UNPACKED:
        raise KbError(f"it unpacks to more than the limit of {limits.MOST_UNPACKED // 1_000_000} MB.")
    members = [member for member in archive.infolist() if member.filename.lower().endswith((".xml", ".rels"))]
    if sum(member.file_size for member in members) > limits.MOST_XML:
        raise KbError(f"it unpacks to more than the limit of {limits.MOST_XML // 1_000_000} MB of XML.")
    parts = {}
    for member in members:
        with archive.open(member) as part:
            parts[member.filename] = part.read(member.file_size)  # no further, in case the size is false
    return parts
