import json

import pytest


def same_numbers(one, other):
    """Of two JSON texts. The same words in another batch differ in float32's last digits."""
    return json.loads(one) == json.loads(other, parse_float=lambda text: pytest.approx(float(text), abs=1e-3))


def suite(name, formula="(3;%odd%) > (3;%plain%)", items=2):
    """As SyntaxGym writes one."""

    def condition(name, *texts):
        regions = [{"region_number": at, "content": text} for at, text in enumerate(texts, 1)]
        return {"condition_name": name, "regions": regions}

    both = [
        condition("plain", "The dog sat", ",", " we ran ."),
        condition("odd", "The dog sat", "", "zq xv jk ."),
    ]
    return {
        "meta": {"name": name, "metric": "sum"},
        "region_meta": {"1": "start", "2": "comma", "3": "end"},
        "predictions": [{"type": "formula", "formula": formula}],
        "items": [{"item_number": items - at, "conditions": both} for at in range(items)],
    }
