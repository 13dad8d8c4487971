"""How a comparison's charts name its models, and how its tables say what they were counted on."""

from engine.corpus.comparison import Comparison
from engine.report import charts
from engine.report.tables import Source, source_of
from engine.trees.decoding import DEFAULT_DECODING, Decoding


def legend_of(comparison: Comparison) -> charts.Legend:
    minor = set(comparison.names) - set(comparison.chosen)
    return charts.Legend(comparison.titles, comparison.corpus.noun, minor)


def counted_on(comparison: Comparison) -> Source:
    if comparison.source:
        return comparison.source
    treebank, ledgers = comparison.corpus.source, comparison.ledgers.values()
    context = max(each.settings.context * each.spec.reads_context for each in ledgers)
    return source_of(treebank, comparison.corpus.scheme.names)._replace(
        spelling="" if treebank.normalized else "as written",
        context=f"{context} words" if context else "",
        decoding=unless_default(comparison.decoding),
    )


def unless_default(decoding: Decoding) -> str:
    return "" if decoding == DEFAULT_DECODING else str(decoding)
