"""The data of the site's page of sentences."""

import math
from collections.abc import Sequence
from functools import partial

from engine.models.catalogue import CATALOGUE
from engine.progress import Progress
from engine.report.standalone import packed
from engine.tasks.lesson.scene import Ask, Control
from engine.tasks.lesson.text import glossary, heading
from engine.tasks.sentence.live import Part, explained, figure_data
from engine.tasks.sentence.result import Result
from engine.tasks.sentence.trees import diagram_of
from engine.tasks.site.entries import Entry
from engine.tasks.site.views import Json, as_html, every_view
from engine.trees.decoding import Decoding
from engine.trees.metrics import agreement

DECODERS = {"eisner": "Eisner: no crossing", "prim": "Prim: crossing allowed"}
TERMS = ("CPMI", "Decoder", "UUAS", "Adjacent baseline", "Frequency baseline", "Arc labels", "Gold tree")
MOST_PAIRS = 800  # about 40 words; a longer sentence explains only its arcs


def sentences_data(entries: Sequence[Entry], progress: Progress) -> Json:
    sentences = []
    for done, entry in enumerate(entries):
        progress("Drawing", done, len(entries))
        group = "Class examples" if entry.is_example else heading(entry.sentence.comment("phenomenon") or "")
        # Packed apart, so that a phone unpacks one sentence at a time.
        sentences.append(
            {"id": entry.name, "group": group, "text": entry.sentence.text, "packed": _packed(entry)}
        )
    return {"sentences": sentences, "terms": as_html(glossary(TERMS))}


def _packed(entry: Entry) -> str:
    # The name of a model of one's own may be a path, which is not for publishing.
    models = {
        each.spec.name if each.spec.name in CATALOGUE else f"model-{at}": each
        for at, each in enumerate(entry.results, 1)
        if each.drawable
    }
    all_pairs, decodings = math.comb(len(entry.sentence), 2) <= MOST_PAIRS, list(map(Decoding, DECODERS))
    numbers = {
        name: explained(entry.sentence, [each.scores], decodings, all_pairs) for name, each in models.items()
    }
    return packed({"tree": every_view(partial(_view, models, entry.default)), "explained": numbers})


def _view(models: dict[str, Result], default: Result, ask: Ask) -> Json:
    titles = {name: each.spec.bare_title for name, each in models.items()}
    first = next((name for name, each in models.items() if each is default), None)
    result = models[name := ask(Control("model", "Model", titles, first, "labelled buttons"))]
    sentence, scores, decoding = result.sentence, result.scores, Decoding()
    if "decoder" not in result.spec.refusals():
        decoding = Decoding(ask(Control("decoder", "Decoder", DECODERS, look="labelled buttons")))
    counts = agreement(sentence, scores.edges(decoding))
    shares = {"UUAS": counts.uuas, "Adjacent baseline": counts.adjacent_uuas} if sentence.has_tree else {}
    return {
        "model": name,
        "part": figure_data(Part(sentence, [scores], diagram_of(sentence, [scores], decoding)), decoding),
        "shares": {label: f"{share:.0%}" for label, share in shares.items() if share is not None},
        "warnings": result.warnings,
    }
