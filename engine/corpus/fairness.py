"""Whether the sentences that happen to be scored can stand for the chosen ones, and which would."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from engine.corpus.selection import Selection
from engine.corpus.study import Survey

NEARLY_ALL = 0.95
SMALLEST_SAMPLE, SAMPLE_TO_SCORE = 20, 100
USUAL_SAMPLES = (25, 50, 100, 200, 500, 1000)
NOTABLE_RATIO = 1.1  # of mean lengths


@dataclass(frozen=True)
class Bias:
    """The counted sentences were drawn neither at random nor at even steps."""

    counted: int
    counted_words: float  # a sentence's mean, without punctuation
    chosen_words: float
    fair: Selection | None  # what to look at instead, if a part will do
    fair_count: int = 0
    is_fair_scored: bool = False

    @property
    def are_short(self) -> bool:
        return self.counted_words * NOTABLE_RATIO < self.chosen_words

    @property
    def note(self) -> str:
        lead = f"These {self.counted:,} sentences are" if self.counted > 1 else "This one sentence is"
        lead += " no fair sample, only what happens to be scored"
        if not (self.are_short or self.counted_words > self.chosen_words * NOTABLE_RATIO):
            return f"{lead}."
        lengths = f"{self.counted_words:.1f} words on average, against {self.chosen_words:.1f}"
        kind = "short" if self.are_short else "long"
        return f"{lead}. That favours {kind} sentences ({lengths}), which shifts both scores and margins."

    @property
    def offer(self) -> str:
        if self.fair is None:
            return ""
        if self.is_fair_scored:
            return f"the fair sample of {self.fair_count:,} that is scored already"
        return f"a random sample of {self.fair_count:,}, which has to be scored"


def bias_of(survey: Survey) -> Bias | None:
    """None if the counted sentences are nearly all of the chosen ones, or a fair sample of them."""
    chosen, shared = survey.chosen, survey.shared
    if not shared or len(shared) >= NEARLY_ALL * len(chosen):
        return None
    scored = set(shared)
    ready = [(fair, indices) for fair, indices in _fair_samples(survey) if indices <= scored]
    fair, indices = max(ready, key=lambda each: len(each[1]), default=(None, set[int]()))
    if len(indices) >= NEARLY_ALL * len(shared):
        return None
    sentences = survey.study.treebank.sentences
    counted, whole = (fmean(len(sentences[index].scored) for index in each) for each in (shared, chosen))
    bias = Bias(len(shared), counted, whole, None)
    if len(indices) >= SMALLEST_SAMPLE:
        return replace(bias, fair=fair, fair_count=len(indices), is_fair_scored=True)
    if survey.pending and len(chosen) > 2 * SAMPLE_TO_SCORE:
        fair = replace(survey.study.selection, sample=SAMPLE_TO_SCORE, every=None)
        return replace(bias, fair=fair, fair_count=SAMPLE_TO_SCORE)
    return bias


def _fair_samples(survey: Survey) -> Iterator[tuple[Selection, set[int]]]:
    """Those that may have been scored: the shipped packs go by even steps, and users draw by the seed."""
    study, chosen, counted = survey.study, set(survey.chosen), len(survey.shared)
    sizes = () if study.selection.every else {counted, *(size for size in USUAL_SAMPLES if size < counted)}
    for size in sizes:
        drawn = replace(study.selection, sample=size)
        yield drawn, chosen.intersection(drawn.indices(study.treebank, study.settings.seed))
    for step in range(2, len(chosen) // SMALLEST_SAMPLE + 1):
        if step % (study.selection.every or 1) == 0:
            stepped = chosen.intersection(range(0, len(study.treebank), step))
            yield replace(study.selection, every=step), stepped
