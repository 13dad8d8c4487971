"""Where the dashboard's files, the shipped assets and the cache are."""

import os
from pathlib import Path

import platformdirs

_ENGINE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_ENGINE / "_bundle").is_dir()
APP_ROOT = _ENGINE.parent if IN_CHECKOUT else _ENGINE / "_bundle"
ASSETS = APP_ROOT / "assets"
SHIPPED_WEIGHTS = ASSETS / "weights"


def cache_folder() -> Path:
    """`CPMI_CACHE`, else `cache/` in a checkout, else the user's cache folder. It may not exist yet."""
    if chosen := os.environ.get("CPMI_CACHE"):
        return Path(chosen).expanduser()
    return APP_ROOT / "cache" if IN_CHECKOUT else platformdirs.user_cache_path("cpmi-explorer")
