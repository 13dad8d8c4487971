import base64
import csv
import gzip
import io
import json
import re
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from udtools import Validator

from engine.corpus.raw_text import parse_requests, parsed_treebank
from engine.models.passage import span_of
from engine.models.protocol import ScoreTable
from engine.models.resolve import resolve_model
from engine.schemes.rules import RULES
from engine.schemes.transform import transform_sentence
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.tasks.sentence import edit
from engine.tasks.sentence.files import FORMATS, Export
from engine.treebank.reader import read_text, read_treebank
from engine.treebank.sentence import ROOT
from engine.treebank.writer import to_conllu
from engine.trees.decoding import Decoding
from tests.support import INPUTS, sentence

PASTED = """# newdoc id = d1
# sent_id = fr-7
# text = Elle parle  du thé.
# text_en = She talks about tea.
1	Elle	il	PRON	_	Gender=Fem|Number=Sing	2	nsubj	2:nsubj	_
2	parle	parler	VERB	_	Mood=Ind	0	root	0:root	Gloss=talks
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	5:case	_
4	le	le	DET	_	Definite=Def	5	det	5:det	_
5	thé	thé	NOUN	_	Gender=Masc	2	obl:arg	2:obl:arg	SpaceAfter=No
6	.	.	PUNCT	_	_	2	punct	2:punct	_

"""
TEA = sentence("We poured the tea", "2 0 4 2", "nsubj root det obj")
VALUES = [[-1, -4, -1, -2], [-3, -2, -2.5, -3], [-9, -5, -5, -7], [-2, -6, -3, -1]]
AWKWARD = (
    "conllx_ptb.conll conllu_plus.conllu empty_nodes.conllu forms_with_spaces.conllu several_roots.conll"
)
AWKWARD += " multiword_tokens.conllu spreadsheet_saved.txt markup_words.conllu right_to_left.conllu"


@cache
def validator():
    return Validator(lang="ud", level=2, output=None)


def faults(conllu):
    state = validator().validate_file_handle(io.StringIO(conllu, newline=""))
    return [str(each) for each in state.error_tracker if each.is_error()]


def scores(tree, model="adjacent"):
    return Scores(
        Request(resolve_model(model), tree), ScoreTable(np.float32(VALUES)) if len(tree) == 4 else None
    )


def written(name, tree, model="adjacent", **more):
    return FORMATS[name].of(Export(tree, [scores(tree, model)], **more))


def linked(tree):
    return edit.from_link(edit.to_link(tree))


def test_the_validator_finds_faults():
    assert not faults(PASTED) and faults(PASTED.replace("PRON", "_"))


def test_a_pasted_sentence_comes_back_whole_through_its_link():
    tree = linked(edit.pasted(PASTED))
    assert written("reference", tree).replace("# annotation = edited by you\n", "") == PASTED
    [ours] = read_text(written("conllu", tree), "export").sentences
    assert [row[:6] for row in ours.rows] == [row[:6] for row in tree.rows]
    assert (ours.sent_id, ours.text) == ("fr-7", "Elle parle  du thé.")


def test_a_new_split_keeps_the_other_words_columns():
    tree = linked(edit.with_words(edit.pasted(PASTED), ["Elle", "par", "le", "de", "le", "thé", "."]))
    conllu = written("reference", linked(edit.with_head(tree, 2, 1)))
    assert "# text = Elle parle  du thé.\n" in conllu and "\n4-5\tdu\t" in conllu and not faults(conllu)
    assert "\n6\tthé\tthé\tNOUN\t_\tGender=Masc\t2\tobl:arg\t" in conllu


@pytest.mark.parametrize("name", AWKWARD.split())
def test_edited_trees_and_models_trees_are_valid_whatever_file_they_came_from(name):
    for tree in read_treebank(INPUTS / name).sentences:
        edited = linked(edit.with_head(tree, tree.scored[-1], ROOT))
        assert faults(written("reference", edited)) == faults(written("conllu", tree)) == []


def test_what_the_standard_lacks_moves_to_misc():
    tree = edit.with_columns(TEA, TEA.heads, ("Subject", "root", "det", "dobj"), ("pron", "V", "_", "NOUN"))
    conllu = written("reference", tree)
    assert [(row[3], row[7], row[9]) for row in read_text(conllu, "export").sentences[0].rows] == [
        ("PRON", "dep", "OrigDeprel=Subject"),
        ("X", "root", "OrigUpos=V"),
        ("X", "det", "_"),
        ("NOUN", "dep", "OrigDeprel=dobj"),
    ]
    assert not faults(conllu)


@pytest.mark.parametrize("kind", ["conllu", "reference"])
@pytest.mark.parametrize(
    "text", ["We didn't see the old fox, Zoë.", "?!", "The little girl found a shell on the beach."]
)
def test_parse_writes_valid_files(cpmi, text, kind):
    run = cpmi("parse", text, "--model", "adjacent", "--format", kind)
    assert run.code == 0 and faults(run.out) == []


