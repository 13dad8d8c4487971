import json
import re

import pytest

import cpmi_explorer
from engine.treebank.load import DEMO_FILE

ROWS = """\
# sent_id = 1
# text = Vengo del mar
1	Vengo	venir	VERB	_	Mood=Ind	0	root	0:root	_
1.1	yo	yo	PRON	_	_	_	_	1:nsubj	_
2-3	del	_	_	_	_	_	_	_	_
2	de	de	ADP	_	_	{}	4:case	_
3	el	el	DET	_	_	4	det	4:det	_
4	mar	mar	NOUN	_	_	{}	1:obl	SpaceAfter=No

# sent_id = 2
1	Hola	_	_	_	_	_	_	_	_

"""
BEFORE, AFTER = ROWS.format("4\tcase", "1\tobl"), ROWS.format("1\tobl", "2\tcase")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "in.conllu"
    path.write_bytes(BEFORE.encode())
    return path


def test_only_head_and_deprel_change_and_a_comment_says_so(cpmi, file):
    run = cpmi("transform", file, "--rule", "case")
    assert (run.code, run.out) == (0, AFTER.replace("mar\n", "mar\n# rewritten_by = case\n"))
    assert cpmi("transform", file, "--rule", "case", "--no-mark").out == AFTER
    assert "pass through unchanged: 1 of 2" in run.err and "Heads changed: 2, in 1 of 2" in run.err


def test_the_input_is_never_overwritten(cpmi, file):
    (link := file.with_name("link")).symlink_to(file)
    for source, output in ((file, file), (file, link), (link, file), (file.parent, file)):
        assert (
            "which the command reads" in cpmi("transform", source, "--rule", "case", "-o", output).refusal()
        )
    assert file.read_bytes() == BEFORE.encode()


def test_a_rewritten_file_is_never_called_gold(cpmi, file, tmp_path):
    unchanged = "1\tYo\t_\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\tvengo\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    file.write_text(BEFORE + unchanged)
    cpmi("transform", file, "--rule", "case", "-o", new := tmp_path / "new.conllu")
    model, out = "--model=adjacent", tmp_path / "out"
    parse = ("parse", "Yo vengo", model, "--reference", new)
    for command in (
        ("check", new),
        ("eval", new, model, "--out", out),
        ("eval", new, model, "--json"),
        ("eval", file, "--scheme", new, model, "--json"),
        ("eval", file, "--scheme", "case", model, "--json"),
        ("cite", out),
        ("find", new, "pattern { A -> B }", "--model=random", "--json"),
        *((*parse, "--format", name) for name in ("text", "json", "svg", "reference")),
    ):
        run = cpmi(*command)
        assert run.code == 0 and "rewritten" in run.out, command
        assert not re.search(r"\bgold\b", run.out + run.err, re.IGNORECASE), command
    assert json.loads((out / "record.json").read_bytes())["trees"] == "rewritten"
    assert not re.findall(r"\b[Gg]old (?:tree|arc|pair|edge)", (out / "report.html").read_text())
    assert "gold" not in cpmi_explorer.evaluate(new, "adjacent")._repr_html_()


def test_every_rule_on_a_real_file_leaves_the_other_columns(cpmi, shared):
    def other_columns(text):
        return [line.split("\t")[:6] + line.split("\t")[8:] for line in text.split("\n")]

    path = shared / "treebanks/r2.16/UD_English-EWT/en_ewt-ud-test.conllu"
    rules = [f"--rule={rule}" for rule in ("cc", "aux", "cop", "name", "mwe", "det", "mark", "case")]
    before, after = path.read_text(encoding="utf-8"), cpmi("transform", path, *rules, "--no-mark").out
    assert before != after and other_columns(before) == other_columns(after)


def test_the_version_can_be_chosen(cpmi):
    detected, chosen = (cpmi("transform", DEMO_FILE, "--rule=cc", *more) for more in ([], ["--ud-version=1"]))
    assert "UD v2" in detected.err and "UD v1" in chosen.err and detected.out != chosen.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--rule", "kase"], "case, mark, det"), ([], "--rule"), (["--rule=cc", "--ud-version=3"], "1 or 2")],
)
def test_bad_options_are_refused(cpmi, file, arguments, cause):
    assert cause in cpmi("transform", file, *arguments).refusal()


def test_a_bad_input_leaves_the_output_as_it_was(cpmi, file, tmp_path):
    output = tmp_path / "out.conllu"
    output.write_text("earlier work")
    file.write_text(BEFORE + "1\tbroken\t_\t_\t_\t_\t9\troot\t_\t_\n")
    assert "line 13" in cpmi("transform", file, "--rule", "case", "-o", output).refusal()
    assert output.read_text() == "earlier work"


def test_an_output_that_cannot_be_written_leaves_nothing_behind(cpmi, tmp_path):
    (tmp_path / "folder").mkdir()
    assert "Cannot write" in cpmi("transform", "demo", "--rule", "case", "-o", tmp_path / "folder").refusal()
    assert [path.name for path in tmp_path.rglob("*")] == ["folder"]
