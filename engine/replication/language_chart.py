"""The 20 PUD languages in one chart."""

from collections.abc import Mapping

from engine.analyses import drill
from engine.analyses.views import View
from engine.corpus.comparison import Comparison
from engine.corpus.corpus import NO_HEAD
from engine.export import charts_of_points
from engine.export.charts import Legend
from engine.models.spec import ModelSpec
from engine.replication.languages import by_language
from engine.trees.decoding import Decoding


def language_view(comparisons: Mapping[str, Comparison], spec: ModelSpec, decoding: Decoding) -> View:
    table = by_language(comparisons, decoding)
    samples = {name: len(each) for name, each in comparisons.items() if len(each) < len(each.corpus.source)}
    ticks = [f"{name} (sample of {samples[name]})" if name in samples else name for name in table["language"]]
    aid = "Right of the dashed line, a model beats linking each word to the next."
    aid += " A sample has baselines of its own, so compare its margin, not its UUAS." * bool(samples)
    for language, recorded in zip(table["language"], table["published_gold_edges"], strict=True):
        if language in comparisons and (comparisons[language].corpus.head != NO_HEAD).sum() != recorded:
            aid += f" The {language} file here is another release than the authors'."
    aid += " The authors did not run this decoding." * bool(table["published_uuas"].isna().all())
    return View(
        "languages",
        "The 20 PUD languages",
        aid,
        table,
        charts_of_points.language_panels(table, ticks, spec.name, Legend({spec.name: spec.title})),
        table.loc[table["language"].isin(comparisons), ["language"]],
        lambda language: drill.whole(comparisons[language], spec.name),
    )
