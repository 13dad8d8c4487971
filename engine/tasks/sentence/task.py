"""From the options of `cpmi parse` to its report."""

from collections.abc import Sequence
from functools import partial

from engine.corpus.study import Analyst
from engine.errors import log
from engine.models.trained.parser_facts import accuracy_note
from engine.progress import Progress, silent
from engine.report.options import Given
from engine.report.report import Record, Report
from engine.tasks import methods as said
from engine.tasks.sentence.files import Export, arcs_text, json_record
from engine.tasks.sentence.input import Choice, chosen_by, tree_file
from engine.tasks.sentence.options import NO_PARSER, Options
from engine.tasks.sentence.result import Result, examine
from engine.tasks.sentence.ticket import Ticket
from engine.tasks.studies import ignored_by
from engine.treebank.load import DEMO
from engine.treebank.objects import from_object
from engine.treebank.sentence import Origin
from engine.treebank.typed import from_text


def run(options: Options, analyst: Analyst, progress: Progress = silent) -> Report[Result]:
    choice = chosen_by(options)
    contexts = {side: _context(side, options, choice) for side in ("before", "after")}
    parser = None if tree_file(options.reference) else options.reference
    result = examine(
        choice,
        options.changed(reference=parser, **contexts),
        lambda request: Ticket(analyst.service.score(request, progress)),
    )
    if result.parse and (accuracy := accuracy_note(spec := result.parse.scores.spec, choice.language)):
        log.info("%s predicted the reference tree. %s", spec.title, accuracy)
    return report(result)


def report(result: Result) -> Report[Result]:
    options, spec = result.options, result.spec
    shown = result.sentence, result.scores, result.decoding
    has_context = bool(options.before or options.after or options.context)
    return Report(
        options.changed(
            text=result.sentence.text, language=result.choice.language, reference=_tree_source(result)
        ),
        result,
        "",
        {},
        partial(json_record, *shown),
        partial(arcs_text, *shown),
        methods,
        [*ignored_by(spec, result.decoding, has_context), *result.warnings],
        [spec.for_record() | {"gives_tree": "decoder" in spec.refusals()}],
    )


def export_of(reports: Sequence[Report[Result]], is_pair: bool = False) -> Export:
    """One sentence under one model or several, or the two sentences of a pair."""
    results = [each.basis for each in reports]
    second = results.pop() if is_pair else None
    first = results[0]
    return Export(
        first.sentence,
        [each.scores for each in results],
        first.decoding,
        symmetrised=first.options.symmetrised,
        pair=(second.sentence, second.scores) if second else None,
        surprisal=first.options.surprisal and len(reports) == 1,
        reports=reports,
    )


def methods(record: Record) -> str:
    options, [model], reference = record["options"], record["models"], record["reference"]
    context = " and ".join(f"“{text}” {side} it" for side, text in record["context"].items())
    lines = [
        f"{said.program(record)}, to score “{options['text']}” as one sentence.",
        *said.choices({**record, "scheme": reference["rewritten_by"] if reference else ()}),
        *said.scores(
            {**record, "precision": {model["name"]: record["precision"]}},
            f"the sentence with {context}" if context else "the sentence on its own",
        ),
        *(() if model["gives_tree"] else said.trees(record)),
    ]
    if reference:
        source = "" if options["reference"] in (None, reference["origin"]) else f" ({options['reference']})"
        lines.append(f"The reference tree was {reference['origin']}{source}.")
    return " ".join(lines)


def _context(side: str, options: Options, choice: Choice) -> str:
    """In the form that the sentence has: typed, or split at spaces."""
    given: Given = getattr(options, side)
    if not isinstance(given, str):
        sentence = from_object(given, side, choice.language)
    elif isinstance(options.text, str) or not given.strip():
        return given
    else:
        sentence = from_text(given, choice.language)
    return " ".join(sentence.words) if choice.already_split else sentence.text


def _tree_source(result: Result) -> str | None:
    """What really gave the reference tree, so that equal results have equal signatures."""
    sentence, treebank = result.annotated, result.choice.treebank
    if result.parse:
        return result.parse.scores.spec.name
    if all(head is None for head in sentence.heads):
        return NO_PARSER
    if sentence.origin is Origin.EDITED or not treebank:
        return str(sentence.origin)
    return None if treebank.name == DEMO else treebank.name
