"""What a release is asked, through its public interface alone.

Each question runs in a copy of the release's `files/`, with CPMI_CACHE naming the empty folder `cache`.
"""

import inspect
import json
import os
import shlex
import shutil
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import cpmi_explorer
from tests.release.readings import arcs, columns, flags, heads, keys_in_pack, numbers, printed, run

SENTENCE = "The little girl found a shell on the beach."  # a demo sentence, so its scores ship
TYPED = "We didn't see the old fox, Zoë."
COMMANDS = (
    *("app", "parse", "eval", "check", "transform", "schemes", "models", "treebanks", "treebanks get"),
    *(f"train {kind}" for kind in ("word2vec", "lstm", "probe", "reference")),
    *(f"cache {action}" for action in ("info", "export", "import", "clear")),
)
ANALYSES = (
    *("accuracy", "sentences", "recall_by_length", "recall_by_label", "recall_by_label_far"),
    *("length_histogram", "perplexity_fit", "decoding_grid", "wrong_tag_pairs", "score_by_distance"),
    *("jaccard", "paired_differences", "disagreements", "checkpoints"),
)
# One of each family and of each score.
OWN_MODELS = (
    *("bert", "bart", "xlnet", "gpt2"),
    *(f"{kind}.safetensors" for kind in ("lstm", "onlstm", "onlstm-syd", "word2vec", "reference")),
    *("bert:prob", "bert:dist", "bert:attention-2", "gpt2:attention-1"),
    *("bert:pos=probe.safetensors", "bert:pos-ib=bottleneck.safetensors"),
)
SHIPPED_MODELS = (
    *("distilbert", "bert-base", "bert-large", "mbert", "bert-base-uncased", "roberta", "xlm-r"),
    *("modernbert", "bart-base", "distilgpt2", "gpt2", "pythia-70m"),
    *("word2vec", "lstm", "onlstm", "onlstm-syd", "reference"),
    *("distilbert:prob", "distilbert:dist", "distilbert:attention-5", "distilbert:pos", "distilbert:pos-ib"),
    *("bert-base:pos", "bert-base:pos-ib", "google-bert/bert-base-cased"),
)
STUDY = "schemes own.conllu --rule case --rule det --runs 2 --seed 1"


def answer(line):
    return json.loads(printed(*shlex.split(line)))


def each_model(models):
    return " ".join(f"--model {model}" for model in models)


def counts(line):
    rows = answer(f"eval {line} --json")
    kept = ("model", "sentences", "gold_edges", "correct", "uuas_low", "margin")
    return [{key: row[key] for key in kept} for row in (*rows["results"], *rows["baselines"])]


def parse_formats():
    def parsed(kind):
        return printed("parse", SENTENCE, "--format", kind)

    printed("parse", SENTENCE, "--format", "png", "-o", "figure.png")
    return {
        "text": dict.fromkeys(map(str, numbers(parsed("text"))), True),
        "json": json.loads(parsed("json")),
        "csv": columns(parsed("csv")),
        "conllu": heads(parsed("conllu")),
        "reference": heads(parsed("reference")),
        "svg": arcs(parsed("svg")),
        "tikz": parsed("tikz").count("\\depedge"),
        "png": Path("figure.png").read_bytes().startswith(b"\x89PNG"),
    }


def parse_options():
    options = ("--decoder prim", "--symmetrize max", "--symmetrize upper", "--symmetrize lower", "--abs")
    options += ("--model random --seed 7", "--model lengthmatched", "--model adjacent", "--model distilgpt2")
    return {each: answer(f"parse '{SENTENCE}' {each} --format json")["edges"] for each in options}


def eval_options():
    options = ("--decoder prim --symmetrize max --abs --limit 20", "--ids demo-003,demo-012")
    options += (
        "--min-words 7 --max-words 8",
        "--sample 15 --seed 3",
        "--scheme case --scheme det --limit 20",
    )
    return {each: counts(f"demo {each}") for each in options} | {
        "second gold": counts("own.conllu --scheme second.conllu"),
        "imported matrices": counts("own.conllu --model matrices.npz"),
    }


