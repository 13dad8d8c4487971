"""The installed product, away from the checkout. Libraries are borrowed from this environment."""

import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.server import running_server
from tests.support import REPOSITORY, unavailable


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def installed(source, folder):
    """The `cpmi` of a new environment, and a working folder that holds somebody's own engine.py."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip("--python", folder / "venv/bin/python", "install", "--no-deps", source)
    [packages] = (folder / "venv").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "work").mkdir()
    for name in ("engine.py", "ui.py", "app.py"):
        (folder / "work" / name).write_text("raise SystemExit('the wrong module was imported')")
    return folder / "venv/bin/cpmi", folder / "work"


def scored_sentences(cpmi, work):
    command = [cpmi, "eval", "demo", "--model", "distilbert", "--json"]
    return json.loads(subprocess.run(command, cwd=work, capture_output=True, check=True).stdout)["results"][
        0
    ]["sentences"]


def test_the_wheel_runs_from_any_folder(tmp_path, page):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, REPOSITORY)
    [wheel] = tmp_path.glob("*.whl")
    top_level = {
        Path(name).parts[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name
    }
    assert top_level == {"engine", "cpmi_explorer.py"}
    cpmi, work = installed(wheel, tmp_path)
    assert scored_sentences(cpmi, work) == 120
    with running_server(work, command=[cpmi]) as (address, _):
        page.goto(address)
        expect(page.locator("[data-tier=below-0] .arc")).to_have_count(8)


def test_a_git_url_installs_too(tmp_path):
    if not (REPOSITORY / ".git").exists():
        unavailable("needs a git checkout")
    assert scored_sentences(*installed(f"git+{REPOSITORY.as_uri()}", tmp_path)) == 120
