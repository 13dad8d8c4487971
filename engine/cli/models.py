"""`cpmi models`: the catalogue."""

from engine.cli.options import AsJson
from engine.cli.terminal import print_json, print_table


def models(as_json: AsJson = False) -> None:
    """List the models that have names."""
    from engine.models.scores import SCORES
    from engine.scoring.model_facts import catalogue_facts
    from engine.scoring.service import ScoreService

    rows = catalogue_facts(ScoreService().stopwatch)
    if as_json:
        print_json(
            {"models": [{key: getattr(row, key) for key in ("name", "title", "family")} for row in rows]}
        )
        return
    print_table(("name", "model", "family", "size", "languages", "state", "20 words on a laptop"), rows)
    print("\nAny Hugging Face id or local folder works too. After a colon, a score may follow:")
    for score in SCORES.values():
        print(f"  :{score.suffix}  {score.explanation}")
