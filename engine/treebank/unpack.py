"""From a file's bytes to its text: compression, the size limit and encodings."""

import gzip
import io
import json
import lzma
import re
import zlib
from contextlib import suppress
from pathlib import Path

from engine.errors import CpmiError, log

MAX_UNPACKED_BYTES = 10**9
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"


def file_text(path: Path, encoding: str | None = None) -> str:
    return decode(unpack(file_bytes(path), path.name), path.name, encoding)


def file_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_UNPACKED_BYTES:
            raise _too_large(str(path), MAX_UNPACKED_BYTES)
        with path.open("rb") as file:
            return file.read(-1 if path.is_file() else MAX_UNPACKED_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise CpmiError(f"Cannot read {path}: {error.strerror}.") from error


def unpack(data: bytes, name: str, max_bytes: int = MAX_UNPACKED_BYTES) -> bytes:
    """The content of gzip, xz or plain `data`, if it is no larger than `max_bytes`."""
    if not data.startswith((_GZIP, _XZ)):
        if len(data) > max_bytes:
            raise _too_large(name, max_bytes)
        return data
    try:
        with (gzip.open if data.startswith(_GZIP) else lzma.open)(io.BytesIO(data), "rb") as stream:
            if stream.seek(max_bytes + 1) > max_bytes:  # seeking unpacks without keeping, up to the end
                raise _too_large(name, max_bytes)
            stream.seek(0)
            return stream.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise CpmiError(f"{name}: the compressed file is damaged or cut short.") from error


def _too_large(name: str, max_bytes: int) -> CpmiError:
    limit = f"{max_bytes / 1e9:g} GB" if max_bytes >= 10**9 else f"{max_bytes / 1e6:.3g} MB"
    return CpmiError(f"{name} is larger than the limit of {limit} unpacked. Split it into smaller files.")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """In the Unicode form that the file shows, or else in `encoding`, or else as UTF-8."""
    form = json.detect_encoding(data)
    if form == "utf-8" and (b"\0\0" in data[:512] or data.startswith((b"{\\rtf", b"%PDF"))):
        raise CpmiError(
            f"{name} is not plain text. Unpack a tar or zip archive, and save a document as text."
        )
    chosen = encoding if encoding and form == "utf-8" else form
    try:
        if chosen != form and b"1\t".decode(chosen) != "1\t":
            raise ValueError("it would turn any text into other signs")
        text = data.decode(chosen)
    except UnicodeDecodeError as error:
        line = len(re.split(r"\r\n?|\n", error.object[: error.start].decode(form, "replace")))
        raise CpmiError(
            f"{name}, line {line}: the text is not {chosen.upper().removesuffix('-SIG')}. "
            "Save it as UTF-8, or name its encoding (such as --encoding latin-1)."
        ) from error
    except (LookupError, ValueError) as error:
        raise CpmiError(f"Cannot read {name} in the encoding {chosen!r}. Try latin-1 or cp1252.") from error
    with suppress(UnicodeDecodeError):
        if chosen != form and text != data.decode():
            log.warning("%s is valid UTF-8. Read as %s, its letters may come out wrong.", name, encoding)
    return text