def eval_out():
    summary = answer("eval own.conllu --limit 4 --model distilbert --model distilgpt2 --json --out out")
    readers = {
        ".csv": lambda path: columns(path.read_text("utf-8")),
        ".npz": lambda path: dict(np.load(path)),
    }
    files = {
        path.name: readers[path.suffix](path) if path.suffix in readers else bool(path.stat().st_size)
        for path in sorted(Path("out").iterdir())
        if path.is_file()
    }
    record = json.loads(Path("out/record.json").read_bytes())
    record["versions"] = dict.fromkeys(record["versions"], True) | {"method": record["versions"]["method"]}
    return {"json": summary, "files": files, "record": record}


def treebank_commands():
    Path("latin.conllu").write_text("1\tcafé\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n", "latin-1")
    rules = (
        "case",
        "mark",
        "det",
        "mwe",
        "name",
        "cop",
        "cc",
        "aux --passive",
        "det --rule case --ud-version 2",
    )
    before = [head for each in answer("check demo --json")["sentences"] for head in each["heads"]]
    changes = {}
    for rule in rules:
        printed("transform", "demo", "--rule", *rule.split(), "-o", "changed.conllu")
        after = heads(Path("changed.conllu").read_text("utf-8"))
        changes[rule] = [f"{at} {new}" for at, new in enumerate(after) if int(new.split()[-2]) != before[at]][
            :40
        ]
    listed = printed("treebanks").splitlines()[1:]
    return {
        "check": answer("check second.conllu --json"),
        "check a legacy file": answer("check latin.conllu --encoding latin-1 --json"),
        "transform": changes,
        "treebanks": dict.fromkeys((line.split()[0] for line in listed if line.strip()), True),
    }


def refusals():
    lines = ("eval absent.conllu", "eval demo --min-words 100", "parse x --decoder other", "transform demo")
    lines += ("cache import own.conllu", f"parse '{SENTENCE}' --model word2vec --abs")
    runs = {line: run(*shlex.split(line)) for line in lines}
    return {line: [code, out, err.count("\n")] for line, (code, out, err) in runs.items()}


def own_scores(cached=False):
    """Every family and score, and each setting that is part of a cache key."""
    evaluate = partial(cpmi_explorer.evaluate, "own.conllu", limit=2, cached=cached)
    runs = {
        "all": (OWN_MODELS, evaluate(OWN_MODELS)),
        "context": (("bert", "gpt2"), evaluate(("bert", "gpt2"), context=15)),
    }
    typed = ("bert", "bert --before 'A cat sat.' --after 'It ran.'", "bert --language de", "bert --words")
    typed += ("bert --punctuation", "lstm.safetensors", "word2vec.safetensors")
    return {
        "matrices": {
            f"{name} {model}": evaluation.sentence("demo-002", model).cpmi
            for name, (models, evaluation) in runs.items()
            for model in models
        },
        "sentences": runs["all"][1].table("sentences")["sent_id"].tolist(),
        "typed": {
            each: {key: value for key, value in parsed.items() if key != "edges"}  # random weights nearly tie
            for each in typed
            for parsed in [answer(f'parse "{TYPED}" --format json --model {each}')]
        },
    }


def computed():
    scores = own_scores()
    printed("parse", TYPED, "--model", "bert", "--precision", "bfloat16")
    printed("cache", "export", "computed.cpmipack")
    return {"scores": scores, "keys": keys_in_pack("computed.cpmipack")}


def stored_cache():
    Path("cache").mkdir()
    shutil.copy("scores.sqlite", "cache")
    printed("cache", "export", "again.cpmipack")
    return {"keys": keys_in_pack("again.cpmipack"), "scores": own_scores(cached=True)}


