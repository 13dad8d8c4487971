import json

import pytest


def same_numbers(one, other):
    """Of two JSON texts. The same words in another batch differ in float32's last digits."""
    return json.loads(one) == json.loads(other, parse_float=lambda text: pytest.approx(float(text), abs=1e-3))
