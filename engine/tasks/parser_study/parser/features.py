"""The 72 feature templates of Zhang & Nivre 2011, each hashed to a 64-bit key.

S0 is the top of the stack and N0, N1, N2 the front of the buffer; h is a head, l and r the outermost
dependents, h2, l2 and r2 the next ones. w: form, p: tag, L: label, vl and vr: numbers of dependents,
sl and sr: sets of their labels, d: the distance from S0 to N0.
"""

import hashlib

import numpy as np

from engine.tasks.parser_study.parser.compiled import kernel, scramble
from engine.tasks.parser_study.parser.transitions import (
    FORM,
    HEAD,
    LABEL,
    LABEL_SET,
    NEXT_INNER,
    OUTERMOST,
    TAG,
    VALENCY,
)

_GROUPS = {
    "single words": "S0.w+S0.p S0.w S0.p N0.w+N0.p N0.w N0.p N1.w+N1.p N1.w N1.p N2.w+N2.p N2.w N2.p",
    "pairs": "S0.w+S0.p+N0.w+N0.p S0.w+S0.p+N0.w S0.w+N0.w+N0.p S0.w+S0.p+N0.p S0.p+N0.w+N0.p "
    "S0.w+N0.w S0.p+N0.p N0.p+N1.p",
    "tag triples": "N0.p+N1.p+N2.p S0.p+N0.p+N1.p S0h.p+S0.p+N0.p S0.p+S0l.p+N0.p S0.p+S0r.p+N0.p "
    "S0.p+N0.p+N0l.p",
    "distance": "d+S0.w d+S0.p d+N0.w d+N0.p d+S0.w+N0.w d+S0.p+N0.p",
    "valency": "S0.w+S0.vr S0.p+S0.vr S0.w+S0.vl S0.p+S0.vl N0.w+N0.vl N0.p+N0.vl",
    "unigrams": "S0h.w S0h.p S0.L S0l.w S0l.p S0l.L S0r.w S0r.p S0r.L N0l.w N0l.p N0l.L",
    "third order": "S0h2.w S0h2.p S0h.L S0l2.w S0l2.p S0l2.L S0r2.w S0r2.p S0r2.L N0l2.w N0l2.p N0l2.L",
    "third-order triples": "S0.p+S0l.p+S0l2.p S0.p+S0r.p+S0r2.p S0.p+S0h.p+S0h2.p N0.p+N0l.p+N0l2.p",
    "label sets": "S0.w+S0.sr S0.p+S0.sr S0.w+S0.sl S0.p+S0.sl N0.w+N0.sl N0.p+N0.sl",
}
TEMPLATES = tuple(template for group in _GROUPS.values() for template in group.split())
FEATURES = len(TEMPLATES)

_POSITIONS = ("S0", "N0", "N1", "N2", "S0h", "S0h2", "S0l", "S0l2", "S0r", "S0r2", "N0l", "N0l2")
_ATTRIBUTES = {
    "w": FORM, "p": TAG, "L": LABEL, "vl": VALENCY, "vr": VALENCY + 1, "sl": LABEL_SET, "sr": LABEL_SET + 1,
}  # fmt: skip
_WORD_ATOMS = sorted({atom for template in TEMPLATES for atom in template.split("+")} - {"d"})
ATOMS = len(_WORD_ATOMS) + 1  # the distance comes last
_MOST_PARTS = 4

_ATOM_POSITION = np.array([_POSITIONS.index(atom.split(".")[0]) for atom in _WORD_ATOMS], np.uint8)
_ATOM_COLUMN = np.array([_ATTRIBUTES[atom.split(".")[1]] for atom in _WORD_ATOMS], np.uint8)


def _odd_number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True) | 1


def _tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A key is its template's offset plus a sum of atoms times factors. Unused parts have the factor 0."""
    parts, factors = np.zeros((FEATURES, _MOST_PARTS), np.uint8), np.zeros((FEATURES, _MOST_PARTS), np.int64)
    for feature, template in enumerate(TEMPLATES):
        for part, atom in enumerate(template.split("+")):
            parts[feature, part] = [*_WORD_ATOMS, "d"].index(atom)
            factors[feature, part] = _odd_number(f"{atom} in {template}")
    return np.array([_odd_number(template) for template in TEMPLATES], np.int64), parts, factors


_OFFSETS, _PARTS, _FACTORS = _tables()


@kernel
def extract(state: np.ndarray, top: int, front: int, atoms: np.ndarray, keys: np.ndarray) -> None:
    """Fill `keys` (FEATURES,), none of them 0. `atoms` (ATOMS,) is scratch space."""
    nothing = len(state) - 1
    head, left, right = state[top, HEAD], state[top, OUTERMOST], state[top, OUTERMOST + 1]
    front_left = state[front, OUTERMOST]
    positions = (
        top, front, min(front + 1, nothing), min(front + 2, nothing), head, state[head, HEAD],
        left, state[left, NEXT_INNER], right, state[right, NEXT_INNER],
        front_left, state[front_left, NEXT_INNER],
    )  # fmt: skip
    for atom in range(ATOMS - 1):
        atoms[atom] = state[positions[_ATOM_POSITION[atom]], _ATOM_COLUMN[atom]]
    atoms[ATOMS - 1] = 6 if front - top > 10 else min(front - top, 5)
    for feature in range(FEATURES):
        key = _OFFSETS[feature]
        for part in range(_MOST_PARTS):
            key += atoms[_PARTS[feature, part]] * _FACTORS[feature, part]
        keys[feature] = scramble(key) or 1
