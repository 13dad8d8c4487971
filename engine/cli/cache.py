"""`cpmi cache`: look at the stored scores, move them between machines, or delete them."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli import options
from engine.cli.terminal import print_table

app = typer.Typer(help="Look at the stored scores, move them between machines, or delete them.")


@app.command()
def info() -> None:
    """Say where the cache is, and how many score tables it and the shipped packs hold."""
    from engine.scoring.cache import ScoreCache
    from engine.scoring.disk_store import FORMAT_VERSION
    from engine.scoring.transfer import holdings

    cache = ScoreCache()
    size = cache.disk.path.stat().st_size if cache.disk.path.is_file() else 0
    rows = holdings(cache)
    print(f"{cache.disk.path}: {size / 1e6:,.1f} MB, format {FORMAT_VERSION}")
    print_table(("model", "revision", "score", "precision", "cached", "shipped"), rows)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The pack to write, such as scores.cpmipack.")],
    models: options.Models = None,
) -> None:
    """Write the cached score tables to a pack: hashes and numbers, no text."""
    from engine.scoring.cache import ScoreCache
    from engine.scoring.transfer import export_pack

    count = export_pack(ScoreCache(), file, options.models_from_cli(models or []))
    print(f"Wrote {count:,} score tables to {file}.")


@app.command("import")
def import_(files: Annotated[list[Path], typer.Argument(help="Packs from `cpmi cache export`.")]) -> None:
    """Add packs to the cache. If one is damaged, nothing is added."""
    from engine.scoring.cache import ScoreCache
    from engine.scoring.transfer import import_packs

    print(f"Imported {import_packs(ScoreCache(), files):,} score tables.")


@app.command()
def clear() -> None:
    """Delete the cached score tables. Shipped packs, models and treebanks stay."""
    from engine.scoring.cache import ScoreCache

    count = ScoreCache().disk.clear()
    print(
        "Deleted the cache file, which was unusable." if count is None else f"Deleted {count:,} score tables."
    )
