"""From a file's bytes to its text: compression, the size limit and encodings."""

import codecs
import gzip
import io
import lzma
import zlib
from contextlib import suppress
from pathlib import Path

from engine.errors import CpmiError, log

MAX_UNPACKED_BYTES = 10**9
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"
_HELD_UNMEASURED = 2**25  # a larger file is measured before it is kept in memory
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"%PDF": "a PDF file",
    b"{\\rtf": "rich text",
    b"BZh": "packed with bzip2",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
}


def file_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise _too_large(str(path), MAX_UNPACKED_BYTES)
        data = bytearray()
        with path.open("rb") as file:  # a pipe has no size
            while len(data) <= MAX_UNPACKED_BYTES and (chunk := file.read(2**22)):
                data += chunk
        return bytes(data)
    except OSError as error:
        raise CpmiError(f"Cannot read {path}: {error.strerror}.") from error


def unpack(data: bytes, name: str, max_bytes: int = MAX_UNPACKED_BYTES) -> bytes:
    """The content of gzip, xz or plain `data`, if it is no larger than `max_bytes`."""
    if not data.startswith((_GZIP, _XZ)):
        if len(data) > max_bytes:
            raise _too_large(name, max_bytes)
        return data
    opener = gzip.open if data.startswith(_GZIP) else lzma.open
    try:
        with opener(io.BytesIO(data), "rb") as stream:
            start: bytes = stream.read(min(max_bytes, _HELD_UNMEASURED))
            if not stream.read(1):
                return start
            if stream.seek(max_bytes + 1) <= max_bytes:  # seeking unpacks without keeping, up to the end
                stream.seek(0)
                return stream.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise CpmiError(f"{name}: the compressed file is damaged or cut short.") from error
    raise _too_large(name, max_bytes)


def _too_large(name: str, max_bytes: int) -> CpmiError:
    limit = f"{max_bytes / 1e9:g} GB" if max_bytes >= 10**9 else f"{max_bytes / 1e6:.3g} MB"
    return CpmiError(f"{name} is larger than the limit of {limit} unpacked. Split it into smaller files.")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """UTF-8, unless the file marks itself as another Unicode form or `encoding` is given."""
    for mark, kind in _OTHER_FORMATS.items():
        if data.startswith(mark):
            raise CpmiError(f"{name} is {kind}. Give the treebank as plain text, .gz or .xz.")
    if data[257:263] in (b"ustar\0", b"ustar "):
        raise CpmiError(f"{name} is a tar archive. Unpack it and give a treebank's folder or file.")
    evident = _evident_encoding(data)
    if encoding and not evident:
        _check_legacy_encoding(data, name, encoding)
    chosen = evident or encoding or "utf-8"
    try:
        return data.decode(chosen)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(chosen, "replace")
        line = before.count("\n") + before.count("\r") - before.count("\r\n") + 1
        raise CpmiError(
            f"{name}, line {line}: the text is not {chosen.upper()}. "
            "Save it as UTF-8, or name its encoding (such as --encoding latin-1)."
        ) from error


def _check_legacy_encoding(data: bytes, name: str, encoding: str) -> None:
    try:
        usable = b"1\t_\n".decode(encoding, "replace") == "1\t_\n"
    except (LookupError, ValueError):
        usable = False
    if not usable:
        raise CpmiError(f"Cannot read {name} in the encoding {encoding!r}. Try latin-1, cp1252 or koi8-r.")
    with suppress(UnicodeDecodeError):
        if data.decode() != data.decode(encoding, "replace"):
            log.warning("%s is valid UTF-8. Read as %s, its letters may come out wrong.", name, encoding)


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # A treebank starts with ASCII, so zero bytes in every other place give away unmarked UTF-16.
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else None
