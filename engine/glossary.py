"""Each term is explained once, in the same words on every page and in the manual."""

import tomllib

from engine.paths import ASSETS

GLOSSARY: dict[str, str] = tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))
