import pytest

from tools.doc_tables import DOCS, with_current_tables


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_the_generated_tables_are_current(doc):
    text = doc.read_text(encoding="utf-8")
    assert with_current_tables(text) == text, "Run `make docs`."


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("hoover1", "| DistilBERT | -0.010 | +0.023 ["),
        ("scheme_wins", "| All | 48 of 92 | 52% [39%, 66%] | 58% |"),
        ("options", "| `--decoder eisner\\|prim` | `eisner` forbids"),
    ],
)
def test_a_stale_table_is_replaced_and_the_prose_is_kept(name, row):
    text = with_current_tables(f"Before\n<!-- table: {name} -->\n| stale |\n\nAfter\n")
    assert row in text and "stale" not in text
    assert text.startswith("Before\n") and text.endswith("|\n\nAfter\n")
