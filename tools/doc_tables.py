"""`make docs`: rewrite the generated tables in `docs/`, so that they follow the code and its figures."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from engine.files import write_whole
from engine.glossary import GLOSSARY
from engine.models.scores import SCORES
from engine.paths import APP_ROOT
from engine.report.options import Option
from engine.report.tables import cell, records
from engine.schemes.rules import PAPER_RULES, RULES
from engine.tasks import FOLDERS, options_of
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.tasks.parser_study import paper
from engine.tasks.parser_study.shipped import shipped_studies
from engine.tasks.replication.charts import titled
from engine.tasks.replication.gains import language_gains, model_gains
from engine.tasks.replication.languages import by_language, our_label
from engine.tasks.replication.tables import english_tables, other_models
from engine.trees.decoding import DEFAULT_DECODING
from engine.trees.ingredients import INGREDIENTS

DOCS = sorted((APP_ROOT / "docs").glob("*.md"))
_MARKED_TABLE = re.compile(r"<!-- table: (\w+) -->\n(?:\|.*\n)*")
Rows = Iterator[Sequence[str]]  # the headings come first


def with_current_tables(text: str) -> str:
    """Each `<!-- table: NAME -->` line is followed by that table."""
    return _MARKED_TABLE.sub(lambda found: f"<!-- table: {found[1]} -->\n{_markdown(found[1])}", text)


def rewrite_docs() -> None:
    for doc in DOCS:
        write_whole(doc, with_current_tables(doc.read_text(encoding="utf-8")))


def terms() -> Rows:
    yield "Term", "Meaning"
    yield from ((f"**{term}**", meaning) for term, meaning in GLOSSARY.items())


def scores() -> Rows:
    yield "Suffix", "Score"
    yield from ((f"`:{score.suffix}`", score.explanation) for score in SCORES.values())


def rules() -> Rows:
    yield "Rule", "What it does"
    yield from ((f"`{rule.name}`", rule.explanation) for rule in RULES.values())


def analyses() -> Rows:
    yield "Name", "Title"
    yield from ((f"`{name}`", analysis_named(name).title) for name in ANALYSES)


def options() -> Rows:
    """An option that several tasks share stands once, under all their names."""
    commands: dict[tuple[str, str], list[str]] = {}
    for command in FOLDERS:
        for option in options_of(command).table().values():
            if not option.is_argument:
                commands.setdefault(_described(option), []).append(f"`{command}`")
    groups: dict[str, list[tuple[str, str]]] = {}
    for row, names in sorted(commands.items(), key=lambda each: -len(each[1])):
        groups.setdefault(", ".join(names), []).append(row)
    yield "Flag", "Meaning"
    for title, rows in groups.items():
        yield f"**For {title}**", ""
        yield from rows


def hoover1() -> Rows:
    yield "Model", "Published margin", "Our margin", "Our UUAS", "Sentences"
    for row in records(titled(english_tables().query("table == 1").dropna(subset="uuas"))):
        *margins, uuas = (cell(row, column) for column in ("published_margin", "margin", "uuas"))
        yield row["model"], *map(str, margins), uuas.value, str(cell(row, "sentences"))


def others() -> Rows:
    yield "Model", "Margin", "Separation", "Sentences"
    for row in records(titled(other_models().query("context == 0").dropna(subset="separation"))):
        yield [cell(row, column).value for column in ("model", "margin", "separation", "sentences")]


def gains() -> Rows:
    yield "Model", "UUAS", "UAS", "Gain in UUAS", "Held-out sentences"
    for row in records(model_gains().readable):
        model = row["model"] + (f", context {row['context']}" if row["context"] else "")
        yield (
            model,
            *(cell(row, each).value for each in ("uuas", "uas")),
            *(str(cell(row, each)) for each in ("gain", "sentences")),
        )


def ingredients() -> Rows:
    yield "Name", "Its value for a head and a dependent"
    for name, each in INGREDIENTS.items():
        yield f"`{name}`{' of a model' * each.reads_model}", each.explanation


def languages() -> Rows:
    yield "Language", "Published UUAS", "Our UUAS", "Separation", "`adjacent`", "`frequency`", "Gain"
    table = by_language({}, DEFAULT_DECODING, with_shipped=True)
    gains = language_gains().table[["language", "gain", "gain_low", "gain_high"]]
    columns = ("published_uuas", "uuas", "separation", "adjacent", "frequency", "gain")
    for row in records(table.merge(gains)):
        yield our_label(row["language"]), *(str(cell(row, each)) for each in columns)


def scheme_wins() -> Rows:
    studies = shipped_studies()
    ours, theirs = records(paper.summary(studies))
    by_rule = records(paper.win_rates(studies).query(f"rule in {PAPER_RULES}"))
    rate = "{ud_win_rate:.0%} [{ud_win_rate_low:.0%}, {ud_win_rate_high:.0%}]"
    forms = "{rule}", "{ud_wins} of {configurations}", rate, "{published:.0%}"
    yield "Rule", "UD wins", "Our rate", "Published"
    for row in (*by_rule, ours | {"rule": "All", "published": theirs["ud_win_rate"]}):
        yield [form.format_map(row) for form in forms]


TABLES = (
    terms,
    scores,
    rules,
    analyses,
    options,
    hoover1,
    others,
    gains,
    ingredients,
    languages,
    scheme_wins,
)


def _described(option: Option) -> tuple[str, str]:
    flag = f"{option.switch} {'|'.join(option.choices) or option.metavar}".strip()
    has_default = option.kind in (int, str) and option.default not in (None, "")
    return f"`{flag}`", option.text + f" The default is `{option.default}`." * has_default


@cache
def _markdown(name: str) -> str:
    [table] = (each for each in TABLES if each.__name__ == name)
    head, *rows = ([text.replace("|", r"\|") for text in row] for row in table())
    first, *lines = (f"| {' | '.join(row)} |\n" for row in (head, *rows))
    return "".join([first, "|---" * len(head) + "|\n", *lines])


if __name__ == "__main__":
    rewrite_docs()
