"""A sentence's notes, signature and methods paragraph."""

import io
import json
from html import escape

import pandas as pd

import cpmi_explorer
from engine.tasks.sentence.input import demo
from engine.treebank.reader import read_text

TEXT = demo().sentences[0].text


def test_notes_and_signature_reach_each_file_and_leave_it_readable(cpmi):
    def run(form):
        return cpmi("parse", TEXT, "--model", "distilgpt2", "--symmetrize", "max", "--format", form)

    record = json.loads(run("json").out)
    signature, [note] = record["signature"], record["notes"]
    assert "task:parse" in signature and "symmetrize:max" in signature and "one triangle" in note
    terminal = run("text")
    assert signature in terminal.out and note in terminal.err
    matrix = pd.read_csv(io.StringIO(run("csv").out), index_col=0)
    assert list(matrix.index) == list(matrix) == record["words"]
    assert signature in matrix.index.name and note in matrix.index.name
    tikz = run("tikz").out
    assert tikz.startswith("% !TeX") and tikz.endswith(f"% Note: {note}\n% Signature: {signature}\n")
    paragraph, page = run("methods").out.strip(), run("html").out
    assert all(escape(each) in page for each in (signature, note, paragraph))
    scored = cpmi_explorer.score(TEXT, "distilgpt2", symmetrize="max")
    assert (scored.signature, scored.notes, scored.methods()) == (signature, [note], paragraph)


def test_a_users_text_stays_text_in_the_signature(cpmi):
    command = (
        "parse",
        "a </footer><b> c",
        "--before",
        "x\n\\bye",
        "--model",
        "adjacent",
        "--reference",
        "none",
    )
    assert "<b>" not in cpmi(*command, "--format", "html").out.partition("<script")[0]
    ending = cpmi(*command, "--format", "tikz").out.partition("\\end{document}\n")[2]
    assert "bye" in ending and all(line.startswith("% ") for line in ending.splitlines())


def test_the_methods_paragraph_says_what_was_done(tiny_model):
    said = cpmi_explorer.score(TEXT, tiny_model(), before="We ran.", decoder="prim", scheme="case").methods()
    for fact in (TEXT, "“We ran.” before it", "Prim's algorithm", "rules: case, after", "was model-labelled"):
        assert fact in said
    bare = cpmi_explorer.score(TEXT, "adjacent", reference="none").methods()
    assert "decoded" not in bare and "reference tree" not in bare


def test_the_command_has_the_pages_options(cpmi):
    command = ("parse", TEXT, "--model", "distilgpt2", "--format")
    [tree] = read_text(cpmi(*command, "reference", "--scheme", "case").out, "out").sentences
    assert tree.scheme == ("case",)
    assert "with surprisal" in cpmi(*command, "tikz", "--surprisal").out
    assert "symmetrised" in json.loads(cpmi(*command, "json", "--symmetrised").out)
    assert "scheme must be" in cpmi(*command, "json", "--scheme", "nonsense").refusal()
    second = ("parse", demo().sentences[1].text, "--model", "adjacent", "--context", "30")
    assert "context option is ignored" in cpmi(*second).err
