import csv
import io
import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

import numpy as np
import pytest
import typst
from PIL import Image

from engine.models.resolve import resolve_model
from engine.report.diagram import Arc, Diagram, Kind, Tier, levels
from engine.report.heatmap import heatmap_svg
from engine.report.layout import WORD_SIZE, text_width
from engine.report.palette import model_colour
from engine.report.svg import to_png, to_svg
from engine.report.text import csv_cell, latex_text, plotly_text
from engine.report.tikz import to_tikz
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.tasks.sentence.files import FORMATS
from engine.treebank.reader import read_text, read_treebank
from engine.trees.decoding import Decoding
from tests.report.printed import Printed, compiled
from tests.support import INPUTS, sentence

SVG = "{http://www.w3.org/2000/svg}"


def sentences(*files):
    return [each for file in files for each in read_treebank(INPUTS / f"{file}.conllu").sentences]


AWKWARD = sentences("markup_words", "formula_words", "special_token_words", "form_double_quote")


def written(name, tree):
    return FORMATS[name].write(tree, Scores(Request(resolve_model("random"), tree)), Decoding())


def drawn_words(tree):
    root = ET.fromstring(written("screen-svg", tree))
    return root, [group.find(f"{SVG}text") for group in root.iter(f"{SVG}g") if "data-word" in group.attrib]


@pytest.mark.parametrize("tree", AWKWARD, ids=lambda tree: tree.words[2])
def test_words_and_labels_stay_text(tree):
    tree = replace(tree, labels=(tree.words[2],) * len(tree))
    root, words = drawn_words(tree)
    assert tuple(word.text for word in words) == tree.words
    assert {element.tag.removeprefix(SVG) for element in root.iter()} <= {
        "svg",
        "g",
        "rect",
        "text",
        "path",
        "title",
        "circle",
    }
    rows = list(csv.reader(io.StringIO(written("csv", tree).removeprefix("\ufeff"))))
    assert tuple(cell.removeprefix("'") for cell in rows[0][1:]) == tree.words
    assert [row[0] for row in rows[1:]] == rows[0][1:]
    [line] = [line for line in written("tikz", tree).splitlines() if line.endswith(r"\\")]
    assert not re.search(r"(?<!\\)[&%$#_^~<>]", line) and line.count(r" \&[") == len(tree) - 1
    assert read_text(written("conllu", tree), "export").sentences[0].words == tree.words


def test_what_a_spreadsheet_would_change_is_quoted_and_ordinary_words_are_not():
    changed = [tree.words[2] for tree in sentences("formula_words")] + [
        "'s",
        "Mar-4",
        "4-Mar",
        "50%",
        "\t=1",
        "#N/A",
    ]
    assert [csv_cell(word) for word in changed] == [f"'{word}" for word in changed]
    assert all(csv_cell(word) == word for word in ("May", "mar", "kettle", "n't", ".", "3rd", "nano", "$"))


def test_escapes_by_hand():
    assert latex_text(r"a&b\c--d") == r"a\char38{}b\textbackslash{}c-{}-d"
    assert plotly_text('<b>"$x$"') == '&lt;b&gt;"&#36;x&#36;"'


def test_control_characters_cannot_break_the_svg_and_invisible_words_show():
    _, words = drawn_words(replace(sentence("a b c", "2 0 2"), words=("a\x01", "\u200b", "c")))
    assert [word.text for word in words] == ["a\ufffd", "‹U+200B›", "c"]


@pytest.mark.parametrize(
    "tree", [*sentences("long_words"), sentence("第二 季 目前 還 在 進行", "2 6 6 6 6 0")]
)
def test_no_word_is_clipped_or_overlaps(tree):
    root, words = drawn_words(tree)
    edges = [
        float(word.get("x")) + side * text_width(word.text, WORD_SIZE) / 2
        for word in words
        for side in (-1, 1)
    ]
    assert all(left < right for left, right in pairwise([0, *edges, float(root.get("width"))]))


@pytest.mark.parametrize("tree", sentences("right_to_left"))
def test_right_to_left_scripts_run_from_the_right(tree):
    assert all(
        float(first.get("x")) > float(second.get("x")) for first, second in pairwise(drawn_words(tree)[1])
    )


def test_the_heatmap_keeps_a_repeated_word_apart_and_diverges_about_zero():
    matrix = np.array([[0, 2, np.nan], [-2, 0, 0], [0, 0, 0]])
    root = ET.fromstring(heatmap_svg(sentence("<b> x <b>", "2 0 2"), matrix, "CPMI", frozenset({(0, 2)})))
    assert [text.text for text in root.iterfind(f".//{SVG}text[@class='row']")] == ["<b>", "x", "<b>"]
    fills = {path.get("fill"): re.findall(r"M(\d \d)h1", path.get("d")) for path in root.iter(f"{SVG}path")}
    assert (fills["#2f9150"], fills["#9970ab"], fills["#f7f7f7"]) == (["1 0"], ["0 1"], ["2 1", "0 2", "1 2"])
    assert [(dot.get("cx"), dot.get("cy")) for dot in root.iterfind(f".//*[@class='grid']/{SVG}circle")] == [
        ("0.5", "2.5")
    ]


