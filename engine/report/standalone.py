"""An HTML file that runs the dashboard's own components, with no server and no network."""

import base64
import gzip
import json
from collections.abc import Sequence
from string import Template
from typing import Any

from engine.paths import ASSETS
from engine.report.text import xml_text


def standalone_page(
    kind: str, title: str, data: dict[str, Any], components: Sequence[str], files: Sequence[str], footer: str
) -> str:
    """Its scripts, which are among `files`, find `data` as DATA. `footer` is HTML."""
    sources = {name: [web_asset(f"{name}.{part}") for part in ("html", "css")] for name in components}
    renderers = (f"{name}: (() => {{\n{web_asset(f'{name}.js')}return render;\n}})()" for name in components)
    styles, scripts = (
        "".join(web_asset(name) for name in (f"standalone{suffix}", *files) if name.endswith(suffix))
        for suffix in (".css", ".js")
    )
    return Template(web_asset("standalone.html")).substitute(
        kind=kind,
        title=xml_text(title[:200]),
        footer=footer,
        style=styles,
        data=packed(data | {"sources": sources}),
        components=",\n".join(renderers),
        script=scripts,
    )


def packed(data: Any) -> str:
    """Users' words travel packed, so none of them is ever read as markup."""
    return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0)).decode()


def web_asset(name: str) -> str:
    return (ASSETS / "web" / name).read_text(encoding="utf-8")
