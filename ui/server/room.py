"""Who is in a classroom: the browsers that gave its code. No address counts, since a campus shares one."""

import hashlib
import hmac
import os
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO, StringIO
from textwrap import wrap

import segno
from cachetools import TTLCache

from engine.errors import CpmiError
from ui.server.library import CLASSROOM_HOURS
from ui.server.owner import Owner, are_same

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # they spell no word, and none looks like a digit (RFC 8628)
SHORT, LONG = 8, 12  # letters; the short code is the start of the long one
WRONG_TRIES_AN_HOUR = 1000  # a year of them finds the short code once in 2,500
MAX_COUNTED = 100_000
WRONG = "That is not the code of this class. Check it, and try again."
TOO_MANY = (
    f"Many wrong codes have been tried, so please type the {LONG} letters that end your teacher's link."
)


@dataclass(frozen=True)
class Invitation:
    address: str  # where a student types the code
    code: str
    link: str  # it needs no code

    @property
    def svg(self) -> str:
        """The link's QR code, black on white. It fills the width that it is given."""
        segno.make_qr(self.link).save(file := BytesIO(), "svg", light="white", omitsize=True, xmldecl=False)
        return file.getvalue().decode()

    @property
    def blocks(self) -> str:
        """The same for a terminal, to be written white on black."""
        segno.make_qr(self.link).terminal(text := StringIO(), compact=True)
        return text.getvalue()


class Room:
    """Its code and its cookies come from the owner's token, so they outlast a restart."""

    def __init__(self, owner: Owner, clock: Callable[[], float] = time.monotonic) -> None:
        # Slow on purpose: students hold what is made from the token, and must not work back to it.
        self._key = hashlib.pbkdf2_hmac("sha256", os.fsencode(owner.token), b"classroom", 200_000)
        self._code = "".join(LETTERS[byte % len(LETTERS)] for byte in self._digest("code")[:LONG])
        self._cookie_name = f"cpmi_browser_{self._signed('name')[:8]}"
        self._clock, self._lock = clock, threading.Lock()
        self._wrong_at: deque[float] = deque(maxlen=WRONG_TRIES_AN_HOUR)
        self._seen: TTLCache[str, None] = TTLCache(MAX_COUNTED, CLASSROOM_HOURS * 3600, clock)

    def invitation(self, address: str) -> Invitation:
        """`address` is the server's, as students reach it."""
        code = self._code if self._is_guessed_at else self._code[:SHORT]
        return Invitation(
            f"{address}/lesson", _grouped(code), f"{address}/lesson?join={_grouped(self._code)}"
        )

    def check_code(self, typed: str) -> None:
        """Past the limit on wrong tries only the long code counts. So guessing locks nobody out."""
        letters = "".join(filter(str.isalnum, typed)).upper()
        if are_same(letters, self._code):
            return
        if len(letters) != SHORT:
            raise CpmiError(WRONG)
        if self._is_guessed_at:
            raise CpmiError(TOO_MANY)
        if not are_same(letters, self._code[:SHORT]):
            self._wrong_at.append(self._clock())
            raise CpmiError(WRONG)

    def new_cookie(self) -> tuple[str, str]:
        """Its name and value, for a browser that has given the code."""
        browser = secrets.token_hex(16)
        return self._cookie_name, f"{browser}.{self._signed(f'browser {browser}')}"

    def browser(self, cookies: Mapping[str, str]) -> str:
        """Its random name. Empty if it has not joined."""
        browser, _, signature = cookies.get(self._cookie_name, "").partition(".")
        return browser if are_same(signature, self._signed(f"browser {browser}")) else ""

    def count(self, browser: str) -> None:
        with self._lock:
            self._seen[browser] = None

    @property
    def joined(self) -> int:
        """How many students' browsers have opened a page in the last few hours."""
        with self._lock:
            return len(self._seen)

    @property
    def _is_guessed_at(self) -> bool:
        return len(self._wrong_at) == WRONG_TRIES_AN_HOUR and self._clock() - self._wrong_at[0] < 3600

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(errors="replace"), "sha256")

    def _signed(self, text: str) -> str:
        return self._digest(text).hex()


def _grouped(code: str) -> str:
    return "-".join(wrap(code, 4))
