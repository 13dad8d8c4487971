"""A small language with a known grammar, and a tiny encoder that knows its words."""

import random
from dataclasses import replace

import numpy as np

from engine.models.passage import span_of
from engine.models.protocol import Passage
from engine.training.loops import TrainingData
from tests.support import sentence

NOUNS, VERBS, ADJECTIVES = ["cat", "dog", "owl", "foxes"], ["sees", "likes", "hears"], ["old", "red"]


def toy_sentence(chance):
    def phrase(label):
        adjectives = [(word, "amod", "ADJ") for word in chance.sample(ADJECTIVES, chance.randint(0, 2))]
        return [("the", "det", "DET"), *adjectives, (chance.choice(NOUNS), label, "NOUN")]

    subject, thing = phrase("nsubj:outer"), phrase("obj")
    verb, end = len(subject) + 1, len(subject) + len(thing) + 1
    heads = [*[verb - 1] * (len(subject) - 1), verb, 0, *[end] * (len(thing) - 1), verb, verb]
    rows = [*subject, (chance.choice(VERBS), "root", "VERB"), *thing, (".", "punct", "PUNCT")]
    words, labels, tags = (" ".join(column) for column in zip(*rows, strict=True))
    made = sentence(words, " ".join(map(str, heads)), labels, tags)
    return replace(made, xpos=tuple(tag[:2].lower() for tag in made.upos))


def toy_splits(count):
    chance = random.Random(0)
    return TrainingData("toy", *([toy_sentence(chance) for _ in range(size)] for size in (count, 20, 20)))


def save_toy_encoder(folder):
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", ".", "fox", "##es"]
    pieces += [*NOUNS[:-1], *VERBS, *ADJECTIVES]
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertForMaskedLM(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


def passage(words):
    return Passage(span_of(sentence(words)))


def table(scorer, words):
    """The last table, with every entry wanted."""
    count = len(words.split())
    *_, last = scorer.fill(passage(words), np.ones((count, count), bool))
    return last
