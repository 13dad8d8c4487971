"""A tree that the rules edit, and the inversion that several of them share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from engine.treebank.sentence import ROOT, Sentence


def base(label: str) -> str:
    """`det` for `det:predet`."""
    return label.partition(":")[0]


def between(word: int, one: int, other: int) -> bool:
    return one < word < other or other < word < one


def farthest_first(words: Collection[int], head: int) -> list[int]:
    return sorted(words, key=lambda word: (-abs(word - head), word))


@dataclass
class Tree:
    heads: list[int | None]  # words count from 0, and the root's head is ROOT, which is -1
    labels: list[str]
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, sentence: Sentence) -> "Tree":
        return cls(list(sentence.heads), list(sentence.labels), sentence.upos)

    def written_on(self, sentence: Sentence) -> Sentence:
        heads, labels = tuple(self.heads), tuple(self.labels)
        if (heads, labels) == (sentence.heads, sentence.labels):
            return sentence
        return replace(sentence, heads=heads, labels=labels)

    def children(self, head: int) -> list[int]:
        return [word for word, its_head in enumerate(self.heads) if its_head == head]

    def depth(self, word: int) -> int:
        depth = 0
        while (head := self.heads[word]) is not None and head != ROOT:
            word, depth = head, depth + 1
        return depth

    def triggers(self, is_trigger: Callable[[int], bool]) -> dict[int, list[int]]:
        """Head → its triggers from left to right, the heads from the top down.

        Rules ask once, before they change anything: they swap labels, so asking again would loop.
        """
        found: dict[int, list[int]] = {}
        for word, head in enumerate(self.heads):
            if head is not None and head != ROOT and self.heads[head] is not None and is_trigger(word):
                found.setdefault(head, []).append(word)
        return dict(sorted(found.items(), key=lambda item: (self.depth(item[0]), item[0])))

    def labelled(self, *labels: str) -> dict[int, list[int]]:
        """`triggers`, for the words that have one of these labels or a subtype of one."""
        return self.triggers(lambda word: self.labels[word] in labels or base(self.labels[word]) in labels)

    def attach(self, word: int, head: int, label: str) -> None:
        self.heads[word], self.labels[word] = head, label

    def take_place(self, word: int, of: int) -> None:
        self.heads[word], self.labels[word] = self.heads[of], self.labels[of]

    def invert(self, head: int, child: int) -> None:
        """Turn one arc round and swap the two labels (Wisniewski & Lacroix 2017, sections 3.1 and 3.2)."""
        for other in self.children(head):
            if between(child, other, head):  # its arc would cross the new one
                self.heads[other] = child
        label = self.labels[child]
        self.take_place(child, of=head)
        self.attach(head, child, label)

    def promote(self, label: str) -> None:
        """Words with this label become heads. Several on one head form a chain from the outermost one."""
        for head, function_words in self.labelled(label).items():
            for word in farthest_first(function_words, head):
                self.invert(head, word)
