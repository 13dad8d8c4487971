"""`python -m tools.training_curve FOLDER`: score the LSTMs' checkpoints there for the Replication page.

Fill the folder by giving each `cpmi train lstm` the flags `--checkpoints FOLDER --early-checkpoints 6`.
"""

import sys
from pathlib import Path

import pandas as pd

from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.files import write_whole
from engine.models.resolve import resolve_model
from engine.models.trained.weights_file import read_info
from engine.scoring.service import ScoreService
from engine.tasks.evaluate.analyses.common.uuas import uuas_columns
from engine.tasks.replication.counts import FOLDER
from engine.tasks.replication.languages import ENGLISH_PUD
from engine.tasks.replication.training_curve import EVERY, TABLE
from tools.shipping import load_once


def checkpoint_row(analyst: Analyst, path: Path) -> pd.DataFrame:
    info, spec = read_info(path), resolve_model(str(path))
    study = Study(load_once(ENGLISH_PUD), (spec,), selection=Selection(every=EVERY))
    comparison = analyst.compare(analyst.complete(study))
    trained = {"model": info.settings["cell"], "epochs": info.settings["epoch"]}
    scores = uuas_columns(comparison, [comparison.edges(spec.name)])
    return pd.DataFrame(trained | {"perplexity": info.quality["dev_perplexity"]} | scores)


if __name__ == "__main__":
    analyst = Analyst(ScoreService())
    rows = pd.concat(checkpoint_row(analyst, path) for path in Path(sys.argv[1]).glob("*.safetensors"))
    text = rows.sort_values(["model", "epochs"]).to_csv(index=False, float_format="%.8g", lineterminator="\n")
    write_whole(FOLDER / f"{TABLE}.csv", text)
