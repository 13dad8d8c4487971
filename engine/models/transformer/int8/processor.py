"""What this processor gains from 8-bit arithmetic, known without importing torch."""

from functools import cache

# The speed over float32 to expect until some has been timed, by the best instructions at hand.
_GAINS = {"amx-int8": 2.2, "avx512vnni": 1.7, "avxvnni": 1.7, "avx2": 1.6}


@cache
def int8_gain() -> float:
    from llvmlite.binding import get_host_cpu_features

    features = get_host_cpu_features()
    return next((gain for feature, gain in _GAINS.items() if features.get(feature)), 1.0)


def has_fast_int8() -> bool:
    return int8_gain() > 1
