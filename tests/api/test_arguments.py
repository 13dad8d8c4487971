import inspect

import numpy as np
import pandas as pd
import pytest

import cpmi_explorer as cpmi

TEXT = "The little girl found a shell on the beach."
PATTERN = "pattern { V -[nsubj]-> S }"


def calls(folder):
    """Every public callable, with arguments that work."""
    result, evaluation = cpmi.score(TEXT), cpmi.evaluate("demo", limit=2)
    finding, path = cpmi.find("demo", PATTERN, limit=9), {"path": folder / "x.svg"}
    return [
        (cpmi.score, {"text": TEXT}),
        (cpmi.evaluate, {"treebank": "demo"}),
        (cpmi.find, {"treebank": "demo", "pattern": PATTERN}),
        (cpmi.stimuli, {"source": [TEXT]}),
        (cpmi.draw, {}),
        (cpmi.decode, {"matrix": np.eye(2)}),
        (evaluation.table, {}),
        (evaluation.figure, {}),
        (evaluation.sentence, {"sent_id": "demo-001"}),
        *(
            (each.save, path)
            for each in (result, cpmi.draw(result), evaluation, evaluation.figure(), finding)
        ),
    ]


def test_a_wrong_type_anywhere_names_the_argument(tmp_path):
    for function, fine in calls(tmp_path):
        for name in set(inspect.signature(function).parameters) - {"others"}:
            for wrong in (object(), -2.5, [None], b"x", np.ones((2, 3)), {1: 2}):
                with pytest.raises(cpmi.CpmiError, match=name):
                    function(**fine | {name: wrong})
                    pytest.fail(f"{function.__name__} took {name}={wrong!r}")
    assert not list(tmp_path.glob("x.*"))


@pytest.mark.parametrize(
    "wrong",
    [
        *({name: "nonsense"} for name in ("decoder", "symmetrize", "device", "precision", "encoding")),
        *({name: "nonsense"} for name in ("language", "scheme", "versus", "treebank", "absolute", "seed")),
        {"limit": 0},
        {"limit": True},
        {"context": -1},
        {"treebank": []},
        {"treebank": ["demo", "demo"]},
        {"treebank": [["a", ""]]},
        {"models": {"adjacent": len}},
        {"models": [lambda words: 1, lambda words: 2]},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_wrong_value_names_the_argument(wrong):
    with pytest.raises(cpmi.CpmiError, match=next(iter(wrong))):
        cpmi.evaluate(**{"treebank": "demo"} | wrong)


def test_numpy_scalars_are_numbers():
    plain = cpmi.evaluate("demo", seed=-3, sample=5, absolute=True, max_words=12)
    numpy = cpmi.evaluate(
        "demo", seed=np.int64(-3), sample=np.uint8(5), absolute=np.True_, max_words=np.float32(12)
    )
    pd.testing.assert_frame_equal(plain.table(), numpy.table())
    assert plain.methods() == numpy.methods()


def test_save_replaces_no_input_and_an_empty_analysis_says_why(tmp_path):
    (file := tmp_path / "trees.csv").write_text("1,a,_,_,_,_,2,dep,_,_\n2,b,_,_,_,_,0,root,_,_\n")
    evaluation = cpmi.evaluate(file, "random")
    with pytest.raises(cpmi.CpmiError, match="overwrite"):
        evaluation.save(file)
    with pytest.raises(cpmi.CpmiError, match="path must end in"):
        evaluation.save(tmp_path / "x.jpg")
    with pytest.raises(cpmi.CpmiError, match="two models"):
        evaluation.figure("paired_differences")
