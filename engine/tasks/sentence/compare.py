"""One sentence under several models, and two sentences under one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate, combinations, pairwise

from engine.scoring.scores import Scores
from engine.tasks.sentence.edit import with_columns
from engine.tasks.sentence.input import Choice
from engine.tasks.sentence.resplit import with_words
from engine.tasks.sentence.trees import number
from engine.treebank.sentence import BLANK, Edge, Origin, Sentence
from engine.trees.decoding import Decoding

MOST_SWAPPED = 2  # words; sentences that differ in more need not have the same tree


def models_to_compare(language: str) -> list[str]:
    """Beside the default model, when none is named."""
    return ["bert-base", "distilgpt2"] if language == "en" else ["xlm-r", "adjacent"]


def shared_arcs(scored: Sequence[Scores], decoding: Decoding) -> list[tuple[str, str, int, int]]:
    """For each two models: their titles, the arcs they share, and the arcs in a tree."""
    trees = [(scores.spec.title, scores.edges(decoding)) for scores in scored]
    return [(a, b, len(ours & theirs), len(ours)) for (a, ours), (b, theirs) in combinations(trees, 2)]


@dataclass(frozen=True)
class PairChanges:
    words: list[tuple[str, str]]  # (in the first, in the second); one side is empty for an insertion
    lost: frozenset[Edge]  # arcs of the first sentence that the second lacks
    gained: frozenset[Edge]  # and the other way round
    shifts: list[tuple[Edge, float, float]]  # a pair in the first and its two scores, most changed first


def preference(first: Scores, second: Scores) -> str:
    """Which of two sentences the model finds the more probable. Empty if it gives words no probability."""
    ours, theirs = first.pseudo_log_likelihood, second.pseudo_log_likelihood
    if ours is None or theirs is None:
        return ""
    measure = "log-probability" if first.spec.left_to_right else "pseudo-log-likelihood"
    verdict = "neither" if ours == theirs else "the first" if ours > theirs else "the second"
    caveat = "" if len(first.sentence) == len(second.sentence) else " Fewer words tend to be more probable."
    lower, higher = map(number, sorted((ours, theirs)))
    return f"{verdict}, with a {measure} of {higher} against {lower}.{caveat}"


def paired_with(second: Choice, first: Choice) -> Choice:
    """The second sentence of a minimal pair, with the corrections that the user made to the first.

    It takes the first's split, and its tree too where only a word or two is swapped.
    """
    ours, theirs = first.sentence, second.sentence
    if ours.origin is Origin.EDITED:
        theirs = split_like(theirs, ours)
    if (theirs.words, theirs.space_after[:-1]) == (ours.words, ours.space_after[:-1]):
        return first
    if ours.origin is Origin.EDITED and theirs.punctuation == ours.punctuation and not second.treebank:
        swapped = [a.casefold() != b.casefold() for a, b in zip(ours.words, theirs.words, strict=True)]
        if sum(swapped) <= min(MOST_SWAPPED, len(ours.scored) / 2):
            tags = [BLANK if is_new else tag for is_new, tag in zip(swapped, ours.upos, strict=True)]
            theirs = with_columns(theirs, ours.heads, ours.labels, tags)
    return replace(second, sentence=theirs)


def split_like(second: Sentence, first: Sentence) -> Sentence:
    """Wherever the two have the same run of whole words, `second` takes the split that `first` was given."""
    letters, fixed, cuts = _letters(second.words), _cuts(first.words), _cuts(second.words)
    matcher = SequenceMatcher(None, _letters(first.words), letters, autojunk=False)
    for our, their, size in matcher.get_matching_blocks():
        moved = {cut - our + their for cut in fixed if our <= cut <= our + size}
        if shared := moved & cuts:
            stretch = set(range(min(shared), max(shared)))
            cuts = (cuts - stretch) | (moved & stretch)
    return with_words(second, [letters[start:end] for start, end in pairwise(sorted(cuts))])


def _letters(words: Sequence[str]) -> str:
    return "".join("".join(words).split())


def _cuts(words: Sequence[str]) -> set[int]:
    return set(accumulate((len(_letters([word])) for word in words), initial=0))


def pair_changes(first: Scores, second: Scores, decoding: Decoding) -> PairChanges:
    ours, theirs = first.sentence.words, second.sentence.words
    matcher = SequenceMatcher(
        None, [w.casefold() for w in ours], [w.casefold() for w in theirs], autojunk=False
    )
    twin: dict[int, int] = {}
    words = []
    for change, start, end, their_start, their_end in matcher.get_opcodes():
        if end - start == their_end - their_start:  # the same words, or a swap word for word
            twin |= zip(range(start, end), range(their_start, their_end), strict=True)
        if change != "equal":
            words.append((" ".join(ours[start:end]), " ".join(theirs[their_start:their_end])))
    both = [word for word in first.sentence.scored if twin.get(word) in second.sentence.scored]
    twins = {(low, high): (twin[low], twin[high]) for low, high in combinations(both, 2)}
    our_edges, their_edges = first.edges(decoding), second.edges(decoding)
    kept = {edge for edge in our_edges if twins.get(edge) in their_edges}
    before, after = first.pair_scores(decoding), second.pair_scores(decoding)
    shifts = [(pair, float(before[pair]), float(after[other])) for pair, other in twins.items()]
    shifts.sort(key=lambda shift: -abs(shift[2] - shift[1]))
    return PairChanges(words, our_edges - kept, their_edges - {twins[edge] for edge in kept}, shifts)
