"""Each term is explained once, in the same words on every page."""

from engine.models.scores import SCORES

HELP = {
    "cpmi": "Contextualized pointwise mutual information: how much likelier the model finds a word when it "
    "can see another word than when that word is hidden. It is a log ratio, in nats.",
    "uuas": "Undirected unlabelled attachment score: the share of the linguists' arcs that the model's tree "
    "has too, ignoring direction, labels and punctuation.",
    "adjacent": "The baseline that links each word to the next and uses no model. A model has to beat it "
    "before its score says anything about syntax.",
    "margin": "The model's UUAS minus the adjacent baseline's.",
    "perplexity": "How surprised the model is by the words, each hidden in turn. Lower is less surprised.",
    "decoder": "How the tree with the highest total score is found. **Eisner** forbids crossing arcs "
    "(the tree is projective); **Prim** allows them.",
    "symmetrize": "A pair has two scores, one for each word as the target. Use their **sum**, the larger "
    "(**max**), the one with the earlier word as target (**upper**), or the later (**lower**).",
    "abs": "Count a strongly negative score as a strong tie too: the words depend on each other either way.",
    "scheme": "Universal Dependencies makes content words the heads. Each rule makes one kind of function "
    "word the head instead, in the order chosen. The model's tree stays; what it is scored against changes.",
    "context": "Words before and after that the model reads but that are not scored.",
    "score": "\n\n".join(f"**{score.title}.** {score.explanation}" for score in SCORES.values()),
}
