import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from engine.errors import CpmiError
from engine.tasks.marks import read_marks, with_brackets
from engine.tasks.stimuli.design import Form, Limits, read_stimuli

ROWS = [
    ["item", "condition", "sentence", "frequency"],
    [1, "good", 'She said "hi", and [left].', 2.5],
    [1, "bad", "None", 3],
]
CLEAN = 'item,condition,sentence,frequency\n1,good,"She said ""hi"", and [left].",2.5\n1,bad,None,3\n'
SEMICOLONS = 'Item;CONDITION; Sentence ;frequency;\r\n1;good;"She said ""hi"", and [left].";2.5;\r\n;;;;\r\n1;bad;None;3;\r\n'  # noqa: E501
TABS = "".join("\t".join(map(str, row)) + "\n" for row in ROWS)


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def formatted_to_the_last_row(content):
    """As Excel saves it after a border is given to whole rows."""
    rows = "".join(f'<row r="{n}" s="0"><c r="A{n}" s="0"/></row>' for n in range(9, 2**20 + 1))
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(grown := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            part = book.read(name)
            part = part.replace(b"</row></sheetData>", f"</row>{rows}</sheetData>".encode())
            copy.writestr(name, part, zipfile.ZIP_DEFLATED, 1)
    return grown.getvalue()


def read(content, name="s.csv", **options):
    return read_stimuli(content.encode() if isinstance(content, str) else content, name, **options).table


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS.encode("utf-8-sig"),
        "sep=;\r\nMy experiment, second try;;;\r\n\r\n" + SEMICOLONS,
        TABS.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("1,bad", "item,condition,sentence,frequency\n1,bad"),
        gzip.compress(CLEAN.encode()),
        "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
        workbook([["Notes"]], [["Title"], [], *([None, *row] for row in ROWS)]),
        "Sentences\n" + CLEAN.replace("item,condition,sentence", "Item no.,Conditions,Sentences"),
        CLEAN.replace("and [", "and_x000D_["),
        workbook([[*row[:2], *[None] * 98, *row[2:]] for row in ROWS]),
        workbook([*ROWS[:2], *[[]] * 60_000, ROWS[2]]),
        "\n" * 40 + CLEAN.replace("1,bad", ",,,\n" * 60_000 + "1,bad"),
    ],
    ids=[
        "excel",
        "title",
        "unicode text",
        "mac",
        "two headers",
        "gz",
        "jsonl",
        "xlsx",
        "headings",
        "escape",
        "column 101",
        "gap",
        "gap in csv",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_table(content):
    assert read(CLEAN).to_numpy().tolist() == ROWS[1:]
    pd.testing.assert_frame_equal(read(content), read(CLEAN))


def test_empty_formatted_rows_down_to_excels_last_do_not_count():
    for content in (formatted_to_the_last_row(workbook(ROWS)), CLEAN + ",,,\r\n" * (2**20 - 3)):
        pd.testing.assert_frame_equal(read(content), read(CLEAN))


def test_excels_plain_csv_is_read_in_the_encoding_that_the_refusal_names():
    content = "sentence\nThe café’s open.".encode("cp1252")
    with pytest.raises(CpmiError, match=r"line 2: the text is not UTF-8.*--encoding cp1252"):
        read(content)
    assert read(content, form=Form(encoding="cp1252"))["sentence"].item() == "The café’s open."


def test_conditions_may_have_a_column_each():
    rows = [["Title"], ["Item", "Plain", "odd one", "sentence"], [7, "A b.", "B a.", "x"]]
    for content in (workbook(rows), "\n".join(";".join(map(str, row)) for row in rows)):
        table = read(content, form=Form(conditions=("plain", "odd one")))
        assert table.to_numpy().tolist() == [[7, "plain", "A b.", "x"], [7, "odd one", "B a.", "x"]]
    with pytest.raises(CpmiError, match="no column for each of the conditions plain, even"):
        read(content, form=Form(conditions=("plain", "even")))


@pytest.mark.parametrize(
    "text", ["1;good;A b.\n1;bad;B a.", "good,1,A b.\nbad,1,B a.", "item,a,b\n1,A b.,B a."]
)
def test_a_table_without_our_header_is_not_taken_for_plain_lines(text):
    with pytest.raises(CpmiError, match=r"no column headed sentence.*--conditions A,B"):
        read(text, "s.txt")


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("*The keys [is] here.", "The sign *"),
        ("The keys | [are] here.", "The sign |"),
        ("#REF!", "#REF! is a formula's error"),
        ("The keys are here.", "numbers of marks: 1 in a and 0 in b. Write an empty []"),
    ],
)
def test_markup_and_unequal_marks_are_not_scored(sentence, cause, cpmi, tmp_path):
    (path := tmp_path / "s.csv").write_text(f"item,condition,sentence\n1,a,Two \\* [two].\n1,b,{sentence}")
    assert "s.csv, line 3: " in (refusal := cpmi("stimuli", path).refusal()) and cause in refusal


