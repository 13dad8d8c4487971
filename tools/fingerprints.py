"""Note which sentences the shipped parsers learnt from: python -m tools.fingerprints"""

from engine.files import write_whole
from engine.models.trained.parser_facts import SEEN_SUFFIX, fingerprints
from engine.paths import SHIPPED_WEIGHTS
from engine.training.multilingual_data import load_sources
from engine.treebank.load import load_treebank

if __name__ == "__main__":
    learnt = {
        "reference": load_treebank("UD_English-EWT", "train").sentences,
        "reference-multi": [sentence for source in load_sources() for sentence in source.train],
    }
    for name, sentences in learnt.items():
        marks = sorted(set(fingerprints(sentences)))
        write_whole(SHIPPED_WEIGHTS / f"{name}{SEEN_SUFFIX}", bytes.fromhex("".join(marks)))
