"""`cpmi transform`: rewrite a treebank's trees under other annotation rules."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import CpmiError, log
from engine.schemes.options import Options
from engine.tasks.options import RULE_NAMES

UdVersion = Annotated[
    int | None, typer.Option(metavar="1|2", help="The UD version, if the labels do not show it.")
]
Passive = Annotated[bool, typer.Option("--passive", help="The aux rule takes passive auxiliaries too.")]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if it is not Unicode.")]


def transform(
    file: Annotated[str, typer.Argument(help="A CoNLL-U or CoNLL-X file, or any other treebank.")],
    rule: Annotated[
        list[str] | None, typer.Option(help=f"{RULE_NAMES}. Several apply in the order given.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    ud_version: UdVersion = None,
    passive: Passive = False,
    encoding: Encoding = None,
    mark: Annotated[
        bool, typer.Option(help="Name the rules in a comment on each changed tree, so that it is not gold.")
    ] = True,
) -> None:
    """Make function words the heads of UD trees. Of the columns, only HEAD and DEPREL change."""
    from engine.cli.terminal import save_or_print
    from engine.files.destination import Destination
    from engine.progress import progress_bar
    from engine.schemes.transform import check_rules, transform_treebank
    from engine.treebank.load import load_treebank, source_files
    from engine.treebank.writer import to_conllu

    if not rule:
        raise CpmiError(f"Name a rule with --rule: {RULE_NAMES}.")
    check_rules(rule)
    options = Options(ud_version, passive)
    destination = Destination(output, source_files(file)) if output else None
    with progress_bar() as progress:
        treebank = load_treebank(file, encoding=encoding, progress=progress)
    result = transform_treebank(treebank, rule, options)
    pairs = zip(treebank.sentences, result.treebank.sentences, strict=True)
    sentences = (
        new if mark else replace(new, comments=old.comments, origin=old.origin) for old, new in pairs
    )
    save_or_print(to_conllu(sentences), destination)
    part = f" of {treebank.title}" if treebank.split else ""
    log.info(
        f"Heads changed: {result.changed_heads:,}, in {result.changed_sentences:,} of {len(treebank):,} "
        f"sentences{part} (UD v{result.ud_version})."
    )
