import re

import pytest
import typer

from engine.cli.main import app
from tests.support import REPOSITORY
from tools.doc_tables import DOCS

PAGES = [*DOCS, *(REPOSITORY / name for name in ("README.md", "CHANGELOG.md"))]
CODE_FOLDERS = ("engine", "ui", "pages", "tools", "benchmarks", "examples", "assets")


def read(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", read(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links_and_named_files_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", read(page))
    assert [link for link in links if not resolves(link, page.parent, page)] == []
    paths = re.findall(rf"`((?:{'|'.join(CODE_FOLDERS)}|tests)/[\w./-]*)`", read(page))
    assert [path for path in paths if not resolves(path, REPOSITORY)] == []


def test_the_code_names_only_pages_that_exist():
    files = (file for folder in CODE_FOLDERS for file in (REPOSITORY / folder).rglob("*"))
    texts = (read(file) for file in files if file.suffix in (".py", ".ipynb", ".toml"))
    links = {link for text in texts for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", text)}
    assert links and [link for link in links if not resolves(link, REPOSITORY)] == []


def test_the_readme_leads_to_every_page():
    assert [doc.name for doc in DOCS if f"(docs/{doc.name})" not in read(REPOSITORY / "README.md")] == []


def test_every_command_and_variable_is_in_the_reference():
    files = (file for folder in ("engine", "ui") for file in (REPOSITORY / folder).rglob("*.py"))
    variables = {name for file in files for name in re.findall(r'"(CPMI_[A-Z_]+)"', read(file))}
    names = {*typer.main.get_command(app).commands, *variables}
    assert [name for name in names if f"{name}`" not in read(REPOSITORY / "docs/cli.md")] == []
