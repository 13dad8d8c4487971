"""The recorded results of the shipped LSTMs, each beside what their retrained weights give."""

import json
from pathlib import Path

REPLACED = json.loads(Path(__file__).with_suffix(".json").read_bytes())


def recorded_in(path):
    return _updated(json.loads(path.read_bytes()))


def _updated(recorded):
    for change in REPLACED:
        if recorded == change["was"]:
            return change["is"]
    if isinstance(recorded, dict):
        return {key: _updated(each) for key, each in recorded.items()}
    return [_updated(each) for each in recorded] if isinstance(recorded, list) else recorded
