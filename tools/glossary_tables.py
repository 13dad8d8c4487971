"""The tables of `docs/glossary.md`, from the records that the pages show."""

import pandas as pd

from engine.glossary import GLOSSARY
from engine.models.families import FAMILIES
from engine.models.scores import SCORES
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named


def glossary_tables() -> dict[str, pd.DataFrame]:
    rows = {
        "Term": [(f"**{term}**", meaning) for term, meaning in GLOSSARY.items()],
        "Score": [
            (f"**{s.title}** (`:{s.suffix}`)", _cited(s.explanation, s.citation)) for s in SCORES.values()
        ],
        "Family": [(f"**{f.title}**", _cited(f.explanation, f.citation)) for f in FAMILIES.values()],
        "Analysis": [
            (f"**{a.title}** (`{a.name}`)", _cited(a.explanation.replace("{noun}", "gold"), a.citation))
            for a in map(analysis_named, ANALYSES)
        ],
    }
    return {f"glossary_{kind.lower()}": pd.DataFrame(rows[kind], columns=[kind, "Meaning"]) for kind in rows}


def _cited(explanation: str, citation: str) -> str:
    return f"{explanation} See {citation}." if citation else explanation
