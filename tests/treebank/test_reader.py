import csv
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import CpmiError
from engine.treebank.reader import read_bytes, read_text, read_treebank
from engine.treebank.sentence import ROOT, Origin
from engine.treebank.summary import as_written
from engine.treebank.validate import find_cycle
from engine.treebank.writer import to_conllu
from tests.support import INPUTS

EXPECTED = json.loads((INPUTS / "expected.json").read_text())
QUOTES = (INPUTS / "form_double_quote.conllu").read_text()


def row(number, form, head, tag="X", misc="_"):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\tdep\t_\t{misc}\n"


def first(text):
    return read_text(text, "pasted").sentences[0]


def trees(treebank):
    return [(each.words, each.heads, each.labels, each.punctuation) for each in treebank.sentences]


def through_spreadsheet(text, **dialect):
    saved = io.StringIO()
    cells = (line.split("\t") for line in text.splitlines())
    csv.writer(saved, **dialect).writerows(each + [""] * (10 - len(each)) for each in cells)
    return saved.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_people_save_them(name, pack):
    expected, data = EXPECTED[name], pack((INPUTS / name).read_bytes())
    if "refuse" in expected:
        with pytest.raises(
            CpmiError, match=f"{name}, line {expected['line']}:" if expected["line"] else name
        ):
            read_bytes(data, name)
    else:
        found = [as_written(each) for each in read_bytes(data, name).sentences]
        assert [list(each["words"]) for each in found] == expected["words"]
        assert [each["heads"] for each in found] == expected["heads"]


HABITS = {
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "line ends converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "white space after lines": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: text.replace("\n", "\n  "),
    "spaces around tabs": lambda text: text.replace("\t", " \t "),
    "doubled tabs": lambda text: text.replace("\t", "\t\t"),
    "some tabs as spaces": lambda text: text.replace("\t_\t_\t", " _ _ "),
    "files joined with their marks": lambda text: text.replace("# sent_id", "\ufeff# sent_id"),
    "comments for blank lines": lambda text: text.replace("\n\n", "\n"),
    "blank lines after comments": lambda text: text.replace(".\n1\t", ".\n\n1\t"),
    "a header row": lambda text: "id\tform\tlemma\tupos\txpos\tfeats\thead\tdeprel\tdeps\tmisc\n" + text,
    "empty cells for _": lambda text: text.replace("\t_", "\t"),
    "decimal heads": lambda text: text.replace("\t2\t", "\t2.0\t"),
    "terminal colours": lambda text: text.replace("\n", "\x1b[0m\n\x1b[32m"),
    "commas": through_spreadsheet,
    "semicolons": lambda text: "sep=;\n" + through_spreadsheet(text, delimiter=";"),
    "all quoted": lambda text: through_spreadsheet(text, delimiter="\t", quoting=csv.QUOTE_ALL),
}


