import random
from dataclasses import replace
from itertools import permutations

import pytest

from engine.errors import CpmiError
from engine.tasks.find import matcher
from engine.tasks.find.constructions import construction_like, constructions
from engine.tasks.find.pattern import pair_names, parse_pattern
from engine.tasks.find.words import Words
from engine.treebank.load import load_treebank
from engine.treebank.reader import read_text, read_treebank
from engine.treebank.sentence import Treebank
from engine.treebank.typed import from_words
from tests.support import INPUTS

VALUES = {
    "form": ["a", "b", "c"],
    "lemma": ["x", "y", "_"],
    "upos": ["NOUN", "VERB", "PUNCT"],
    "xpos": ["NN", "VB"],
    "Number": ["Sing", "Plur", "_"],
}
LABELS = ["nsubj", "nsubj:pass", "obj"]
ANCHOR = dict.fromkeys(VALUES, "_") | {"form": "__0__", "head": None}  # at place -1, so last in a list


def pairs(treebank, text, pair=""):
    pattern = parse_pattern(text)
    words = Words(treebank)
    found = matcher.find_pairs(pattern, pattern.pair(pair_names(pair)), words, range(len(treebank)))
    return [tuple(each) for each in (found - words.sentence[found] - 1).tolist()]  # not counting anchors


def random_tree(chance):
    order = chance.sample(range(size := chance.randint(1, 6)), size)
    heads = {word: chance.choice(order[:rank]) if rank else -1 for rank, word in enumerate(order)}
    return [
        {name: chance.choice(values) for name, values in VALUES.items()}
        | {"head": heads[word], "label": chance.choice(LABELS)}
        for word in range(size)
    ]


def conllu(tree):
    rows = (
        (n, w["form"], w["lemma"], w["upos"], w["xpos"], "Case=Nom", w["head"] + 1, w["label"], "_", "_")
        for n, w in enumerate(tree, 1)
    )
    lines = ("\t".join(map(str, row)) + "\n" for row in rows)
    numbers = ("" if word["Number"] == "_" else f"|Number={word['Number']}" for word in tree)
    return "".join(line.replace("=Nom", "=Nom" + more) for line, more in zip(lines, numbers, strict=True))


def random_clause(chance, names):
    """Its text, its names, and a test of a tree and a binding that owes nothing to the parser."""
    a, b = chance.choices(names, k=2)
    kind = chance.choice(["node", "edge", "labelled", "<", "<<"])
    if kind == "node":
        feature, sign = chance.choice(list(VALUES)), chance.choice(["=", "<>"])
        values = chance.sample(VALUES[feature][:2], chance.randint(1, 2))

        def holds(tree, at):
            value = tree[at[a]][feature]
            return value != "_" and (value in values) == (sign == "=")

        return f"{a} [{feature}{sign}{'|'.join(values)}]", {a}, holds
    if kind in ("<", "<<"):
        return f"{a} {kind} {b}", {a, b}, lambda _, at: at[b] - at[a] == 1 if kind == "<" else at[a] < at[b]
    labels = chance.sample(LABELS, chance.randint(1, 2)) if kind == "labelled" else LABELS
    arrow = f"-[{'|'.join(labels)}]->" if kind == "labelled" else "->"
    return f"{a} {arrow} {b}", {a, b}, lambda t, at: t[at[b]]["head"] == at[a] and t[at[b]]["label"] in labels


def bindings(tree, clauses, bound):
    names = sorted({name for clause in clauses for name in clause[1]} - bound.keys())
    for words in permutations(set(range(-1, len(tree))) - set(bound.values()), len(names)):
        at = bound | dict(zip(names, words, strict=True))
        if all(holds([*tree, ANCHOR], at) for _, _, holds in clauses):
            yield at


def test_the_matcher_equals_brute_force(monkeypatch):
    monkeypatch.setattr(matcher, "TRIES_AT_ONCE", 40)
    chance, with_matches = random.Random(0), 0
    trees = [random_tree(chance) for _ in range(20)]
    treebank = read_text("\n".join(map(conllu, trees)), "random")
    for _ in range(300):
        required = [(f"{name} []", {name}, lambda *_: True) for name in "AB"]
        required += [random_clause(chance, "ABC") for _ in range(chance.randint(0, 3))]
        forbidden = [
            [random_clause(chance, "ABCD") for _ in range(chance.randint(1, 3))]
            for _ in range(chance.randint(0, 2))
        ]
        blocks = [
            chance.choice([";", "\n", " ;\n"]).join(c[0] for c in each) for each in (required, *forbidden)
        ]
        text = "pattern { " + " } without { ".join(blocks) + " }"
        expected, start = set(), 0
        for tree in trees:
            for at in bindings(tree, required, {}):
                is_pair = -1 not in (at["A"], at["B"])
                if is_pair and not any(next(bindings(tree, block, at), None) for block in forbidden):
                    expected.add(tuple(sorted((start + at["A"], start + at["B"]))))
            start += len(tree)
        assert pairs(treebank, text, "A,B") == sorted(expected), text
        with_matches += bool(expected)
    assert with_matches > 100


