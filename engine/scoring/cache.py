"""Where score tables are found: memory, over the disk, over the packs that ship in `assets/`."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cachetools import LRUCache

from engine.errors import CpmiError, log
from engine.models.protocol import ScoreTable
from engine.paths import ASSETS, cache_folder
from engine.scoring.disk_store import DiskStore, Entry, StoreError
from engine.scoring.packs import SUFFIX, pack_counts, read_pack
from engine.scoring.request import Request
from engine.scoring.tables import covers, merged

SHIPPED_PACKS = ASSETS / "packs"
MEMORY_BYTES = 200 * 10**6
BYTES_AROUND_A_TABLE = 1000


class ShippedPacks:
    """Read in place, a model at a time and only when it is asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tables: dict[str, dict[str, ScoreTable]] = {}

    @cached_property
    def index(self) -> dict[str, dict[Path, int]]:
        """Model identity → pack → number of tables."""
        index: dict[str, dict[Path, int]] = defaultdict(dict)
        for path in sorted(self._folder.rglob(f"*{SUFFIX}")):
            try:
                for identity, count in pack_counts(path).items():
                    index[identity][path] = count
            except CpmiError as error:
                log.warning("%s", error)
        return dict(index)

    def get(self, request: Request) -> ScoreTable | None:
        identity = request.identity
        if identity not in self._tables:
            tables: dict[str, ScoreTable] = {}
            for path in self.index.get(identity, ()):
                try:
                    tables |= {key: merged(tables.get(key), table) for key, _, table in read_pack(path)}
                except CpmiError as error:
                    log.warning("%s", error)
            self._tables[identity] = tables
        return self._tables[identity].get(request.key)


class ScoreCache:
    """Safe to share between threads."""

    def __init__(self, folder: Path | None = None, packs: Path = SHIPPED_PACKS) -> None:
        self.disk = DiskStore(folder or cache_folder())
        self.shipped = ShippedPacks(packs)
        self.trouble = ""  # the disk's last fault, for a page to show
        self._memory: LRUCache[str, ScoreTable] = LRUCache(MEMORY_BYTES, _bytes_in_memory)
        self._lock = threading.Lock()

    def get(self, requests: Sequence[Request]) -> list[ScoreTable | None]:
        """The fullest table known for each request; it may be partial.

        Exact numbers answer a request for int8. Rounded ones are kept apart, and answer no other.
        """
        tables = self._get([request.exact for request in requests])
        gaps = [
            at
            for at, request in enumerate(requests)
            if request.key != request.exact.key and not covers(tables[at], request.wanted)
        ]
        for at, table in zip(gaps, self._get([requests[at] for at in gaps]), strict=True):
            if table is not None and table.rounded is not None:  # an older release's export drops the marks
                tables[at] = merged(tables[at], table)
        return tables

    def _get(self, requests: Sequence[Request]) -> list[ScoreTable | None]:
        with self._lock:
            tables = [self._memory.get(request.key) for request in requests]
        gaps = [at for at, request in enumerate(requests) if not covers(tables[at], request.wanted)]
        stored: dict[str, ScoreTable] = {}
        try:
            stored = self.disk.read([requests[at].key for at in gaps]) if gaps else {}
        except StoreError as error:
            self._warn(error)
        for at in gaps:
            request = requests[at]
            for found in (self.shipped.get(request), stored.get(request.key)):
                if found is not None and found.values.shape == request.wanted.shape:
                    tables[at] = merged(tables[at], found)
        with self._lock:
            for request, table in zip(requests, tables, strict=True):
                if table is not None:
                    self._memory[request.key] = table
        return tables

    def put(self, request: Request, table: ScoreTable) -> None:
        self.put_all([(request, table)])

    def put_all(self, tables: Sequence[tuple[Request, ScoreTable]]) -> None:
        """In one transaction, since each waits for the disk."""
        entries: dict[str, Entry] = {}
        with self._lock:
            for asked, table in (each for pair in tables for each in _by_layer(*pair)):
                request = asked.exact if table.rounded is None else asked
                fullest = merged(self._memory.get(request.key), table)
                self._memory[request.key] = fullest
                entries[request.key] = Entry(request.key, request.identity, fullest)
        try:
            if entries:
                self.disk.write(list(entries.values()))
        except StoreError as error:
            self._warn(error)

    def _warn(self, error: StoreError) -> None:
        if not self.trouble:
            log.warning("%s Results are not affected, but new scores will not be saved.", error)
        self.trouble = str(error)


def _bytes_in_memory(table: ScoreTable) -> int:
    return table.values.nbytes + BYTES_AROUND_A_TABLE


def _by_layer(request: Request, table: ScoreTable) -> list[tuple[Request, ScoreTable]]:
    """The table itself, and those of the other layers that it carries."""
    if table.layers is None:
        return [(request, table)]
    layers = dict(enumerate(table.layers, 1)) | {request.spec.layer: table.values}
    return [(request.at_layer(at), replace(table, values=own, layers=None)) for at, own in layers.items()]
