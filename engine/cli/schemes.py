"""`cpmi schemes`: does a parser learn UD better than each alternative?"""

from typing import Annotated

import typer

from engine.cli.options import Scheduler, Workers
from engine.cli.terminal import print_json, print_table
from engine.cli.transform import RULE_NAMES, Encoding, Passive, UdVersion
from engine.progress import progress_bar
from engine.schemes.options import Options
from engine.schemes.rules import PAPER_RULES, RULES

_DEFAULT = f"all but {', '.join(name for name in RULES if name not in PAPER_RULES)}"
_CONTRAST = ("difference", "difference_low", "difference_high", "p_value", "p_holm", "easier")


def schemes(
    treebank: Annotated[str, typer.Argument(help="A UD folder, a catalogue name, a file or demo.")],
    rule: Annotated[
        list[str] | None, typer.Option(help=f"{RULE_NAMES}; each is studied alone. [default: {_DEFAULT}]")
    ] = None,
    runs: Annotated[int, typer.Option(help="Trainings of each scheme.")] = 3,
    seed: Annotated[int, typer.Option(help="Of the first training, and of the split if one is needed.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    ud_version: UdVersion = None,
    passive: Passive = False,
    encoding: Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Train a parser on UD and under each rule, and score each on its own trees."""
    from engine.export.tables import cell, records
    from engine.scheme_study.study import run_study
    from engine.scheme_study.tables import differences
    from engine.scoring.cluster import open_cluster

    with open_cluster(workers, scheduler) as cluster, progress_bar() as progress:
        study = run_study(
            treebank,
            rule or PAPER_RULES,
            runs=runs,
            seed=seed,
            options=Options(ud_version, passive),
            encoding=encoding,
            executor=cluster,
            workers=workers,
            progress=progress,
        )
    rows = records(differences([study]))
    if as_json:
        answer = study.to_json()
        for result, row in zip(answer["results"], rows, strict=True):
            result |= {key: row[key] for key in _CONTRAST}
        print_json(answer)
    elif ud := study.ud:
        schemes = (ud, *study.transformed)
        print(
            f"{study.treebank}: UAS on {study.test_words:,} words, with its standard deviation over the runs"
        )
        contrasts = [[""] * 4]
        for row in rows:
            points = {key: row[key] and 100 * row[key] for key in _CONTRAST[:3]}
            tests = (cell(row, key) for key in ("p_value", "p_holm"))
            contrasts.append([*map(str, (cell(points, "difference"), *tests)), row["easier"]])
        print_table(
            ["scheme", "changed heads", "UAS", "sd", "UD minus this [95%]", "p", "p (Holm)", "easier"],
            (
                [
                    each.rule,
                    each.changed_heads,
                    f"{100 * each.uas:.2f}",
                    "" if each.spread is None else f"{100 * each.spread:.2f}",
                    *contrast,
                ]
                for each, contrast in zip(schemes, contrasts, strict=True)
            ),
        )
        print("\nLearnability: lower is meant to be easier")
        print_table(
            ["measure", *(each.rule for each in schemes)],
            ([name, *(f"{round(each.measures[name], 3):,}" for each in schemes)] for name in ud.measures),
        )
