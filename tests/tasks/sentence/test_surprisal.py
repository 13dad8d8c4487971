import pytest

from engine.models.resolve import resolve_model
from engine.report.svg import printed_diagrams, to_svg
from engine.report.tikz import to_tikz
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.tasks.sentence.compare import preference
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.typed import from_text

GOOD, BAD = (from_text(f"The keys to the cabinet {verb} on the table.") for verb in ("are", "is"))


def scored(model, *sentences):
    return ScoreService().lookup([Request(resolve_model(model), sentence) for sentence in sentences])


@pytest.mark.parametrize("write", [to_svg, to_tikz, printed_diagrams])
def test_every_writer_puts_surprisal_under_the_words_on_request(write):
    [scores] = scored("gpt2", GOOD)
    diagram = diagram_of(GOOD, [scores, *scored("adjacent", GOOD)], surprisal=True)
    notes, none = (tier.notes for tier in diagram.below)
    assert sum(map(float, notes)) == pytest.approx(-scores.pseudo_log_likelihood, abs=0.5)
    assert (notes[1], none) == ("10.2", ())
    assert "10.2" in write(diagram) and "surprisal" not in write(diagram_of(GOOD, [scores]))


def test_a_minimal_pair_says_which_sentence_is_preferred():
    assert (
        preference(*scored("gpt2", BAD, GOOD))
        == "the second, with a log-probability of −37.83 against −40.19."
    )
    assert preference(*scored("distilbert", GOOD, BAD)).startswith("the first, with a pseudo-log-likelihood")
    assert preference(*scored("adjacent", GOOD, BAD)) == ""
