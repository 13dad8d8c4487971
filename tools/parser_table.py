"""The multilingual parser's figures, from its weights file."""

import pandas as pd

from engine.models.catalogue import CATALOGUE
from engine.models.trained.parser_facts import held_out_uuas
from engine.models.trained.weights_file import read_info


def parser_table() -> pd.DataFrame:
    info = read_info(CATALOGUE["reference-multi"].weights_file)
    columns = {"UUAS, the treebank's words": "uuas", "UUAS, words as typed": "typed_uuas"}
    table = pd.DataFrame(
        {title: held_out_uuas(info, measure) for title, measure in columns.items()}
    ).sort_index()
    table = table.rename(index="`{}`".format)
    table.loc["Mean"] = table.mean()
    return table.map("{:.3f}".format).reset_index(names="Treebank")