def stored_pack():
    printed("cache", "import", "scores.cpmipack")
    found = counts(f"own.conllu --cached {each_model(OWN_MODELS)}")
    printed("cache", "export", "one.cpmipack", "--model", "bart")
    printed("cache", "info")
    printed("cache", "clear")
    return {
        "found": found,
        "one model": list(keys_in_pack("one.cpmipack")),
        "exit code once cleared": run("cache", "export", "none.cpmipack")[0],
    }


def shipped_packs():
    """`--cached` runs no model, so a changed key or identity would leave nothing to count."""
    return counts(f"demo --cached --limit 10 {each_model(SHIPPED_MODELS)}")


def stored_study():
    """A task that was trained again would add a file or replace one."""

    def files():
        return {path: path.stat().st_mtime_ns for path in Path("cache/schemes").iterdir()}

    shutil.copytree("schemes", "cache/schemes")
    before = files()
    return {"study": answer(f"{STUDY} --json"), "trained again": files() != before}


def environment():
    Path("mine").mkdir()
    shutil.copy("own.conllu", "mine/by-name.conllu")
    with patch.dict(os.environ, CPMI_TREEBANKS="mine", CPMI_CACHE=str(Path("elsewhere").resolve())):
        found = counts("by-name --model word2vec.safetensors")[0]["sentences"]
    with patch.dict(os.environ, CPMI_MODEL_MEMORY_GB="much"):
        code, _, err = run("parse", TYPED, "--model", "bert")
    return {
        "CPMI_TREEBANKS": found,
        "CPMI_CACHE": Path("elsewhere/scores.sqlite").is_file(),
        "CPMI_MODEL_MEMORY_GB": [code, "CPMI_MODEL_MEMORY_GB" in err],
    }


def signature(function):
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        found[each.name] = {} if each.kind is each.KEYWORD_ONLY else {"place": place, "kind": each.kind.name}
        if each.default is not each.empty:
            found[each.name]["default"] = each.default
    return found


def python_interface():
    def attributes(scored):
        names = ("words", "cpmi", "edges", "pseudo_log_likelihood")
        return {name: [type(value).__name__, value] for name in names for value in [getattr(scored, name)]}

    cpmi, scored = cpmi_explorer, cpmi_explorer.score(SENTENCE)
    evaluation = cpmi.evaluate("demo", ["distilbert", "bert-base"], limit=2, scheme="case", absolute=True)
    drawing = cpmi.draw(scored, cpmi.score(SENTENCE, "bert-base"))
    functions = (cpmi.score, cpmi.evaluate, cpmi.draw, evaluation.table, evaluation.sentence)
    try:
        refusal = cpmi.evaluate("demo", min_words=100)
    except cpmi.CpmiError as error:
        refusal = error
    return {
        "names": dict.fromkeys(cpmi.__all__, True),
        "signatures": {function.__name__: signature(function) for function in functions},
        "classes": [
            isinstance(*pair)
            for pair in (
                (scored, cpmi.ScoredSentence),
                (evaluation, cpmi.Evaluation),
                (drawing, cpmi.Drawing),
                (refusal, cpmi.CpmiError),
            )
        ],
        "score": attributes(scored),
        "sentence": attributes(evaluation.sentence("demo-002", "bert-base")),
        "draw": arcs(drawing.svg),
        "shown in a notebook": ["<svg" in drawing._repr_svg_(), "<table" in evaluation._repr_html_()],
        "left_out": evaluation.left_out,
        "tables": {name: evaluation.table(name).to_dict("list") for name in ANALYSES},
    }


QUESTIONS = {
    "flags": lambda: {command: flags(*command.split()) for command in COMMANDS},
    "models": lambda: {row["name"]: row for row in answer("models --json")["models"]},
    "demo": partial(answer, "eval demo --json"),
    "study": partial(answer, f"{STUDY} --json"),
} | {
    question.__name__: question
    for question in (
        *(parse_formats, parse_options, eval_options, eval_out, treebank_commands, refusals, environment),
        *(computed, stored_cache, stored_pack, stored_study, shipped_packs, python_interface),
    )
}
