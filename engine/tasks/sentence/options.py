"""The options of `cpmi parse`."""

from pydantic import field_validator

from engine.errors import CpmiError
from engine.report.options import Given, Names, option, shown
from engine.schemes.rules import RULES
from engine.tasks.options import MODEL_HELP, RULE_NAMES, Decoded, Scored

OUR_PARSER, NO_PARSER = "reference", "none"  # ours is the shipped one that suits the language


class Options(Decoded, Scored):
    """Score one sentence and print its tree."""

    task = "parse"
    tables = ()

    text: Given = option(..., "The sentence.")
    model: Given = option(None, MODEL_HELP, metavar="NAME", said="")
    words: bool = option(False, "The text is already split at spaces.", said="It came split into words.")
    punctuation: bool = option(
        False,
        "Score pairs with punctuation too. Trees never use them.",
        said="Pairs with punctuation were scored too.",
    )
    before: Given = option("", "Text that the model reads before the sentence.", metavar="TEXT", said="")
    after: Given = option("", "Text that the model reads after the sentence.", metavar="TEXT", said="")
    context: int = option(
        0,
        "Let the model read a treebank's neighbouring sentences, up to N words in all.",
        least=0,
        metavar="N",
        said="",
    )
    reference: str | None = option(
        None,
        "The tree to compare with: a CoNLL-U file that has the sentence, `reference` (our parser), "
        "`spacy:PIPELINE` or `none`.",
        metavar="NAME",
        said="",
    )
    scheme: Names = option(
        (), f"Rewrite the reference tree by a rule ({RULE_NAMES}).", metavar="RULE", said=""
    )
    surprisal: bool = option(False, "In a diagram, show each word's surprisal under it.", moves=False)
    pieces: bool = option(
        False,
        "A word's surprisal is the plain sum over its pieces.",
        said="A word's surprisal was the plain sum over its pieces.",
    )
    symmetrised: bool = option(
        False, "In a matrix, show the one score for each pair that the tree is built from.", moves=False
    )

    @field_validator("scheme")
    @classmethod
    def _known_rules(cls, rules: Names) -> Names:
        if not set(rules) <= set(RULES):
            raise CpmiError(f"scheme must be {RULE_NAMES}, not {shown(rules)}.")
        return rules
