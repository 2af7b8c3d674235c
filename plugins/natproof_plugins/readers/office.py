"""Opens the zip archive that a Word, Excel or PowerPoint file is."""

from __future__ import annotations

import io
import re
import zipfile

from natproof import InputError
from natproof.toolkit import limits

# Office keeps an encrypted document in a container of its older format.
_OLE = b"\xd0\xcf\x11\xe0"
_STRICT = re.compile(rb'(?<=")http://purl\.oclc\.org/ooxml/(\w+)/')
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_XML = (".xml", ".rels")


def opened(content: bytes) -> io.BytesIO:
    """The archive for a library to read. A Strict one differs by its namespaces, which no library knows."""
    if content.startswith(_OLE):
        raise InputError("it is encrypted, or in Office's older format; save a copy without the password")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # `zipfile` never unpacks more than a member declares.
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.MAX_FILE_BYTES:
            raise InputError(f"it unpacks to {size:,} bytes; the limit is {limits.MAX_FILE_BYTES:,}")
        if not _STRICT.search(archive.read("_rels/.rels")):
            return io.BytesIO(content)
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as usual:
            for name in archive.namelist():
                part = archive.read(name)
                usual.writestr(name, _STRICT.sub(_USUAL, part) if name.endswith(_XML) else part)
        return copy
