from dataclasses import replace

import numpy as np
import pytest

from benchmarks.plain_arc_eager import PlainParser
from engine.errors import CpmiError
from engine.tasks.parser_study.parser.arc_eager import attachment_score, parse, train
from engine.tasks.parser_study.parser.encoding import Vocabulary
from engine.tasks.parser_study.parser.features import TEMPLATES
from engine.tasks.parser_study.parser.weights import (
    SLOTS_USED,
    STEPS,
    average,
    no_weights,
    score,
    update,
    with_room,
)
from engine.tasks.parser_study.splits import load_splits
from engine.treebank.load import load_treebank
from tests.schemes.trees import encoded, is_tree, tree
from tests.support import sentence


@pytest.fixture(scope="module")
def demo():
    sentences = load_treebank("demo").sentences
    vocabulary = Vocabulary.of(sentences[:30])
    return vocabulary.encode(sentences[:30]), vocabulary.encode(sentences[30:])


def test_there_are_72_templates_and_14_use_labels():
    assert len({frozenset(template.split("+")) for template in TEMPLATES}) == len(TEMPLATES) == 72
    assert sum(template.endswith((".L", ".sl", ".sr")) for template in TEMPLATES) == 14


def test_the_compiled_parser_learns_exactly_what_a_plain_one_does(demo):
    """The plain parser has tuples for features, dictionaries for weights and an oracle that counts afresh."""
    weights = train(demo[0], seed=3, epochs=4)
    plain = PlainParser(demo[0])
    plain.train(seed=3, epochs=4)
    assert (weights.counts[SLOTS_USED], weights.counts[STEPS]) == (len(plain.weights), plain.steps)
    assert parse(weights, demo[1]).tolist() == plain.parse(demo[1])


def test_averaged_scores_equal_the_mean_of_the_weights_over_all_steps():
    random, actions = np.random.default_rng(0), 21
    weights, current, total = no_weights(actions), np.zeros((300, actions)), np.zeros((300, actions))
    keys = random.integers(1, 2**63, 300) & ~0xFF0  # so that they collide in the table
    for _ in range(400):
        chosen = np.unique(random.geometric(0.02, 8) % 300)
        right, wrong = random.choice(actions, 2, replace=False).tolist()
        weights = with_room(weights, len(chosen))
        update(weights, keys[chosen], right, wrong)
        weights.counts[STEPS] += 1
        current[chosen, right] += 1
        current[chosen, wrong] -= 1
        total += current
    average(weights)
    scores = np.zeros(weights.width, np.float32)
    for feature in range(300):
        score(weights, keys[[feature]], np.zeros((2, 1), np.int64), scores)
        np.testing.assert_allclose(scores[:actions], total[feature] / 400, atol=1e-5)


def test_the_seed_decides_the_result(demo):
    first, again, other = (parse(train(demo[0], seed), demo[1]).tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_parses_are_trees_and_do_not_look_at_the_gold_heads(demo):
    weights, test = train(demo[0], 0), demo[1]
    heads = parse(weights, test)
    assert all(is_tree((each - 1).tolist()) for each in np.split(heads, test.starts[1:-1]))
    assert (parse(weights, test._replace(heads=test.heads * 0, labels=test.labels * 0)) == heads).all()


def test_uas_leaves_out_punctuation():
    gold = encoded(sentence("a b .", "2 0 2"))
    assert attachment_score(np.array([2, 1, 2]), gold) == 0.5


def test_one_word_and_very_long_sentences():
    corpus = encoded(tree("0"), tree(" ".join(map(str, range(1500)))))
    assert attachment_score(parse(train(corpus, 0, epochs=3), corpus), corpus) == 1


def test_a_column_of_free_text_is_not_taken_for_labels():
    with pytest.raises(CpmiError, match="at most 500 different labels"):
        Vocabulary.of([replace(tree("0"), labels=(str(number),)) for number in range(501)])


def test_english_ewt_reaches_85(shared):
    """A fifth of the epochs is enough for this floor; the shipped study has the full figure."""
    splits = load_splits(shared / "treebanks/r1.3/UD_English-EWT")
    vocabulary = Vocabulary.of(splits.train)
    test = vocabulary.encode(splits.test)
    assert attachment_score(parse(train(vocabulary.encode(splits.train), 0, epochs=3), test), test) >= 0.85
