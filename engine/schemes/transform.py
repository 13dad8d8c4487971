"""Rewriting UD trees so that function words are heads. Heads and labels change, and a comment says so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.errors import CpmiError, log
from engine.schemes.labels import count_labels, not_ud_warning, ud_version
from engine.schemes.options import DEFAULTS, Options
from engine.schemes.rules import RULES
from engine.schemes.tree import Tree
from engine.treebank.sentence import Sentence, Treebank


@dataclass(frozen=True)
class Transformed:
    treebank: Treebank
    changed_heads: int  # words whose head differs from the input's, punctuation included
    changed_sentences: int
    without_heads: int  # sentences that passed through unchanged, for lack of a tree
    ud_version: int
    warnings: tuple[str, ...]


def check_rules(rules: Sequence[str]) -> None:
    for name in rules:
        if name not in RULES:
            raise CpmiError(f"Unknown rule {name!r}. The rules are: {', '.join(RULES)}.")


def transform_sentence(sentence: Sentence, rules: Sequence[str], options: Options = DEFAULTS) -> Sentence:
    """Apply the rules in the order given. A sentence that does not change is returned itself.

    One sentence may not show its UD version: pass its treebank's in `options`, where there is one.
    """
    check_rules(rules)
    if not sentence.has_tree:
        return sentence
    options = with_ud_version(options, [sentence])
    for name in rules:
        tree = Tree.of(sentence)
        RULES[name].apply(tree, options)
        if (rewritten := tree.written_on(sentence)) is not sentence:
            sentence = rewritten.with_scheme((*sentence.scheme, name))
    return sentence


def transform_treebank(
    treebank: Treebank, rules: Sequence[str], options: Options = DEFAULTS, *, warn: bool = True
) -> Transformed:
    """Apply the rules in the order given. The warnings are logged too, unless `warn` is off."""
    check_rules(rules)
    labels = count_labels(treebank.sentences)
    version = options.ud_version or ud_version(labels)
    options = replace(options, ud_version=version)
    warnings = [warning] if rules and (warning := not_ud_warning(labels, treebank.name)) else []
    without_heads = sum(not sentence.has_tree for sentence in treebank.sentences)
    if without_heads:
        warnings.append(
            f"Sentences without heads pass through unchanged: {without_heads:,} of {len(treebank):,} "
            f"in {treebank.name}."
        )
    sentences = treebank.sentences
    for name in rules:
        before, sentences = sentences, tuple(transform_sentence(each, [name], options) for each in sentences)
        if all(old is new for old, new in zip(before, sentences, strict=True)):
            warnings.append(f"The rule {name} changes nothing in {treebank.name}.")
    if warn:
        for message in warnings:
            log.warning(message)
    moved = [len(moved_words(old, new)) for old, new in zip(treebank.sentences, sentences, strict=True)]
    origin = treebank.origin.rewritten if any(each.scheme for each in sentences) else treebank.origin
    return Transformed(
        treebank=replace(treebank, sentences=sentences, origin=origin),
        changed_heads=sum(moved),
        changed_sentences=sum(map(bool, moved)),
        without_heads=without_heads,
        ud_version=version,
        warnings=tuple(warnings),
    )


def with_ud_version(options: Options, sentences: Sequence[Sentence]) -> Options:
    """The options, with the UD version that these sentences show if none was chosen."""
    if options.ud_version:
        return options
    return replace(options, ud_version=ud_version(count_labels(sentences)))


def moved_words(before: Sentence, after: Sentence) -> list[int]:
    """The words whose head differs."""
    return [word for word, (old, new) in enumerate(zip(before.heads, after.heads, strict=True)) if old != new]
