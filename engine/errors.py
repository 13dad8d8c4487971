"""The one exception that users are meant to read, and the log that carries warnings."""

import logging

log = logging.getLogger("cpmi")


class CpmiError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause."""


class TooLongError(CpmiError):
    """A sentence past a stated limit. A corpus run skips it, counts it and reports it."""


class DownloadError(CpmiError):
    """The name may be right, but the files could not be fetched."""


def first_line(error: BaseException) -> str:
    """A library's error, cut to fit inside a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
