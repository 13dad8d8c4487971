import pytest

from engine.training.gap_heights import gap_heights


def gaps(heads):
    return gap_heights([int(head) - 1 for head in heads.split()])


@pytest.mark.parametrize(
    ("heads", "heights"), [("2 0 5 5 2", [4, 3, 2, 1]), ("2 3 0 3", [1, 2, 1]), ("0", []), ("0 1 0", [1, 2])]
)
def test_heights(heads, heights):
    assert gaps(heads) == heights


def test_a_crossing_arc_is_lifted():
    assert gaps("2 3 0 2 3") == gaps("2 3 0 3 3") == [1, 3, 2, 1]


def test_a_deep_tree_needs_no_recursion():
    assert gap_heights(list(range(-1, 1999))) == list(range(1999, 0, -1))
