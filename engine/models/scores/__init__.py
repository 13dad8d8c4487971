"""The scores that a suffix names, one file each. A new one is one line here."""

from pkgutil import resolve_name

from engine.models.spec import Score

_RECORDS = (
    "cpmi:CPMI",
    "delete:DELETE",
    "marginal:MARGINAL",
    "prob:PROB",
    "dist:DIST",
    "kl:KL",
    "pos:POS",
    "pos:POS_IB",
    "attention:ATTENTION",
)
SCORES: dict[str, Score] = {each.name: each for each in (resolve_name(f"{__name__}.{at}") for at in _RECORDS)}
SUFFIXES = ", ".join(score.suffix for score in SCORES.values())
