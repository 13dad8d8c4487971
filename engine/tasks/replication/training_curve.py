"""UUAS and perplexity while our LSTMs train: the counterpart of Figure 11 of Hoover et al. (2021)."""

from fractions import Fraction

from engine.models.resolve import title_of
from engine.report import charts
from engine.report.part import Part
from engine.tasks.replication.counts import shipped_counts
from engine.tasks.replication.languages import ENGLISH_SOURCE

TABLE = "training_curve"
EVERY = 5  # sentence of English PUD


def training_curve() -> Part:
    table = shipped_counts(TABLE).drop(columns=["gold_edges", "correct"])
    legend = charts.Legend({name: title_of(name) for name in table["model"]})
    traces = [
        charts.line(rows, value, legend, legend.colour(str(name)))
        | {"x": rows["epochs"].tolist(), "yaxis": axis, "name": legend.title(str(name))}
        | {"marker": {"symbol": legend.symbol(str(name)), "size": 8}}
        | {"legendgroup": name, "showlegend": value == "uuas"}
        for name, rows in table.groupby("model")
        for value, axis in (("uuas", "y"), ("perplexity", "y2"))
    ]
    # Early checkpoints lie within a batch of ½, ¼, … of an epoch.
    ticks = sorted({Fraction(1, round(1 / each)) if each < 1 else Fraction(each) for each in table["epochs"]})
    places, names = list(map(float, ticks)), list(map(str, ticks))
    figure = charts.figure(
        traces,
        height=440,
        xaxis=charts.axis(
            "Passes over the training text", type="log", anchor="y2", tickvals=places, ticktext=names
        ),
        yaxis=charts.axis("UUAS", domain=[0.46, 1]),
        yaxis2=charts.axis("Perplexity", domain=[0, 0.38]),
        shapes=[charts.adjacent_rule(table, label_anchor="top")],
        showlegend=True,
    )
    return Part.of(
        "lstm_training_curve",
        "During training",
        table,
        ENGLISH_SOURCE._replace(
            notes=f"UUAS is of every {EVERY}th sentence, and perplexity of English EWT's dev split."
        ),
        "The paper's Figure 11 follows BERT through its training, and finds that UUAS stops rising long "
        "before perplexity stops falling. These are our LSTMs through theirs: UUAS on every "
        f"{EVERY}th sentence of English PUD, and perplexity on the dev sentences of English EWT.",
        charts.Chart(figure),
        titles=legend.titles,
    )