def test_an_empty_mark_leaves_the_sentence_as_it_would_be_written():
    for text, plain in (
        ("Birds [sang] [].", "Birds sang."),
        ("[] Birds [ ] sang", "Birds sang"),
        ("a []b", "a b"),
    ):
        assert read_marks(text).text == plain
    assert read_marks("[Big birds] [] [sang].").as_units[1] == (0, None, 1)


def test_a_spreadsheets_capitals_and_points_make_no_new_conditions_or_items():
    table = read("item,condition,sentence\n1.0,good,a\n1,aB,a\n２,Ｇood,a\n2,Ab,a")
    assert (list(table["item"]), list(table["condition"])) == ([1, 1, 2, 2], ["good", "aB", "good", "Ab"])


def test_plain_lines_keep_their_commas_and_quotation_marks():
    lines = ['"Yes," he said; twice.', "[The] end, at last."]
    for content, name in (("\n\n".join(lines), "s.txt"), ("\n".join(["Sentence", *lines]), "s.csv")):
        assert read(content, name).to_numpy().tolist() == [[1, None, lines[0]], [2, None, lines[1]]]


def test_a_minimal_pair_becomes_two_conditions():
    table = read(
        '{"sentence_good": "A b.", "sentence_bad": "B a.", "pairID": "7", "model": "x", "code": "007"}'
    )
    assert list(table.columns) == ["item", "condition", "sentence", "pairID", "model_in_file", "code"]
    assert table.to_numpy().tolist() == [
        [7, "good", "A b.", 7, "x", "007"],
        [7, "bad", "B a.", 7, "x", "007"],
    ]


def test_blimp_is_read_whole(shared):
    table = read((shared / "stimuli" / "anaphor_gender_agreement.jsonl").read_bytes())
    assert (len(table), table["item"].nunique()) == (2000, 1000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no sentences"),
        ("item,text\n1,A b.", "no column headed sentence.*'item, text'"),
        ('item,sentence\n1,"Two\nlines."\n2,Yes, he said.', "line 4: the row has more cells"),
        ("item,sentence,\n1,Yes, he said.", "line 2: the row has more cells"),
        (workbook([["sentence", *range(100)], ["a"]]), "or 100 columns"),
        ('item,sentence\n1,"Yes," he said.', "line 2: a cell that begins with a quotation mark"),
        ("Title\nitem,sentence\n1,A b.\n2,", "line 4: the sentence is empty"),
        ("item,sentence\n1,A b.\n,B a.", "line 3: the item is empty"),
        ("sentence,Sentence\na,b", "two columns headed 'sentence'"),
        ("sentence\nThe [keys are.", "line 2: The square brackets do not pair up"),
        ("sentence\nThe key[s] are.", r"line 2: The mark \[s\] must hold one whole word"),
        ("sentence\na b c d e f", "line 2: The sentence has 6 words; the limit here is 5"),
        ("sentence\n" + "a\n" * 4, "4 sentences; the limit here is 3"),
        ('{"sentence": "a"}\n{"sentence": ', "line 2: JSON Lines needs"),
        ("sentence\ncafé".encode("latin-1"), "line 2: the text is not UTF-8"),
        ('// exported\n{"sentence": "a"}', "line 1: JSON Lines needs"),
        (workbook(ROWS, ROWS), "several sheets"),
        (workbook(ROWS)[:-40], "damaged, or is no xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx or CSV"),
        (gzip.compress(b" " * 20_000_001, 1), "limit of 20 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_faulty_file_gets_its_cause(content, cause):
    with pytest.raises(CpmiError, match=cause):
        read(content, limits=Limits(3, 5))


def test_marks_find_their_words_however_the_text_is_spelled():
    marked = read_marks("The\u200b  ﬁrst \\[sic\\] [cafe\u0301] [doesn’t] open[.]")
    assert [[marked.sentence.words[word] for word in mark] for mark in marked.marks] == [
        ["café"],
        ["does", "n't"],
        ["."],
    ]
    units, places = marked.as_units
    assert [units.words[place] for place in places] == ["café", "doesn't", "."]
    assert with_brackets(units, places) == "The first \\[sic\\] [café] [doesn't] open[.]"