@pytest.mark.parametrize("habit", HABITS)
def test_what_cannot_change_a_tree_is_forgiven(habit):
    treebank = read_text(HABITS[habit](QUOTES), "saved")
    assert trees(treebank) == trees(read_text(QUOTES, "clean"))
    assert [each.sent_id for each in treebank.sentences] == ["s1", "s2", "s3"]
    assert treebank.sentences[0].text == 'He whispered "run", then left.'


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-8-sig"])
def test_unicode_encodings_need_no_option(encoding):
    assert trees(read_bytes(QUOTES.encode(encoding), "saved")) == trees(read_text(QUOTES, "clean"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1, "a", 0) + row(2, "b", 3), "line 2: bad head '3'"),
        (row(1, "a", "-1"), "line 1: bad head"),
        (row(1, "a", "²"), "line 1: bad head"),
        (row(1, "a", "9" * 5000), "line 1: bad head"),
        (row(1, "a", 1), "line 1: the heads form a cycle"),
        (row(1, "a", ""), "line 1: the HEAD column is empty"),
        (row(1, "", 0), "line 1: the FORM column is empty"),
        (row(1, "a", 0) + row(3, "b", 1), "line 2: bad word ID 3: expected 2"),
        (row(1, "a", 0) + row(1, "b", 0), "line 2: .* blank line missing"),
        (row("1-2", "ab", "_") + row(1, "a", 0), "line 1: .* past the last word"),
        (row(1, "a", 0) + row("1-2", "ab", "_") + row(2, "b", 1), "line 2: .* does not fit"),
        (row("0.1", "a", "_"), "line 1: .* no words"),
        (row(1, "a", 0) + row(2, "b", 1)[:-6], "line 2: wrong number of columns"),
        (row(1, "a", 0, misc="_\textra"), "line 1: wrong number of columns"),
        ("1 New York _ X _ _ 0 root _\n", "line 1: the columns are shifted"),
        ("# global.columns = FORM HEAD\n", "line 1: the columns must"),
        ("\n" + row(1, "\ud800", 0), "line 2: .* not valid Unicode"),
        ("# only a comment\n", "no sentences"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_what_would_be_a_guess_is_refused(text, message):
    with pytest.raises(CpmiError, match=message):
        read_text(text, "pasted")


def test_a_word_in_quotation_marks_keeps_them():
    assert first(row(1, '"run"', 0) + row(2, '""', 1)).words == ('"run"', '""')


def test_unicode_line_separators_do_not_end_a_row():
    assert first(row(1, "a\u2028b\x85c", 0)).words == ("a\u2028b\x85c",)


def test_a_removed_sentence_does_not_name_its_neighbours():
    text = "# sent_id = gone\n# a remark\n\n# sent_id = kept\n" + row(1, "a", 0) + "\n# text = Gone too.\n"
    assert first(text).comments == ("# a remark", "# sent_id = kept")


def test_a_sentence_without_an_id_gets_its_position():
    sentences = read_treebank(INPUTS / "several_roots.conll").sentences
    assert [(each.sent_id, each.comments) for each in sentences] == [("1", ()), ("2", ())]


def test_penn_tags_mark_punctuation_and_the_usual_rules_give_spacing():
    ferry, tickets = read_treebank(INPUTS / "conllx_ptb.conll").sentences
    assert ferry.text == "The ferry -LRB-a relic-RRB- didn't sail."
    assert tickets.text == "``Tickets cost $4,'' she said."
    assert [tickets.words[word] for word in tickets.scored] == ["Tickets", "cost", "$", "4", "she", "said"]
    assert (ferry.upos[0], ferry.xpos[0]) == ("_", "DT")


def test_tags_decide_punctuation_and_without_tags_the_characters_do():
    tags = ["SYM", "POS", "PUNCT", "_", "$."]
    assert first("".join(row(n, "'", 0, tag) for n, tag in enumerate(tags, 1))).scored == (0, 1)


def test_spacing_in_multiword_tokens():
    french, spanish, english = read_treebank(INPUTS / "multiword_tokens.conllu").sentences
    assert french.space_after == (True, True, True, True, False, True)
    assert spanish.space_after == (True, False, True, False, True)
    assert english.space_after == (False, True, False, True)
    flagged = row("1-2", "du", "_", misc="SpaceAfter=No") + row(1, "de", 0) + row(2, "le", 1) + row(3, "!", 1)
    assert first(flagged).space_after == (True, False, True)


def test_without_space_after_the_text_comment_gives_spacing():
    assert first("# text = Oui !\n" + row(1, "Oui", 0) + row(2, "!", 1)).space_after == (True, True)


@pytest.mark.parametrize("origin", Origin)
def test_the_annotation_comment_gives_the_origin(origin):
    treebank = read_text(f"{row(1, 'a', 0)}\n# annotation = {origin}\n{row(1, 'b', 0)}", "pasted")
    assert [each.origin for each in treebank.sentences] == [Origin.GOLD, origin]
    assert treebank.origin is origin


def test_the_limit_on_words():
    def chain(length):
        return "".join(row(number, "w", number - 1) for number in range(1, length + 1))

    assert len(first(chain(5000))) == 5000
    for length in (5001, 20_000):
        with pytest.raises(CpmiError, match=r"line 1: .* limit of 5,000 words"):
            first(chain(length))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_the_limit_on_bytes_is_exact(pack):
    data = QUOTES.encode()
    assert len(read_bytes(pack(data), "upload", max_bytes=len(data))) == 3
    with pytest.raises(CpmiError, match="larger than the limit"):
        read_bytes(pack(data), "upload", max_bytes=len(data) - 1)


def test_a_file_that_understates_its_size_is_refused_without_being_held():
    members = gzip.compress(b"\n" * 10**7) * 40
    tracemalloc.start()
    with pytest.raises(CpmiError, match="limit of 300 MB"):
        read_bytes(members, "upload", max_bytes=3 * 10**8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**8


def test_a_large_packed_file_is_measured_and_then_read():
    for pack in (gzip.compress, lzma.compress):
        assert len(read_bytes(pack(QUOTES.encode() * 20), "upload")) == 60
        with pytest.raises(CpmiError, match="cut short"):
            read_bytes(pack(QUOTES.encode() * 20)[:-10], "upload")


def test_a_file_over_a_gigabyte_is_refused(tmp_path):
    with (tmp_path / "huge.conllu").open("wb") as file:
        file.truncate(10**9 + 1)
    with pytest.raises(CpmiError, match="limit of 1 GB"):
        read_treebank(tmp_path / "huge.conllu")


def test_a_zip_archive_is_named_as_one():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("a.conllu", QUOTES)
    with pytest.raises(CpmiError, match="zip archive"):
        read_bytes(archive.getvalue(), "a.zip")


def test_a_tar_archive_or_rich_text_is_never_read_as_text():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as files:
        files.add(INPUTS / "crlf.conllu", "a.conllu")
    for data in (archive.getvalue(), rb"{\rtf1\ansi Dogs bark.}"):
        with pytest.raises(CpmiError, match="is not plain text"):
            read_bytes(data, "saved")


FRAGMENTS = [
    *b'\t\n\r ",;#_-.0129\x00\xff',
    b"1-2",
    b"\n\n",
    b"# global.columns = ID FORM",
    "²٣\u2028".encode(),
]
EDITS = st.tuples(
    st.integers(0, 2000), st.integers(0, 12), st.sampled_from(FRAGMENTS) | st.binary(max_size=3)
)


@settings(max_examples=1000)
@given(
    st.sampled_from(sorted(EXPECTED)),
    st.sampled_from([bytes, bytes, gzip.compress]),
    st.lists(EDITS, max_size=4),
)
def test_a_damaged_file_is_read_as_trees_or_refused_in_one_line(name, pack, edits):
    data = bytearray(pack((INPUTS / name).read_bytes()))
    for place, length, insert in edits:
        place %= len(data) + 1
        data[place : place + length] = bytes([insert]) if isinstance(insert, int) else insert
    try:
        treebank = read_bytes(bytes(data), name)
    except CpmiError as error:
        assert str(error).startswith(name) and len(str(error).splitlines()) == 1
    else:
        assert all(low < high < len(each) for each in treebank.sentences for low, high in each.edges)
        assert trees(read_text(to_conllu(treebank.sentences), name)) == trees(treebank)


@given(
    st.integers(1, 7).flatmap(
        lambda n: st.lists(st.none() | st.integers(ROOT, n - 1), min_size=n, max_size=n)
    )
)
def test_a_cycle_is_found_exactly_when_a_walk_never_ends(heads):
    walkers = set(range(len(heads)))
    for _ in heads:
        walkers = {heads[word] for word in walkers} - {None, ROOT}
    cycle = find_cycle(heads)
    assert bool(cycle) == bool(walkers)
    if cycle:
        assert [heads[word] for word in cycle] == [*cycle[1:], min(cycle)]


def test_spaces_around_the_signs_of_features_are_forgiven():
    line = "1\tGeese\tgoose\tNOUN\t_\t{}\t0\troot\t_\t{}\n" + row(2, "left", 1)
    clean = first(line.format("Case=Acc,Nom|Number=Plur", "Gloss=a, b = c|SpaceAfter=No"))
    assert first(line.format("Case =Acc, Nom | Number=\xa0Plur", "Gloss= a, b = c| SpaceAfter = No")) == clean
    assert (clean.rows[0][9], clean.space_after) == ("Gloss=a, b = c|SpaceAfter=No", (False, True))


@pytest.mark.parametrize("gap", ["\n", " \r\n", "\n\n"])
def test_a_line_break_inside_the_text_comment_is_a_space(gap):
    rest = "\n# text_de = x\n" + row(1, "Buy", 0) + row(2, "2", 3) + row(3, "goats", 1)
    assert first(f"# sent_id = a\n# text = Buy{gap}2{gap}goats{rest}") == first(
        f"# sent_id = a\n# text = Buy 2 goats{rest}"
    )


@pytest.mark.parametrize("damaged", ["1 Go", "2 Go _ X _ _ 0 root _ _", "Go\t_\tX"])
def test_a_damaged_row_is_not_taken_for_more_text(damaged):
    with pytest.raises(CpmiError, match="line 4:"):
        first(f"{row(1, 'Go', 0)}\n# text = Go\n{damaged}\n")
