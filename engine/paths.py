"""Where the dashboard's files, the shipped assets, the cache and the uploads are."""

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


def library_folder() -> Path:
    chosen = os.environ.get("CPMI_LIBRARY")
    return Path(chosen).expanduser() if chosen else _data_folder() / "library"


def token_file() -> Path:
    return _data_folder() / "token"


def _data_folder() -> Path:
    """`CPMI_CACHE` if that is set, else the user's data folder.

    Whoever sets `CPMI_CACHE` has said where the program may write. The usual cache folder would not do,
    because systems clean it out.
    """
    return cache_folder() if os.environ.get("CPMI_CACHE") else platformdirs.user_data_path("cpmi-explorer")
