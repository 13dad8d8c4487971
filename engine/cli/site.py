"""`cpmi site`: pages that need no server."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli import options
from engine.progress import progress_bar


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its other files are left as they are.")],
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="CoNLL-U sentences of your own, to show and to draw.")
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", metavar="NAME", help="A model to offer for every sentence. Repeat it for several."
        ),
    ] = None,
    device: options.Device = "auto",
) -> None:
    """Write the lesson, the demo and your examples as pages that need no server."""
    from engine.tasks.running import shared_analyst
    from engine.tasks.site.pages import write_site

    specs, service = options.models_from_cli(models or []), shared_analyst(device).service
    with progress_bar() as progress:
        files = write_site(folder, examples, specs, service, progress)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"Open {files[0]}. To share the site, keep {files[1].name} beside it ({megabytes:.1f} MB in all).")
