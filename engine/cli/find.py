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
        bool, typer.Option("--cached", help="Run no model: search the largest fair sample that is scored.")
    ] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Only the first N sentences.")] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Only N sentences, drawn by the seed.")
    ] = None,
    every: Annotated[int | None, typer.Option(metavar="N", help="Only one sentence in N.")] = None,
    scheme: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help=f"{RULE_NAMES}, or a second gold file.")
    ] = None,
    decoder: options.Decoder = "eisner",
    context: options.Context = 0,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    encoding: Encoding = None,
    normalize: Annotated[
        bool, typer.Option(help="Respell the words as typed text is: straight quotes and so on.")
    ] = True,
    as_json: options.AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the results and every match here.")
    ] = None,
) -> None:
    """Find a construction in a treebank: do models tie its words together more than others like them?"""
    from engine.corpus.corpus import named_scheme
    from engine.corpus.selection import Selection
    from engine.corpus.study import Analyst, Study
    from engine.corpus.versus import default_models
    from engine.experiments.find import finding as search
    from engine.experiments.find.pattern import pair_names, parse_pattern
    from engine.experiments.find.tables import summary
    from engine.models.pool import ModelPool
    from engine.scoring.request import Settings
    from engine.scoring.service import ScoreService
    from engine.treebank.load import load_treebank
    from engine.treebank.normalize import normalize_treebank
    from engine.trees.decoding import Decoding

    parsed, selection = parse_pattern(pattern), Selection(limit=limit, sample=sample, every=every)
    names = parsed.pair(pair_names(pair))
    specs = options.models_from_cli(model or [])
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
        source, specs = normalize_treebank(source) if normalize else source, specs or default_models([source])
        study = Study(source, specs, Decoding(decoder), Settings(context, seed=seed), selection, gold)
        analyst = Analyst(ScoreService(pool=ModelPool(device)))
        finding = search.find(analyst, search.Question(study, parsed, names, whole, cached), progress)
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
    from engine.experiments.find.tables import describe, readable
    from engine.export.tables import cells, heading, shown_columns

    print(describe(finding))
    if finding.search.matches.empty:
        return
    table = readable(finding)
    print()
    print_table(list(map(heading, shown_columns(table))), cells(table))
    print("\nControls are pairs as far apart and with the same tags, neither arcs nor matches.")
    print("In brackets: 95% intervals over sentences. A difference is real if p (Holm) is below 0.05.")
