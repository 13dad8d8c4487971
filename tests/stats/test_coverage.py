"""Each kind of interval holds the truth about as often as it says, however few its units."""

import numpy as np
import pytest
from scipy import stats

from engine.stats.estimate import mean
from engine.stats.jackknife import jackknife, ratio
from engine.stats.ranks import left_out_wins
from engine.stats.regression import left_out_slopes
from engine.stats.shares import jackknifed_share, pooled_share, share_of_items

TRIALS, LEAST = 4000, 0.92


def sentences(random, units):
    """Arcs a sentence, skewed as in a treebank, and each sentence's own chance of a hit."""
    return 1 + random.negative_binomial(5, 0.23, (units, TRIALS)), random.beta(8, 10, (units, TRIALS))


def means(random, units):
    return mean(random.gamma(9, 1, (units, TRIALS))).interval("x"), 9


def paired_differences(random, units):
    items = random.normal(20, 8, (units, TRIALS))
    first, second = items + 1 + random.standard_t(5, items.shape), items + random.standard_t(5, items.shape)
    return mean(first - second).interval("x"), 1


def shares_of_items(random, units):
    """Counts are whole, so the coverage of any such interval swings with the true share. All are drawn."""
    truth = random.uniform(size=TRIALS)
    return share_of_items("x", random.binomial(units, truth), units), truth


def uuas(random, units):
    arcs, chances = sentences(random, units)
    return pooled_share("x", random.binomial(arcs, chances), arcs), 8 / 18


def recall_of_a_rare_label(random, units):
    arcs, truth = 1 + random.poisson(0.3, (units, TRIALS)), random.uniform(size=TRIALS)
    chances = random.beta(4 * truth, 4 * (1 - truth), arcs.shape)
    return pooled_share("x", random.binomial(arcs, chances), arcs), truth


def margins(random, units):
    arcs, chances = sentences(random, units)
    return ratio(random.binomial(arcs, chances) - random.binomial(arcs, 0.4), arcs).interval(
        "x"
    ), 8 / 18 - 0.4


def separations(random, units):
    """A sentence has 60 pairs in 12 groups, and shifts all its scores. Gold pairs score 0.6 higher."""
    rows, tallies = np.repeat(np.arange(units), 60), []
    for _ in range(TRIALS // 4):
        is_gold, groups = random.random(len(rows)) < 0.3, random.permutation(len(rows)) % 12
        scores = 0.6 * is_gold + random.normal(0, 0.2, units)[rows] + random.normal(0, 0.96**0.5, len(rows))
        tallies.append(left_out_wins(scores, is_gold, groups, rows, 0 * rows, (units, 1)))
    return jackknifed_share("x", *map(np.hstack, zip(*tallies, strict=True))), stats.norm.cdf(0.6 / 2**0.5)


def arc_effects(random, units):
    """An arc adds 0.5 on average, and more in some sentences. Its words are also rarer, which adds too."""
    rows, slopes = np.repeat(np.arange(units), 60), []
    for _ in range(TRIALS // 4):
        groups = random.integers(12, size=len(rows))
        is_gold = random.random(len(rows)) < 0.5 - groups / 30
        rarity = random.normal(is_gold)
        scores = (
            random.normal(0.5, 0.3, units)[rows] * is_gold + rarity - groups + random.normal(0, 1 + is_gold)
        )
        slopes.append(left_out_slopes(scores, np.stack([rarity, is_gold]), groups, rows, units))
    return jackknife(np.column_stack(slopes), np.ones((units, 1))).interval("x"), 0.5


KINDS = (
    means,
    paired_differences,
    shares_of_items,
    uuas,
    recall_of_a_rare_label,
    margins,
    separations,
    arc_effects,
)


def coverage(kind, units):
    ends, truth = kind(np.random.default_rng(units), units)
    return np.mean((ends["x_low"] <= truth) & (truth <= ends["x_high"]))


@pytest.mark.parametrize("units", [5, 12, 50])
@pytest.mark.parametrize("kind", KINDS)
def test_intervals_cover_the_truth(kind, units):
    assert coverage(kind, units) >= LEAST


def test_they_are_the_textbooks_intervals():
    values = np.random.default_rng(0).normal(size=(12, 1))
    test, ours = stats.ttest_1samp(values, 0), mean(values).contrast("x")
    assert np.ravel(list(ours.values())[1:]) == pytest.approx(
        np.ravel([*test.confidence_interval(), test.pvalue])
    )
    assert np.ravel(list(ratio(values, np.ones((12, 1))).contrast("x").values())) == pytest.approx(
        np.ravel(list(ours.values()))
    )
    for hits in (0, 7, 12):
        _, *ends = share_of_items("x", hits, 12).values()
        assert ends == pytest.approx(list(stats.binomtest(hits, 12).proportion_ci(method="wilson")))
