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
    from engine.scheme_study.study import run_study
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
    if as_json:
        print_json(study.to_json())
    elif ud := study.ud:
        schemes = (ud, *study.transformed)
        print(
            f"{study.treebank}: UAS on {study.test_words:,} words, with its standard deviation over the runs"
        )
        print_table(
            ["scheme", "changed heads", "UAS", "sd", "UD minus this"],
            (
                [
                    each.rule,
                    each.changed_heads,
                    f"{100 * each.uas:.2f}",
                    "" if each.spread is None else f"{100 * each.spread:.2f}",
                    "" if each is ud else f"{100 * (ud.uas - each.uas):+.2f}",
                ]
                for each in schemes
            ),
        )
        print("\nLearnability: lower is meant to be easier")
        print_table(
            ["measure", *(each.rule for each in schemes)],
            ([name, *(f"{round(each.measures[name], 3):,}" for each in schemes)] for name in ud.measures),
        )
