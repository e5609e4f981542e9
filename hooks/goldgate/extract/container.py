"""What workbooks, documents and slides come in: a zip file or, if old or encrypted, a compound file."""

import io
import re
import zipfile

from goldgate.core import limits
from goldgate.core.filetypes import FileType, file_type
from goldgate.extract import errors

ZIP_SIGNATURE = b"PK\x03\x04"
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_OPEN_DOCUMENT_MANIFEST = "META-INF/manifest.xml"
_OPEN_DOCUMENT_CONTENT = "content.xml"
_OPEN_DOCUMENT_RUBY = rb"<text:ruby-text\b[^<>]*>[^<]*</text:ruby-text>"
_ENCRYPTED_MEMBER = 1


def refuse_encrypted(data: bytes, path: str) -> None:
    if data.startswith(COMPOUND_SIGNATURE) and _ENCRYPTED_STREAM in data:
        raise errors.encrypted(path)


def open_package(data: bytes, path: str) -> zipfile.ZipFile:
    """Open a zip file whose members may be read: they have no password, and are within the limit."""
    refuse_encrypted(data, path)
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise errors.damaged(path, "it is cut off, or is not what its name says") from None

    members = [member for member in package.infolist() if file_type(member.filename) is not FileType.MEDIA]
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise errors.too_large(path)
    if any(member.flag_bits & _ENCRYPTED_MEMBER for member in members):
        raise errors.encrypted(path)
    if _OPEN_DOCUMENT_MANIFEST in package.namelist() and b"encryption-data" in package.read(_OPEN_DOCUMENT_MANIFEST):
        raise errors.encrypted(path)
    return package


def without_ruby(package: zipfile.ZipFile) -> bytes | None:
    """An OpenDocument file anew, if it has ruby: calamine takes that for part of the cell."""
    if _OPEN_DOCUMENT_CONTENT not in package.namelist():
        return None
    content, removed = re.subn(_OPEN_DOCUMENT_RUBY, b"", package.read(_OPEN_DOCUMENT_CONTENT))
    if not removed:
        return None

    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as copy:
        for name in ("mimetype", _OPEN_DOCUMENT_MANIFEST):
            copy.writestr(name, package.read(name))
        copy.writestr(_OPEN_DOCUMENT_CONTENT, content)
    return stream.getvalue()
