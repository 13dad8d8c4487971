"""What an evaluation writes besides its tables: example trees, and the matrices."""

import io
import zipfile
from collections import Counter

import numpy as np

from engine.corpus.comparison import Comparison
from engine.models.families.imported import WORDS_SUFFIX
from engine.report.diagram import Diagram
from engine.tasks.evaluate.analyses.common.focus import focus_on

EXAMPLE_WORDS = (6, 14)


def examples(comparison: Comparison) -> list[tuple[str, Diagram]]:
    """The first model's best, middling and worst sentence, among those that fit a page if there are any."""
    focus = focus_on(comparison, comparison.chosen[0])
    table = focus.sentences().dropna(subset="uuas").sort_values("uuas", kind="stable")
    fitting = table[table["words"].between(*EXAMPLE_WORDS)]
    table, lengths = (fitting, " of {} to {} words".format(*EXAMPLE_WORDS)) if len(fitting) else (table, "")
    ranks = {table.index[-1]: "best", table.index[len(table) // 2]: "median", table.index[0]: "worst"}
    title = comparison.titles[comparison.chosen[0]]
    return [
        (f"{title}'s {rank} sentence{lengths}: {table['sent_id'][row]}", focus.diagram(row))
        for row, rank in ranks.items()
    ]


def matrices(comparison: Comparison, name: str) -> bytes:
    """An npz file that `--model` reads back. A sentence goes by its words unless its id is its own."""
    uses = Counter(sentence.sent_id for sentence in comparison.corpus.source.sentences)
    arrays: dict[str, np.ndarray] = {}
    for scores in comparison.scores(name):
        sentence = scores.sentence
        key = (
            sentence.sent_id if sentence.sent_id and uses[sentence.sent_id] == 1 else " ".join(sentence.words)
        )
        arrays |= {key: scores.matrix, key + WORDS_SUFFIX: np.array(sentence.words)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, array in arrays.items():  # np.savez would take a sentence named "file" for its argument
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return content.getvalue()
