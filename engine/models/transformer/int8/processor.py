"""Whether this processor gains from 8-bit arithmetic, known without importing torch."""

from functools import cache


@cache
def has_fast_int8() -> bool:
    from llvmlite.binding import get_host_cpu_features

    return bool(get_host_cpu_features().get("avx2"))
