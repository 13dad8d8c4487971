"""Links that a release's users may have kept, and how to read a view's substance whatever its layout."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from tests.browser.server import running_server
from tests.release.readings import numbers

_TREE = [
    ["Dogs", "bark", "at", "strangers", "at", "night", "."],
    *("1111101", "0000001"),
    ["NOUN", "VERB", "ADP", "NOUN", "ADP", "NOUN", "PUNCT"],
    ["_"] * 7,
    [1, -1, 3, 1, 5, 3, 1],
    ["nsubj", "root", "case", "obl", "case", "nmod", "punct"],
]
_DOGS = "text=Dogs+bark+at+strangers+at+night."
_TWO = "compared=distilbert&compared=distilgpt2"

# Each link, and the parts of its view that are recorded. "model" is the arcs below the words alone, which is
# all that may be kept of a licensed sentence. "alone" records that there is no tree above the words.
LINKS = {
    "": "arcs why",
    f"?{_DOGS}&model=bert-base&decoder=prim&symmetrize=max&abs=1&scheme=case"
    "&pair=1-3&symmetrised=1": "arcs why heatmap",
    f"?{_DOGS}&tree={quote(json.dumps(_TREE, separators=(',', ':')))}&tab=models&with=gpt2&with=lstm": "arcs",
    f"?{_DOGS}&tab=pair&other=My+brother+gave+me+an+old+bicycle.": "arcs",
    f"?{_DOGS}&source=twice&id=again&model=bert&context=15": "arcs why",
    "?text=Das+ist+gut.+Gibt's+z.B.+Tee?&lang=de&part=2&model=bert"
    "&before=A+cat&after=ran&punctuation=1": "arcs why heatmap",
    "?text=We+saw+the+fox.&parser=none&model=lstm": "arcs why alone",
    "corpus?treebank=own&second_gold=second&corpus_models=bert-base"
    "&min_words=7&max_words=9&sample=5&seed=3": "tables",
    "corpus?analysis=label&far=1&decoder=prim&symmetrize=upper&abs=1&scheme=case&scheme=det": "charts",
    "corpus?treebank=UD_English-PUD&corpus_models=mbert&corpus_context=30"
    "&max_words=8&analysis=length": "charts",
    "corpus?analysis=sentences&sample=10": "model",
    "models": "charts",
    f"models?{_TWO}&comparison=differences": "charts",
    "languages?measured=German&language_model=adjacent&language_context=0": "charts",
    "languages?across=one&measured=English&measured=German&shown=German&parallel=n01050009": "model",
    "schemes?rules=cop&rules=det&example=24": "arcs",
    "schemes?view=cpmi&treebank=own&scheme_models=bert-base&decoder=prim": "charts",
    "replication?paper=length&runs=bert-base&runs=random": "charts",
    "lesson?step=pmi&word=rain": "numbers",
    "lesson?step=hide&slide=2&worked=demo-112&target=1&hidden=3&present=1": "numbers",
    "lesson?step=draw&slide=2&drawn=demo-102&links=0-1&links=1-3": "arcs",
}

_READ = Path(__file__).with_name("read_view.js").read_text("utf-8")


@contextmanager
def dashboard(files, shared, folder):
    """A server among a release's files, with the treebanks that the links name."""
    shutil.copytree(files, folder, dirs_exist_ok=True)
    (folder / "treebanks").mkdir()
    for name in ("own.conllu", "second.conllu", "twice.conllu"):
        shutil.copy(files / name, folder / "treebanks")
    for name in ("UD_English-PUD", "UD_German-PUD"):
        (folder / "treebanks" / name).symlink_to(shared.resolve() / "treebanks" / "r2.7" / name)
    with running_server(folder, CPMI_TREEBANKS=folder / "treebanks") as (address, _):
        yield address


def substance(page, parts):
    """The named parts of the view, for the record."""
    view = page.evaluate(_READ)
    figures = {
        each for part in parts & {"why", "tables", "numbers", "heatmap"} for each in numbers(view[part])
    }
    figures |= set(view["charts"]) if "charts" in parts else set()
    trees = {"below": view["below"]} if parts & {"arcs", "model"} else {}
    trees |= {"above": view["above"]} if "arcs" in parts else {}
    trees = {side: drawn for side, drawn in trees.items() if drawn or "alone" in parts}
    return {"trees": trees, "numbers": sorted({round(each, 4) for each in figures if each % 1})}


def lacking(page, recorded):
    """What the release showed and the page does not. A number may stand anywhere, in text or in a chart."""
    view = page.evaluate(_READ)
    shown = [*numbers(view["everything"]), *view["charts"]]
    trees = recorded["trees"]
    return [
        *(f"the tree {side}: {tree}" for side in trees for tree in trees[side] if tree not in view[side]),
        *(f"no tree {side}" for side in trees if view[side] and not trees[side]),
        *(old for old in recorded["numbers"] if not any(_same(old, new) for new in shown)),
    ]


def _same(old, new):
    """Another processor may round the last digit shown the other way."""
    return abs(old - new) <= 1.1 * 10.0 ** -max(2, len(str(old).partition(".")[2]))
