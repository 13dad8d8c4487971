"""The study of Wisniewski & Lacroix 2017: is a treebank easier to parse in UD, or under each rule?"""

from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import chain
from pathlib import Path

from engine.errors import CpmiError
from engine.progress import Progress, silent
from engine.schemes.labels import count_labels, not_ud_warning
from engine.schemes.options import DEFAULTS, Options
from engine.schemes.rules import PAPER_RULES
from engine.schemes.transform import check_rules, transform_sentence, with_ud_version
from engine.tasks.parser_study.parser.arc_eager import EPOCHS
from engine.tasks.parser_study.parser.encoding import EncodedTrees, Vocabulary
from engine.tasks.parser_study.results import UD, ParserStudy, SchemeResult
from engine.tasks.parser_study.runner import run_tasks
from engine.tasks.parser_study.splits import Splits, load_splits
from engine.tasks.parser_study.tasks import Measuring, Task, Training
from engine.treebank.sentence import Sentence, Treebank

RUNS = 3
SEEDS = 2**32

Parts = tuple[tuple[Sentence, ...], ...]  # train, dev, test


def run_study(
    source: str | Path | Treebank | Splits,
    rules: Sequence[str] = PAPER_RULES,
    *,
    runs: int = RUNS,
    seed: int = 0,
    epochs: int = EPOCHS,
    options: Options = DEFAULTS,
    encoding: str | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> ParserStudy:
    """Train on UD and on each rule by itself, with the seeds `seed`, `seed + 1`, ...

    Tasks go to `executor`, or else to `workers` threads (one a core by default). To cancel, raise from
    `progress`: what has finished stays cached.
    """
    check_rules(rules)
    _check_numbers(runs, seed, epochs, workers)
    splits = source if isinstance(source, Splits) else load_splits(source, seed, encoding, progress)
    foreign = not_ud_warning(count_labels(splits.train + splits.dev + splits.test), splits.name)
    notes = [*splits.notes, *([foreign] if foreign else [])]

    corpora = _rewrite(splits, rules, options, progress)
    unchanged = tuple(rule for rule in dict.fromkeys(rules) if rule not in corpora)
    if unchanged:
        notes.append(f"Left out, as they change nothing in {splits.name}: {', '.join(unchanged)}.")

    trainings = {
        rule: [Training(train, test, seed + run, epochs) for run in range(runs)]
        for rule, (train, _, test) in corpora.items()
    }
    measuring = {rule: Measuring(train, dev) for rule, (train, dev, _) in corpora.items()}
    tasks: list[Task] = [*chain.from_iterable(trainings.values()), *measuring.values()]
    figures = run_tasks(tasks, f"Training parsers on {splits.name}", executor, workers, progress)
    schemes = {
        rule: SchemeResult(
            rule,
            changed_heads=int((test.heads != corpora[UD][-1].heads).sum()),
            runs=tuple(figures[task]["uas"] for task in trainings[rule]),
            measures=figures[measuring[rule]],
        )
        for rule, (_, _, test) in corpora.items()
    }
    return ParserStudy(
        treebank=splits.name,
        seed=seed,
        epochs=epochs,
        train_words=sum(map(len, splits.train)),
        test_words=sum(len(sentence.scored) for sentence in splits.test),
        ud=schemes.pop(UD, None),
        transformed=tuple(schemes.values()),
        unchanged=unchanged,
        notes=tuple(notes),
    )


def _check_numbers(runs: int, seed: int, epochs: int, workers: int | None) -> None:
    for name, number in (("runs", runs), ("epochs", epochs), ("workers", workers)):
        if number is not None and number < 1:
            raise CpmiError(f"The number of {name} must be at least 1, not {number}.")
    if not 0 <= seed <= SEEDS - runs:
        raise CpmiError(f"The seed must be between 0 and {SEEDS - runs}, not {seed}.")


def _rewrite(
    splits: Splits, rules: Sequence[str], options: Options, progress: Progress
) -> dict[str, list[EncodedTrees]]:
    """Train, dev and test under each rule that changes something, and under UD if any does."""
    options = with_ud_version(options, splits.train + splits.dev + splits.test)
    original = (splits.train, splits.dev or splits.test, splits.test)
    corpora = {}
    for done, rule in enumerate(dict.fromkeys(rules)):
        progress(f"Rewriting {splits.name}", done, len(rules))
        parts = tuple(tuple(transform_sentence(each, [rule], options) for each in part) for part in original)
        if parts != original:
            corpora[rule] = _encode(parts)
    return {UD: _encode(original), **corpora} if corpora else {}


def _encode(parts: Parts) -> list[EncodedTrees]:
    vocabulary = Vocabulary.of(parts[0])
    return [vocabulary.encode(part) for part in parts]
