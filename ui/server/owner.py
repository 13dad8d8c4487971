"""Who the owner is: whoever has the token. An address cannot tell, because a proxy arrives on loopback."""

import hashlib
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

from engine.paths import token_file


@dataclass(frozen=True)
class Owner:
    token: str = field(repr=False)

    def link(self, address: str) -> str:
        return f"{address}/?{urlencode({'token': self.token})}"

    @property
    def cookie(self) -> tuple[str, str]:
        """Its name and value. A browser shares cookies between ports, so each token has its own name."""
        digest = hashlib.sha256(os.fsencode(self.token)).hexdigest()
        return f"cpmi_owner_{digest[:8]}", digest[8:]

    def has_token(self, token: str) -> bool:
        return are_same(token, self.token)

    def has_cookie(self, cookies: Mapping[str, str]) -> bool:
        name, value = self.cookie
        return are_same(cookies.get(name, ""), value)


def find_owner() -> Owner:
    """By `CPMI_TOKEN`, or else by a token that is made once and kept, so that cookies outlast a restart."""
    if chosen := os.environ.get("CPMI_TOKEN"):
        return Owner(chosen)
    path, new = token_file(), secrets.token_hex(24)
    with suppress(OSError):  # where nothing can be written, the token lasts for this start
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)
        if kept := path.read_text("ascii", "ignore").strip():
            return Owner(kept)
        path.write_text(new)
    return Owner(new)


def are_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