def test_short_arcs_lie_lowest():
    assert levels((Arc(0, 3), Arc(1, 2), Arc(3, 1), Arc(3, 4), Arc(0, 1))) == [3, 1, 2, 1, 1]


def test_misses_differ_from_matches_by_more_than_colour():
    groups = ET.fromstring(written("screen-svg", sentence("a b c d e f g h", "2 3 4 5 6 7 8 0"))).iter(
        f"{SVG}g"
    )
    dashed = {
        (g.get("class"), "stroke-dasharray" in g[2].attrib)
        for g in groups
        if g.get("class") in ("arc match", "arc miss")
    }
    assert dashed == {("arc match", False), ("arc miss", True)}


def test_a_negative_score_is_boxed_so_that_its_sign_is_no_dash():
    arcs = (Arc(0, 1, "−0.4", Kind.MISS), Arc(1, 2, "0.4", Kind.MISS))
    diagram = Diagram(("a", "b", "c"), (False,) * 3, below=(Tier("model", arcs),))
    groups = ET.fromstring(to_svg(diagram)).iterfind(f".//{SVG}g[@class='arc miss']")
    boxed = {group.find(f"{SVG}text").text: "stroke" in group.find(f"{SVG}rect").attrib for group in groups}
    assert boxed == {"−0.4": True, "0.4": False}
    assert to_tikz(diagram).count("draw=cpmimiss") == 1


@pytest.mark.parametrize("size", [3, 26, 80])
def test_no_label_is_under_11_pixels_at_a_figures_smallest_zoom(size):
    tree = sentence("word " * size, "0" + " 1" * (size - 1))
    for root in map(
        ET.fromstring, (written("screen-svg", tree), heatmap_svg(tree, np.ones((size, size)), "CPMI"))
    ):
        sizes = [float(each.get("font-size")) for each in root.iter() if "font-size" in each.attrib]
        assert 11 <= min(sizes) * float(root.get("data-smallest-zoom")) < 11.2


def test_tikz_names_the_trees_and_has_their_key():
    shown = "\n".join(re.findall(r"\\strut (.*)\};", written("tikz", sentence("a b c", "2 0 2"))))
    assert re.fullmatch(r"Gold tree\nfound\nnot found\nRandom.*: \d of 2\nin the gold tree\nnot in it", shown)
    assert r"\usepackage[T1]{fontenc}" in written("tikz", sentence("„ a"))


def test_the_png_is_the_svg_enlarged():
    tree = sentence("We poured tea", "2 0 2")
    image = Image.open(io.BytesIO(written("screen-png", tree)))
    assert image.width == pytest.approx(3 * float(drawn_words(tree)[0].get("width")), abs=2)
    assert len(image.getcolors(10**6)) > 10


def test_a_png_has_words_on_a_machine_without_fonts(monkeypatch):
    monkeypatch.setattr("engine.report.fonts._fonts", lambda: typst.Fonts(include_system_fonts=False))
    one, other = (to_png(Diagram((word,), (False,))) for word in ("bad", "dab"))
    assert Image.open(io.BytesIO(one)).size == Image.open(io.BytesIO(other)).size and one != other


def test_no_two_layers_of_a_model_share_a_colour():
    assert len({model_colour(f"bert-large:attention@{layer}") for layer in range(25)}) == 25


def test_the_models_conllu_is_its_tree():
    tree = sentence("Well , she sat on mats .", "4 4 4 0 6 4 4")
    [again] = read_text(written("conllu", tree), "export").sentences
    assert again.edges == Scores(Request(resolve_model("random"), tree)).edges() and again.heads[3] == -1


def test_tikz_compiles(tmp_path):
    words = " ".join(tree.words[2] for tree in AWKWARD if tree.words[2].isascii()) + " & ~ { „ « ę Þ −"
    tree = sentence(words, "0" + " 1" * words.count(" "), words)
    assert "root" in Printed(compiled(written("tikz", tree), tmp_path)).text


@pytest.mark.parametrize(
    "words", ["我 在 北京 看 书", "私 は 本 を 読む", "قرأ الولد كتابا في البيت", "Я в доме ὁ ệ"]
)
def test_tikz_has_the_words_of_any_script_and_its_labels_stand_apart(words, tmp_path):
    labels = ["compound:prt", "nsubj:pass", "obl:unmarked", "acl:relcl"]
    tree = sentence(words, "2 3 4 5 0", " ".join([*labels, "root"]))
    figure = Printed(compiled(written("tikz", tree), tmp_path))
    assert set(words.replace(" ", "")) <= set(normalize("NFKC", figure.text))  # Arabic has joined forms
    spans = sorted(map(figure.span, labels))
    assert all(left[1] + 8 < right[0] for left, right in pairwise(spans))
