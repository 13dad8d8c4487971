"""The same parser in plain Python: the benchmark's baseline, and the tests' reference."""

from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from engine.tasks.parser_study.parser.compiled import scramble
from engine.tasks.parser_study.parser.encoding import EncodedTrees
from engine.tasks.parser_study.parser.features import TEMPLATES

Action = tuple[str, int]
Feature = tuple[int, Any]
PICKERS = [itemgetter(*template.split("+")) for template in TEMPLATES]


class State:
    def __init__(self, corpus: EncodedTrees, start: int, stop: int) -> None:
        self.forms, self.tags, self.gold, self.gold_labels = (
            [-1, *column[start:stop].tolist()]
            for column in (corpus.forms, corpus.tags, corpus.heads, corpus.labels)
        )
        self.stack, self.buffer = [0], list(range(1, stop - start + 1))
        self.heads: dict[Any, int] = {}
        self.labels: dict[Any, int] = {}
        self.dependents: dict[tuple[Any, str], list[int]] = {}  # by head and side, outermost first

    def features(self) -> list[Feature]:
        top, front = self.stack[-1], self.buffer[0]
        words = dict(zip(("N0", "N1", "N2"), [*self.buffer[:3], None, None], strict=False))
        words |= {"S0": top, "S0h": self.heads.get(top), "S0h2": self.heads.get(self.heads.get(top))}
        atoms: dict[str, Any] = {"d": 6 if front - top > 10 else min(front - top, 5)}
        for name, side in (("S0", "l"), ("S0", "r"), ("N0", "l")):
            dependents = self.dependents.get((words[name], side), [])
            words[name + side], words[f"{name}{side}2"], *_ = *dependents, None, None
            atoms[f"{name}.v{side}"] = len(dependents)
            atoms[f"{name}.s{side}"] = frozenset(self.labels[word] for word in dependents)
        for name, word in words.items():
            atoms[f"{name}.w"] = None if word is None else self.forms[word]
            atoms[f"{name}.p"] = None if word is None else self.tags[word]
            atoms[f"{name}.L"] = self.labels.get(word)
        return [(number, pick(atoms)) for number, pick in enumerate(PICKERS)]

    def allows(self, move: str) -> bool:
        top = self.stack[-1]
        return {"reduce": top in self.heads, "left": top != 0 and top not in self.heads}.get(move, True)

    def costs(self, actions: list[Action]) -> Iterator[int]:
        top, front, gold = self.stack[-1], self.buffer[0], self.gold
        ahead = sum(gold[word] == top for word in self.buffer)
        waiting = sum(gold[word] == front and word not in self.heads for word in self.stack[1:])
        unlabelled = {
            "shift": waiting + (gold[front] in self.stack),
            "reduce": ahead,
            "left": ahead + (gold[top] in self.buffer[1:]),
            "right": waiting + (gold[front] in self.stack[:-1] + self.buffer),
        }
        wanted = {"left": (gold[top] == front, top), "right": (gold[front] == top, front)}
        for move, label in actions:
            is_gold, dependent = wanted.get(move, (False, 0))
            yield unlabelled[move] + (is_gold and label != self.gold_labels[dependent])

    def apply(self, move: str, label: int) -> None:
        top, front = self.stack[-1], self.buffer[0]
        if move in ("left", "right"):
            head, dependent = (front, top) if move == "left" else (top, front)
            self.heads[dependent], self.labels[dependent] = head, label
            self.dependents.setdefault((head, move[0]), []).insert(0, dependent)
        if move in ("left", "reduce"):
            self.stack.pop()
        else:
            self.stack.append(self.buffer.pop(0))


class PlainParser:
    def __init__(self, corpus: EncodedTrees) -> None:
        self.corpus = corpus
        arcs = [(move, label) for label in range(corpus.labels.max() + 1) for move in ("left", "right")]
        self.actions = [("shift", 0), ("reduce", 0), *arcs]
        self.weights: dict[Feature, dict[Action, float]] = {}
        self.timed: dict[tuple[Feature, Action], int] = {}
        self.steps = 0

    def train(self, seed: int, epochs: int) -> None:
        random, spans = np.random.RandomState(seed), list(pairwise(self.corpus.starts.tolist()))
        for epoch in range(epochs):
            order, salt = random.permutation(len(spans)), int(random.randint(1 << 62, dtype=np.int64))
            for sentence in order:
                state = State(self.corpus, *spans[sentence])
                while state.buffer:
                    self._step(state, follow=epoch >= 2 and scramble(salt + self.steps) % 10 < 9)
        for (feature, action), timed in self.timed.items():
            self.weights[feature][action] -= timed / self.steps

    def parse(self, corpus: EncodedTrees) -> list[int]:
        heads = []
        for start, stop in pairwise(corpus.starts.tolist()):
            state = State(corpus, start, stop)
            while state.buffer:
                scores = self._scores(state, state.features())
                state.apply(*max(scores, key=scores.__getitem__))
            words = range(1, stop - start + 1)
            roots = [word for word in words if state.heads.get(word) == 0]
            root = (roots or [word for word in words if word not in state.heads])[0]
            heads += [state.heads.get(word, 0 if word == root else root) for word in words]
        return heads

    def _scores(self, state: State, features: list[Feature]) -> dict[Action, float]:
        scores = dict.fromkeys(self.actions, 0.0)
        for feature in features:
            for action, weight in self.weights.get(feature, {}).items():
                scores[action] += weight
        moves = {move for move in ("shift", "reduce", "left", "right") if state.allows(move)}
        return {action: score for action, score in scores.items() if action[0] in moves}

    def _step(self, state: State, follow: bool) -> None:
        features = state.features()
        scores = self._scores(state, features)
        costs = dict(zip(scores, state.costs(list(scores)), strict=True))
        lowest = min(costs.values())
        predicted = max(scores, key=scores.__getitem__)
        correct = max((action for action in scores if costs[action] == lowest), key=scores.__getitem__)
        if costs[predicted] != lowest:
            for feature in features:
                row = self.weights.setdefault(feature, {})
                for action, change in ((correct, 1), (predicted, -1)):
                    row[action] = row.get(action, 0) + change
                    self.timed[feature, action] = self.timed.get((feature, action), 0) + change * self.steps
        self.steps += 1
        state.apply(*(predicted if follow else correct))