@pytest.mark.parametrize("name", ["multiword_tokens.conllu", "empty_nodes.conllu"])
def test_lemmas_stay_with_their_words_among_other_rows(name):
    treebank = read_treebank(INPUTS / name)
    lemmas = [row[2] for each in treebank.sentences for row in each.rows if row[0].isdigit()]
    words = Words(treebank)
    for lemma in set(lemmas) - {"_"}:
        having = words.having("lemma", frozenset([lemma]))[~words.is_anchor]
        assert having.tolist() == [each == lemma for each in lemmas]


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ("", 140),
        ("; R -[root]-> V", 110),
        ("; R -> V", 140),
        ("} without { R -[root]-> V", 30),
        ("} without { R -> V", 0),
    ],
)
def test_the_root_has_an_anchor_above_it_as_in_grew(more, count):
    assert len(pairs(load_treebank("demo"), f"pattern {{ V -[nsubj]-> S {more} }}")) == count


def test_comments_and_features_in_misc_are_read_and_a_root_edge_is_no_pair():
    rows = "1\t5%\t_\tX\t_\tCase=Nom\t0\troot\t_\tGloss=five|Case=Acc\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n"
    text = (
        '\ufeff% a { note\rpattern { R -[root]-> A % too\r\n A -> B; A [form="5%", Gloss=five, Case=Nom] } %'
    )
    assert pairs(read_text(rows, "t"), text) == [(0, 1)]


def test_values_may_be_quoted_layered_or_decomposed():
    rows = '1\t"\tcafe\u0301\tX\tPRP$\tNumber[psor]=Sing|PronType=Int,Rel\t0\troot\t_\t_\n2\tb\tb\tX\t_\t_\t1\tdep\t_\t_\n'  # noqa: E501
    features = r'form="\"", lemma=café, xpos=PRP$, Number__psor=Sing, PronType="Int,Rel"'
    assert pairs(read_text(rows, "t"), f"pattern {{ A [{features}]; A -> B }}") == [(0, 1)]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("", "line 1, column 1: expected “pattern”"),
        ("pattern {\n  V -[^nsubj]-> S }", "line 2, column 7: expected a label"),
        ("pattern { V -> S", "column 17: .* but it ends"),
        ("pattern { e: V -> S }", "column 12"),
        ("pattern { V -> S } with { V [] }", "column 20: expected the end or “without”"),
        ('pattern { V -> S; V [lemma=re"a.*"] }', "column 30"),
        ("pattern { V -> S S -> T }", "column 18: put ; or a new line"),
        ("pattern { V -> S; V [pos=VERB] }", "column 22: “pos” is none of"),
        ("pattern { V -> S } without { }", "column 28: there is nothing"),
        ("pattern { V [] }", "column 9: it needs two words"),
        ("pattern { V -> S; print('x') }", "column 24"),
        ("pattern { R -[root]-> V }", "the head of a root edge is no word"),
        ("pattern { V << S }", "name its pair, such as V,S"),
        ("pattern { V -> S }" + " " * 2000, "the limit is 2,000"),
        ("pattern { " + ";".join(f"V -> D{n}" for n in range(12)) + " }", "limit of 12"),
    ],
)
def test_anything_else_is_refused_with_its_place(text, place):
    with pytest.raises(CpmiError, match=place):
        parse_pattern(text).pair()


@pytest.mark.parametrize("pair", ["V", "V,V", "V,X", "V,S,V"])
def test_the_pair_is_two_of_the_patterns_own_names(pair):
    with pytest.raises(CpmiError, match="two different names"):
        parse_pattern("pattern { V -> S } without { V -> X }").pair(pair_names(pair))


def test_a_search_has_a_limit_of_work(monkeypatch):
    monkeypatch.setattr(matcher, "MAX_TRIES", 200_000)
    with pytest.raises(CpmiError, match="limit of 200,000 words"):
        pairs(load_treebank("demo"), "pattern { A -> B } without { C []; D []; E []; F []; G [] }")


def test_every_ready_construction_is_in_the_demo():
    demo = load_treebank("demo")
    assert len(constructions()) == 12
    assert all(pairs(demo, each.pattern, each.pair) for each in constructions())


def test_a_pattern_made_from_a_pair_finds_that_pair():
    parsed, bare = load_treebank("demo").sentences[0], from_words(['"', "a\\b", "c"])
    for sentence in (parsed, bare, replace(parsed, labels=("odd label",) * len(parsed))):
        for edge in [(0, 1), (0, 2), (1, len(sentence) - 1)]:
            made = construction_like(sentence, edge)
            assert edge in pairs(Treebank("one", (sentence,)), made.pattern, made.pair)
    assert "A -[obl]-> X1\n  X1 -[case]-> B" in construction_like(parsed, (3, 6)).pattern
