"""The options that several tasks share. `said=""` marks those that `methods.py` describes itself."""

from typing import Literal

from pydantic import field_validator

from engine.errors import CpmiError
from engine.report.options import Given, Names, TaskOptions, option, shown
from engine.schemes.rules import RULES

RULE_NAMES = " or ".join(", ".join(RULES).rsplit(", ", 1))
MODEL_HELP = (
    "A name from `cpmi models`, a Hugging Face id, a folder or a file. A colon may add a score from the same "
    "list. Without it, English gets `distilbert` and other languages get `mbert`."
)


def rules_in(given: Given) -> tuple[str, ...]:
    """Empty unless it names nothing but rules."""
    rules = tuple(map(str.strip, given.split("+"))) if isinstance(given, str) else ()
    return rules if set(rules) <= set(RULES) else ()


class Clustered(TaskOptions):
    workers: int | None = option(
        None, "Share the work among N processes on this machine.", least=1, metavar="N", moves=False
    )
    scheduler: str | None = option(None, "Use a running Dask cluster.", metavar="ADDRESS", moves=False)


class Encoded(TaskOptions):
    encoding: str | None = option(None, "The file's encoding, if it is not Unicode.", metavar="NAME", said="")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            b" ".decode(name or "utf-8", "ignore")
        except (LookupError, ValueError) as error:
            raise CpmiError(f"Unknown encoding {shown(name)}.") from error
        return name


class Scored(TaskOptions):
    """For a task that runs language models."""

    language: str | None = option(
        None,
        "The code of the text's language. Without it, the language is told from the text.",
        metavar="CODE",
        said="",
    )
    normalize: bool = option(
        True, "Keep the words as written, rather than give them straight quotes and the like.", said=""
    )
    seed: int = option(0, "For samples and the random baselines.", metavar="N", said="")
    precision: Literal["float32", "int8", "bfloat16", "float16"] = option(
        "float32",
        "`int8` is faster for BERT and its like on a CPU, and rounds the scores. 16 bits can be faster on a "
        "GPU, and change some arcs.",
        said="",
    )
    device: str = option("auto", "Where models run: auto, cpu, mps, cuda or cuda:N.", moves=False)

    @field_validator("language")
    @classmethod
    def _known_language(cls, code: str | None) -> str | None:
        from engine.treebank.typed import languages

        if code is not None and code not in languages():
            raise CpmiError(f"Unknown language {code!r}. Choose from {', '.join(sorted(languages()))}.")
        return code


class Compared(Scored):
    models: tuple[Given, ...] | None = option(None, MODEL_HELP, flag="model", metavar="NAME", said="")


class Decoded(TaskOptions):
    decoder: Literal["eisner", "prim"] = option(
        "eisner", "`eisner` forbids crossing arcs, and `prim` allows them.", said=""
    )
    symmetrize: Literal["sum", "max", "upper", "lower"] = option(
        "sum", "How a pair's two scores become one.", said=""
    )
    absolute: bool = option(False, "Take each score's absolute value first.", flag="abs", said="")


class Selected(TaskOptions):
    """The filters apply in the order of their fields."""

    treebank: Given = option(..., "A treebank's file, folder or name, `demo`, or raw text in a .txt file.")
    ids: Names = option(
        (),
        "Only the sentences with these ids.",
        metavar="A,B",
        commas=True,
        said="We chose sentences by their ids.",
    )
    min_words: int | None = option(
        None,
        "Only sentences of N words or more.",
        least=1,
        metavar="N",
        said="We kept sentences of at least {} words.",
    )
    max_words: int | None = option(
        None,
        "Only sentences of N words or fewer. Punctuation does not count.",
        least=1,
        metavar="N",
        said="We kept sentences of at most {} words.",
    )
    limit: int | None = option(
        None, "Only the first N sentences.", least=1, metavar="N", said="We kept the first {}."
    )
    sample: int | None = option(
        None,
        "Only N sentences, drawn by the seed. A larger sample contains a smaller one.",
        least=1,
        metavar="N",
        said="We drew a random sample of {}.",
    )
    every: int | None = option(
        None,
        "Only one sentence in N, counted from the file's first.",
        least=1,
        metavar="N",
        said="We kept one sentence in {}.",
    )
    cached: bool = option(
        False, "Run no model, and count the largest fair sample that is scored.", moves=False
    )
    scheme: tuple[Given, ...] = option(
        (), f"A rule ({RULE_NAMES}) or a second gold file. Rules apply in order.", metavar="RULE", said=""
    )
    context: int = option(
        0, "Let the model read neighbouring sentences, up to N words in all.", least=0, metavar="N", said=""
    )


class OnTreebank(Selected, Compared, Decoded, Encoded, Clustered):
    """For a task that decodes a treebank's trees as the user says."""
