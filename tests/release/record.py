"""Pin a release: `python tests/release/record.py CHECKOUT`. See README.md beside this file."""

import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

HERE = Path(__file__).resolve().parent
TINY = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
TRANSFORMERS = {
    "bert": TINY,
    "bart": {"d_model": 8, "max_position_embeddings": 96},
    "xlnet": {"d_model": 8, "n_layer": 2, "n_head": 2},
    "gpt2": {"n_embd": 8, "n_layer": 2, "n_head": 2, "n_positions": 96},
}


@contextmanager
def among(files):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(files, folder, dirs_exist_ok=True)
        with patch.dict(os.environ, CPMI_CACHE=str(Path(folder, "cache"))):
            yield


def write_treebanks(checkout, files):
    demo = (checkout / "assets" / "demo" / "demo.conllu").read_text("utf-8").split("\n\n")
    (files / "own.conllu").write_text("\n\n".join(demo[:12]) + "\n\n", "utf-8")
    with among(files):
        second = printed("transform", "own.conllu", "--rule", "case").split("\n\n")[:12]
    (files / "second.conllu").write_text("\n\n".join(second) + "\n\n", "utf-8")
    twice = [*demo[:3], second[1].replace("demo-002", "again")]
    (files / "twice.conllu").write_text("\n\n".join(twice) + "\n\n", "utf-8")
    return "\n\n".join(demo[:2] * 20) + "\n\n"


def write_models(files, training_text):
    """No flag makes a network narrow, so this alone reaches inside the release."""
    import safetensors.numpy

    from engine.models.trained import lstm_training, reference_training
    from tests.tiny_models import save_tiny_model

    for kind, sizes in TRANSFORMERS.items():
        save_tiny_model(kind, files / kind, **sizes)
    lstm_training.train_lstm = partial(lstm_training.train_lstm, width=16)
    reference_training.train_reference = partial(reference_training.train_reference, width=8)
    commands = {cell: f"lstm train.conllu --cell {cell}" for cell in ("lstm", "onlstm", "onlstm-syd")} | {
        "word2vec": "word2vec text.txt",
        "probe": "probe train.conllu --model bert",
        "bottleneck": "probe train.conllu --model bert --bottleneck",
        "reference": "reference train.conllu --model bert",
    }
    with among(files):
        Path("train.conllu").write_text(training_text, "utf-8")
        Path("text.txt").write_text(" ".join(re.findall("# text = (.*)", training_text) * 10), "utf-8")
        for name, command in commands.items():
            printed("train", *command.split(), "--epochs", "3", "-o", "trained")
            with safetensors.safe_open("trained", "numpy") as trained:
                # A file names its encoder by the whole path, which must not be this machine's.
                record = {key: text.replace(f"{Path.cwd()}/", "") for key, text in trained.metadata().items()}
            tensors = safetensors.numpy.load_file("trained")
            safetensors.numpy.save_file(tensors, files / f"{name}.safetensors", record)


def write_stores(files):
    with among(files):
        QUESTIONS["computed"]()
        QUESTIONS["study"]()
        printed("eval", "own.conllu", "--limit", "3", "--out", "out")
        shutil.copy("out/matrices-1.npz", files / "matrices.npz")
        shutil.copy("computed.cpmipack", files / "scores.cpmipack")
        shutil.copy("cache/scores.sqlite", files)
        shutil.copytree("cache/schemes", files / "schemes")


def answers(files):
    for name, question in QUESTIONS.items():
        with among(files):
            yield name, plain(question())


def views(files, shared):
    from playwright.sync_api import sync_playwright

    from tests.browser.server import QUIET_BROWSER, chromium_path
    from tests.release.links import LINKS, dashboard

    with tempfile.TemporaryDirectory() as folder, dashboard(files, shared, Path(folder)) as address:  # noqa: SIM117
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER)
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            for link, parts in LINKS.items():
                print(link, flush=True)
                page.goto(f"{address}/{link}", timeout=120_000)
                yield link, settled(page, set(parts.split()))


def settled(page, parts):
    """The view, once it shows something and has stopped changing."""
    from tests.release.links import substance

    last = None
    for _ in range(40):
        page.wait_for_timeout(1500)
        view = substance(page, parts)
        busy = page.locator('[data-test-script-state="running"], [role=progressbar]').count()
        shows = any(view["trees"].values()) if parts & {"arcs", "model"} else view["numbers"]
        if view == last and not busy and shows:
            return view
        last = view
    raise SystemExit(f"{page.url} shows nothing to record:\n{page.inner_text('body')}")


def write_json(path, entries):
    """An entry a line."""
    lines = (f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in entries)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).resolve()
    # The program comes from the release, here and in the server; the questions come from this checkout.
    sys.path.insert(0, str(HERE.parents[1]))
    import tests

    tests.__path__ = [str(HERE.parent)]
    sys.path[0] = os.environ["PYTHONPATH"] = str(checkout)
    os.environ.pop("CPMI_TREEBANKS", None)
    from tests.release.questions import QUESTIONS
    from tests.release.readings import plain, printed
    from tests.support import SHARED

    release = HERE / tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"]
    files = release / "files"
    if not files.exists():
        files.mkdir(parents=True)
        write_models(files, write_treebanks(checkout, files))
        write_stores(files)
    if not (release / "answers.json").exists():
        write_json(release / "answers.json", answers(files))
    if not (release / "links.json").exists():
        write_json(release / "links.json", views(files, SHARED))
