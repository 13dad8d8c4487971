"""Checks and times a GPU in every precision, against the CPU and the plain way. It prints Markdown.

make gpu-check [ARGS="--device cuda:1 --model mbert"]

It needs only torch, transformers and platformdirs; with numba it compares trees too. A model that cannot be
downloaded is built from its config with random weights, which take the same time.
"""

import argparse
import copy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.plain_way import plain_left_to_right_table, plain_table, processor, timed
from engine.errors import CpmiError, first_line
from engine.models import hub
from engine.models.device import choose_device
from engine.models.protocol import Passage, Span
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.models.transformer.pretrained import Pretrained
from engine.models.transformer.scorers import WordScorer
from engine.trees.decoding import DEFAULT_DECODING, decode

ENDINGS = (
    "said that the old lighthouse on the cliff would be repainted before the first big storms of winter came",
    "keeps the keys to the cabinet in a small wooden box that her grandmother once bought in a market",
)
NAMES = "Anna Maria Laura Emma Sarah Julia Clara Alice Helen Rose Grace Jane Mary Lucy Kate Eva".split()  # noqa: SIM905
# Each begins differently, or a left-to-right model would compute only one of them.
SENTENCES = [f"{name} {ENDINGS[at % 2]}".split() for at, name in enumerate(NAMES)]
COMPARED = 2  # sentences that the CPU and the plain way score too
TOLERANCE = 1e-3
SMALL = {"num_hidden_layers": 2, "hidden_size": 48, "vocab_size": 200}
COLUMNS = "Model", "Way", "s a sentence", "× plain", "× CPU", "Largest difference", "Same edges"


@dataclass
class Way:
    name: str
    score: Callable[[], Callable[[list[Passage]], list[np.ndarray]]]  # sets up, and gives what to time
    is_exact: bool = False
    count: int = COMPARED
    tf32: bool = False


def load(spec: ModelSpec, small: bool) -> tuple[Any, Any, str]:
    """The model on the CPU, its tokenizer, and its title."""
    loader = transformers.AutoModelForCausalLM if spec.left_to_right else transformers.AutoModelForMaskedLM
    try:
        folder = hub.fetch(spec)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        return loader.from_pretrained(folder, dtype=torch.float32).eval(), tokenizer, spec.title
    except Exception as error:  # whatever stands in the way, the timings can still be had
        print(f"{spec.title} is built from its config: {first_line(error)}", file=sys.stderr)
    sizes = {"num_hidden_layers": spec.layer_count, "hidden_size": spec.hidden_size}
    sizes = SMALL if small else sizes | {"vocab_size": spec.vocabulary_size}
    heads = {"num_attention_heads": 4 if small else spec.hidden_size // 64}
    wide = {"intermediate_size": 4 * sizes["hidden_size"], "hidden_dim": 4 * sizes["hidden_size"]}
    torch.manual_seed(0)
    model = loader.from_config(transformers.AutoConfig.for_model(spec.architecture, **sizes, **heads, **wide))
    words = sorted({word for sentence in SENTENCES for word in sentence})
    pieces = [piece for word in words for piece in ([word[:6], f"##{word[6:]}"] if word[8:] else [word])]
    tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces])
    vocabulary = {token: at for at, token in enumerate(tokens)}
    tokenizer = transformers.BertTokenizer(vocabulary, do_lower_case=False, bos_token="[CLS]")
    return model.eval(), tokenizer, f"{spec.title} (random weights)"


def ways(spec: ModelSpec, model: Any, tokenizer: Any, device: torch.device) -> list[Way]:
    def placed(place: Any, precision: str = "float32") -> Any:
        return copy.deepcopy(model).to(place, getattr(torch, precision))

    def tuned(place: Any, precision: str = "float32", budget: float = 1, together: bool = True) -> Any:
        scorer = WordScorer(
            Pretrained(placed(place, precision), tokenizer, spec.transformer, spec.left_to_right, spec.title)
        )
        scorer.token_budget = int(scorer.token_budget * budget)

        def score(passages: list[Passage]) -> list[np.ndarray]:
            drafts = [scorer.draft(each, np.ones((len(each.sentence),) * 2, bool)) for each in passages]
            for group in [drafts] if together else [[draft] for draft in drafts]:
                list(scorer.advance(group))
            return [draft.table().values for draft in drafts]

        return score

    def plain() -> Any:
        frame, own = (
            Pretrained(placed("cpu"), tokenizer, spec.transformer, spec.left_to_right, spec.title).frame,
            placed(device),
        )
        masked = partial(plain_table, mask_id=tokenizer.mask_token_id)
        table: Any = plain_left_to_right_table if spec.left_to_right else masked
        return lambda passages: [table(own, frame(each)) for each in passages]

    many = COMPARED if device.type == "cpu" else len(SENTENCES)
    here, exact = partial(tuned, device), partial(Way, is_exact=True, count=many)
    return [
        Way("CPU, float32", partial(tuned, "cpu"), is_exact=True),
        Way("Plain way, float32", plain, is_exact=True),
        exact("float32", here),
        exact("float32, sentence by sentence", partial(here, together=False)),
        exact("float32, batches ¼ the size", partial(here, budget=0.25)),
        exact("float32, batches twice the size", partial(here, budget=2)),
        *([Way("TF32", here, count=many, tf32=True)] if device.type == "cuda" else []),
        *(Way(precision, partial(here, precision), count=many) for precision in ("bfloat16", "float16")),
    ]


