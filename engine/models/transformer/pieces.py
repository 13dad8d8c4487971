"""Cutting words into a model's pieces, and framing them with its special tokens."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.models.protocol import Passage, Span
from engine.models.transformer.framing import USUAL, Framing

SPACE_MARK = "▁"  # SentencePiece's
WORDS_REMEMBERED = 20_000


class Piece(NamedTuple):
    token: int
    start: int  # the characters of its word that it stands for
    end: int


@dataclass(frozen=True, eq=False)
class Framed:
    """A passage as the model's input."""

    ids: list[int]
    bounds: NDArray[np.int64]  # word i of the sentence is ids[bounds[i] : bounds[i + 1]]
    pieces: NDArray[np.int32]  # as in `ScoreTable`
    unknown: tuple[int, ...]


class PieceSplitter:
    """Tokenises each word on its own, so that no piece straddles two words. Not thread-safe."""

    def __init__(self, tokenizer: Any, left_to_right: bool, framing: Framing = USUAL) -> None:
        self.tokenizer = tokenizer
        self._left_to_right = left_to_right
        self._separates_left = framing.separates_left and not left_to_right
        self.opening, self._closing = self._frame_tokens(framing)
        stand_ins = (tokenizer.unk_token_id, tokenizer.eos_token_id, *self.opening, 0)
        self._unknown = next(token for token in stand_ins if token is not None)
        self._special = set(tokenizer.all_special_ids) - {self._unknown}
        self._backend = getattr(tokenizer, "backend_tokenizer", None)
        self._marks_every_word = any(token.startswith(SPACE_MARK) for token in tokenizer.tokenize("a"))
        self._encode = lru_cache(WORDS_REMEMBERED)(self._tokenise)

    def frame(self, passage: Passage) -> Framed:
        """`[CLS] left [SEP] sentence right [SEP]`, or for a left-to-right model `<s> left sentence`."""
        ids = (self.opening if passage.opened else []) + self._tokens(passage.left, opens_text=True)
        if passage.left and self._separates_left:
            ids += self._closing[:1]
        words = self.split(passage.sentence, opens_text=not passage.left or self._separates_left)
        bounds = np.array(list(accumulate(map(len, words), initial=len(ids))))
        ids += [piece.token for word in words for piece in word]
        if not self._left_to_right:
            ids += self._tokens(passage.right, opens_text=False) + self._closing
        elif passage.reads_end:  # any token will do, since only its place is read
            ids += self.opening
        starts = list(accumulate(map(len, passage.sentence.words), initial=0))
        pieces = [(i, starts[i] + p.start, starts[i] + p.end) for i, word in enumerate(words) for p in word]
        unknown = tuple(i for i, word in enumerate(words) if any(p.token == self._unknown for p in word))
        return Framed(ids, bounds, np.array(pieces, np.int32).reshape(-1, 3), unknown)

    def split(self, span: Span, opens_text: bool = True) -> list[list[Piece]]:
        words: list[list[Piece]] = []
        for word, space in zip(span.words, span.space_before, strict=True):
            if not words:
                pieces = self._encode(word, "" if opens_text else " ")
            elif word.lower() == "n't" and (joined := self._with_letter(words[-1][-1], word[0])):
                words[-1][-1] = joined
                pieces = [Piece(p.token, p.start + 1, p.end + 1) for p in self._glued(word[1:])]
            else:
                pieces = self._encode(word, " ") if space else self._glued(word)
            words.append(self._as_plain_text(pieces, word) or [Piece(self._unknown, 0, len(word))])
        return words

    def _tokens(self, span: Span, opens_text: bool) -> list[int]:
        return [piece.token for word in self.split(span, opens_text) for piece in word]

    def _with_letter(self, piece: Piece, letter: str) -> Piece | None:
        """`did` + `n` → `didn`, the way the model saw "didn't" in training, if the vocabulary has it."""
        token = self.tokenizer.convert_ids_to_tokens(piece.token)
        word_end = "</w>" if token.endswith("</w>") else ""  # XLM's mark
        for cased in (letter, letter.lower()):
            joined = self.tokenizer.convert_tokens_to_ids(token.removesuffix(word_end) + cased + word_end)
            if joined not in (None, self._unknown) and (cased == letter or token == token.lower()):
                return Piece(joined, piece.start, piece.end + 1)
        return None

    def _tokenise(self, word: str, lead: str) -> list[Piece]:
        lead = "" if self._marks_every_word else lead
        encoded = self.tokenizer(
            lead + word,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=self._backend is not None,
            verbose=False,
        )
        if self._backend is None:
            return self._placed(encoded["input_ids"], word)
        # Each piece runs up to the next, so a character that is cut into bytes goes to its last piece.
        cuts = [max(0, start - len(lead)) for start, _ in encoded["offset_mapping"]] + [len(word)]
        return [Piece(token, cuts[at], cuts[at + 1]) for at, token in enumerate(encoded["input_ids"])]

    def _glued(self, word: str) -> list[Piece]:
        """A word with no space before it. SentencePiece marks a space before any text, so take that off."""
        if not self._marks_every_word or self._backend is None:
            return self._encode(word, "")
        normalizer, pre_tokenizer = self._backend.normalizer, self._backend.pre_tokenizer
        text = normalizer.normalize_str(word) if normalizer else word
        parts = [part for part, _ in pre_tokenizer.pre_tokenize_str(text)] if pre_tokenizer else [text]
        parts[:1] = [part.removeprefix(SPACE_MARK) for part in parts[:1]]
        return self._placed(
            [t.id for part in parts if part for t in self._backend.model.tokenize(part)], word
        )

    def _placed(self, tokens: list[int], word: str) -> list[Piece]:
        """Offsets by the pieces' lengths, for tokenizers that report none."""
        names = self.tokenizer.convert_ids_to_tokens(tokens)
        lengths = (len(name.removeprefix("##").removesuffix("</w>").lstrip(SPACE_MARK)) for name in names)
        cuts = [min(cut, len(word)) for cut in accumulate(lengths, initial=0)]
        return [Piece(token, cuts[index], cuts[index + 1]) for index, token in enumerate(tokens)]

    def _as_plain_text(self, pieces: list[Piece], word: str) -> list[Piece]:
        """Some vocabularies list `<s>` among their ordinary pieces; a typed one is spelled out instead."""
        plain = []
        for piece in pieces:
            if piece.token not in self._special:
                plain.append(piece)
                continue
            for at in range(piece.start, piece.end):
                plain += [
                    Piece(p.token, at, at + 1) for p in self._glued(word[at]) if p.token not in self._special
                ]
        return plain

    def _frame_tokens(self, framing: Framing) -> tuple[list[int], list[int]]:
        tokenizer = self.tokenizer
        bare, framed = tokenizer("a", add_special_tokens=False)["input_ids"], tokenizer("a")["input_ids"]
        at = framed.index(bare[0])
        opening, closing = framed[:at], framed[at + len(bare) :]
        if not self._left_to_right:
            return [tokenizer.cls_token_id] if framing.opens_with_cls else opening, closing
        # The first word needs something to be predicted from.
        starts = (
            *(opening if framing.opens_as_tokenizer else ()),
            tokenizer.bos_token_id,
            tokenizer.get_vocab().get(framing.start) if framing.start else None,
            tokenizer.eos_token_id,
            *opening,
        )
        return [token for token in starts if token is not None][:1], []