def test_a_reference_that_does_not_exist_gives_the_words_and_a_warning(cpmi):
    run = cpmi("parse", "A fox ran.", "--model", "adjacent", "--format", "reference", "--reference", "none")
    assert run.code == 0 and "\n2\tfox\t_\t_\t_\t_\t_\t_\t_\t_\n" in run.out and "no heads" in run.err


def test_parsed_raw_text_is_valid():
    service, requests = ScoreService(), parse_requests("It's 10\xa0000 km (or so).  Cafe\u0301s close early!")
    for request in requests:
        service.score(request)
    assert faults(to_conllu(parsed_treebank(service, requests, "mine").sentences)) == []


def test_a_transformed_file_is_valid_and_with_its_mark_is_not_gold(cpmi, tmp_path):
    (source := tmp_path / "in.conllu").write_text(PASTED)
    rules = [word for rule in RULES for word in ("--rule", rule)]
    assert faults(cpmi("transform", "demo", *rules).out) == []
    plain = cpmi("transform", source, *rules, "--no-mark").out
    cpmi("transform", source, *rules, "-o", marked := tmp_path / "out.conllu")
    assert marked.read_text() == plain.replace("\n1\t", "\n# rewritten_by = case det\n1\t")
    assert faults(marked.read_text()) == [] and "gold" not in cpmi("check", marked).out
    for arguments in ([marked], [source, "--scheme", "case"]):
        assert "reference arcs (rewritten)" in cpmi("eval", *arguments, "--model", "adjacent").out
        assert json.loads(cpmi("eval", *arguments, "--model", "adjacent", "--json").out)["rewritten"]


def test_a_rewritten_tree_is_not_called_gold():
    tree = transform_sentence(TEA, ["case", "det"])
    for name in ("svg", "tikz", "text"):
        assert "rewritten by det" in written(name, tree) and "gold" not in written(name, tree).lower()
    assert read_text(written("reference", tree), "export").noun == "reference"
    assert json.loads(written("json", tree))["reference"]["rewritten_by"] == ["det"]
    assert "rewritten" not in written("conllu", tree)
    assert "Gold tree" in written("svg", transform_sentence(TEA, ["case"]))


def table(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_matrix_has_only_what_was_measured():
    header, *rows = table(written("csv", TEA, "gpt2"))
    assert header == [f"{resolve_model('gpt2').title}: target \\ hidden", *TEA.words]
    assert rows[:3] == [["We", "", "", "", ""], ["poured", "1", "", "", ""], ["the", "4", "0", "", ""]]
    assert table(written("csv", TEA, "mbert"))[1] == ["We", "", "3", "0", "1"]
    assert [json.loads(written("json", TEA, model))["mirrored"] for model in ("gpt2", "mbert")] == [
        True,
        False,
    ]


def test_the_symmetrised_matrix_is_exported():
    header, first, *_ = table(written("csv", TEA, "mbert", symmetrised=True))
    assert "symmetrised" in header[0] and first[1:] == ["", "4", "4", "2"]
    assert json.loads(written("json", TEA, "mbert", symmetrised=True))["symmetrised"][0][1:] == [4, 4, 2]


@pytest.mark.parametrize("name", ["svg", "tikz", "html", "heatmap-svg", "csv", "conllu", "json", "text"])
def test_a_file_names_the_context_and_the_decoding(name):
    plain = scores(TEA, "mbert")
    read = replace(plain, request=replace(plain.request, left=span_of(sentence("It was cold ."))))
    named, bare = (
        str(FORMATS[name].of(Export(TEA, [each], decoding)))
        for each, decoding in ((read, Decoding("prim", "max")), (plain, Decoding()))
    )
    if name == "html":
        named, bare = (
            gzip.decompress(base64.b64decode(re.search(r"H4sI[\w+/=]+", page)[0])).decode()
            for page in (named, bare)
        )
    context = "It was cold." if name in ("conllu", "json", "text") else "4 words of"
    assert context in named and re.search(r"(?i)\bprim\b", named)
    assert context not in bare and not re.search(r"(?i)\bprim\b", bare)


def test_stacked_models_and_a_minimal_pair_are_exported():
    other = replace(TEA, words=("We", "drank", "the", "tea"))
    export = Export(TEA, [scores(TEA, "mbert"), scores(TEA, "gpt2")], pair=(other, scores(other, "mbert")))
    files = {name: form.of(export) for name, form in FORMATS.items()}
    tiers = [
        each.get("data-tier") for each in ElementTree.fromstring(files["svg"]).iterfind(".//*[@data-tier]")
    ]
    assert tiers == ["above", "below-0", "below-1", "above", "below-0"]
    assert files["tikz"].count(r"\begin{dependency}") == files["csv"].count("hidden") == 3
    record = json.loads(files["json"])
    assert (record["compared"][0]["model"], record["pair"]["words"][1]) == ("gpt2", "drank")
    for name, count in (("conllu", 3), ("reference", 2)):
        assert len(read_text(files[name], name)) == count and faults(files[name]) == []