def measure(way: Way) -> tuple[float, list[np.ndarray]]:
    """Reading the results waits for the device, so the time is the whole time."""
    passages = [Passage(Span(tuple(words), (False,) + (True,) * (len(words) - 1))) for words in SENTENCES]
    torch.set_float32_matmul_precision("high" if way.tf32 else "highest")
    score = way.score()
    score(passages[: way.count] if way.count > COMPARED else passages[-1:])  # warm up
    seconds, tables = timed(score, passages[: way.count])
    return seconds / way.count, tables[:COMPARED]


def same_edges(tables: list[np.ndarray], others: list[np.ndarray]) -> str:
    if not find_spec("numba"):
        return "needs numba"

    def tree(table: np.ndarray, known: np.ndarray) -> frozenset:
        scores = np.where(known, table.diagonal()[:, None] - table, 0).astype(np.float64)
        return decode(scores, range(len(table)), DEFAULT_DECODING)

    pairs = [(tree(a, np.isfinite(b)), tree(b, np.isfinite(b))) for a, b in zip(tables, others, strict=True)]
    return f"{sum(len(a & b) for a, b in pairs)} of {sum(len(b) for _, b in pairs)}"


def check(spec: ModelSpec, device: torch.device, small: bool) -> bool:
    """Prints a row for each way. One that fails says why, and the rest go on."""
    model, tokenizer, title = load(spec, small)
    on_cpu, plain, *others = ways(spec, model, tokenizer, device)
    cpu_seconds, expected = measure(on_cpu)
    plain_seconds, passed = np.nan, True
    for way in (plain, on_cpu, *others):
        try:
            seconds, tables = (cpu_seconds, expected) if way is on_cpu else measure(way)
        except Exception as error:
            print(
                f"| {title} | {way.name} | FAILED: {first_line(error).replace('|', '/')} | | | | |",
                flush=True,
            )
            passed &= not way.is_exact
            continue
        plain_seconds = seconds if way is plain else plain_seconds
        difference = max(np.nanmax(np.abs(a - b)) for a, b in zip(tables, expected, strict=True))
        is_wrong = way.is_exact and not difference < TOLERANCE
        passed &= not is_wrong
        speeds = f"{seconds:.3f} | {plain_seconds / seconds:.1f} | {cpu_seconds / seconds:.1f}"
        errors = f"{difference:.0e}{' WRONG' if is_wrong else ''} | {same_edges(tables, expected)}"
        print(f"| {title} | {way.name} | {speeds} | {errors} |", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--model", action="append")
    parser.add_argument("--small", action="store_true", help="shrink the models that are built from configs")
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        device = choose_device(options.device)
        specs = [resolve_model(name) for name in options.model or ("distilbert", "bert-base", "gpt2")]
    except CpmiError as error:
        parser.exit(2, f"{error}\n")
    if device.type == "cpu" and options.device == "auto":
        parser.exit(2, f"torch {torch.__version__} sees no GPU here. To check the CPU, add --device cpu.\n")
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    versions = f"torch {torch.__version__}, transformers {transformers.__version__}"
    print(f"Device: {name}. CPU: {processor()}. {versions}.")
    print("Sentences of 20 words. Differences, in nats, and edges are against the CPU.\n")
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    passed = all([check(spec, device, options.small) for spec in specs])  # noqa: C419
    print(f"\nfloat32 {'agrees' if passed else 'DOES NOT AGREE'} with the CPU within {TOLERANCE} nats.")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
