"""`cpmi find`: a construction's scores beside those of its controls."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.cli import options
from engine.cli.terminal import print_json, print_table
from engine.cli.transform import RULE_NAMES, Encoding
from engine.errors import log
from engine.progress import progress_bar

if TYPE_CHECKING:
    from engine.experiments.find.finding import Finding


def find(
    treebank: Annotated[str, typer.Argument(help="A treebank file, a UD folder, demo or a catalogue name.")],
    pattern: Annotated[str, typer.Argument(help="As in Grew-match: 'pattern { V -[nsubj]-> S }'.")],
    pair: Annotated[
        str, typer.Option(metavar="A,B", help="The two words to score. The default is the first edge's.")
    ] = "",
    model: options.Models = None,
    whole: Annotated[
        bool,
        typer.Option("--whole", help="Score the sentences whole: all controls, and the share in the tree."),
    ] = False,
    cached: Annotated[
        bool, typer.Option("--cached", help="Run no model: search the sentences that are scored already.")
    ] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Only the first N sentences.")] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Only N sentences, drawn by the seed.")
    ] = None,
    scheme: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help=f"{RULE_NAMES}, or a second gold file.")
    ] = None,
    decoder: options.Decoder = "eisner",
    context: options.Context = 0,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    encoding: Encoding = None,
    as_json: options.AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the results and every match here.")
    ] = None,
) -> None:
    """Find a construction in a treebank: do models tie its words together more than others like them?"""
    from engine.corpus.corpus import named_scheme
    from engine.corpus.selection import Selection
    from engine.corpus.study import Analyst, Study
    from engine.experiments.find import finding as search
    from engine.experiments.find.pattern import pair_names, parse_pattern
    from engine.experiments.find.tables import summary
    from engine.models.defaults import DEFAULT_MODEL
    from engine.models.pool import ModelPool
    from engine.scoring.request import Settings
    from engine.scoring.service import ScoreService
    from engine.treebank.load import load_treebank
    from engine.trees.decoding import Decoding

    parsed, selection = parse_pattern(pattern), Selection(limit=limit, sample=sample)
    names = parsed.pair(pair_names(pair))
    specs = options.models_from_cli(model or [DEFAULT_MODEL])
    folder = None
    if out:
        from engine.cli.inputs import input_files
        from engine.experiments.outputs import FINDING_FILES, write_finding
        from engine.files.run_folder import RunFolder

        folder = RunFolder(out, FINDING_FILES, input_files([treebank, *(scheme or ())], specs))
    with progress_bar() as progress:
        source, gold = (
            load_treebank(treebank, encoding=encoding, progress=progress),
            named_scheme(scheme or (), progress),
        )
        study = Study(source, specs, Decoding(decoder), Settings(context, seed=seed), selection, gold)
        analyst = Analyst(ScoreService(pool=ModelPool(device)))
        finding = search.find(analyst, search.Question(study, parsed, names, cached), whole, progress)
    for note in finding.notes:
        log.warning("%s", note)
    if folder:
        write_finding(folder, finding, shlex.join(["cpmi", *sys.argv[1:]]))
        log.info("Wrote the results and the matches to %s.", out)
    if as_json:
        print_json(summary(finding))
    else:
        _print_results(finding)


def _print_results(finding: "Finding") -> None:
    from engine.experiments.find.tables import describe, results
    from engine.export.tables import cell, records

    print(describe(finding))
    if finding.search.matches.empty:
        return
    columns = ("model", "with_controls", "controls", "mean", "control", "difference", "p_holm", "in_tree")
    print()
    print_table(
        [column.replace("_", " ") for column in columns],
        ([cell(row, column) for column in columns] for row in records(results(finding))),
    )
    print("\nControls are pairs as far apart and with the same tags, neither arcs nor matches.")
    print("In brackets: 95% intervals over sentences.")
