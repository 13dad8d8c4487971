"""Moving score tables between the cache and packs."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.errors import CpmiError, log
from engine.files.destination import Destination
from engine.models.spec import PRECISIONS, ModelSpec
from engine.scoring.cache import ScoreCache
from engine.scoring.packs import read_pack, write_pack
from engine.scoring.request import model_identity


def export_pack(cache: ScoreCache, path: Path, models: Sequence[ModelSpec] = ()) -> int:
    """All of the disk's tables, or those of some models. Returns how many."""
    Destination(path, (spec.weights for spec in models if spec.weights))  # refuses before the cache is read
    identities = {model_identity(spec, precision) for spec in models for precision in PRECISIONS}
    entries = [entry for entry in cache.disk.everything() if not models or entry.model in identities]
    readable = _readable({entry.model for entry in entries})
    entries = [entry for entry in entries if entry.model in readable]
    if not entries:
        raise CpmiError(f"The cache holds no score tables{' of that model' if models else ''} to export.")
    write_pack(path, entries)
    return len(entries)


def import_packs(cache: ScoreCache, paths: Sequence[Path]) -> int:
    entries = [entry for path in paths for entry in read_pack(path)]
    cache.disk.write(entries)
    return len(entries)


def holdings(cache: ScoreCache) -> list[tuple[str, str, str, str, int, int]]:
    """Model, revision, score, precision, tables on disk and tables in shipped packs."""
    cached = cache.disk.counts()
    shipped = {identity: sum(packs.values()) for identity, packs in cache.shipped.index.items()}
    rows = []
    for identity in _readable(cached | shipped):
        fields = json.loads(identity)
        model, revision, weights, score, layer, precision = (
            str(fields.get(key) or "")
            for key in ("model", "revision", "weights", "score", "layer", "precision")
        )
        version = "+".join(part[:8] for part in (revision, weights) if part)
        score = f"{score}-{layer}" if layer else score
        rows.append((model, version, score, precision, cached.get(identity, 0), shipped.get(identity, 0)))
    return sorted(rows)


def _readable(identities: Iterable[str]) -> set[str]:
    given = set(identities)
    readable = set(filter(_is_identity, given))
    if readable != given:
        log.warning("Left out tables whose model's name is damaged. `cpmi cache clear` empties the cache.")
    return readable


def _is_identity(text: str) -> bool:
    try:
        return isinstance(text, str) and isinstance(json.loads(text), dict)
    except ValueError:
        return False
