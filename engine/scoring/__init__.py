"""Score tables through the cache, packs, and the background worker."""
