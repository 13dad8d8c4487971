"""The site's two files. Each holds all that it needs, so it opens from anywhere."""

from collections.abc import Sequence
from pathlib import Path

from engine import __version__
from engine.errors import CpmiError
from engine.files import writing
from engine.files.destination import Destination
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.report.standalone import standalone_page, web_asset
from engine.scoring.service import ScoreService
from engine.tasks.inputs import input_files
from engine.tasks.lesson.text import phrases
from engine.tasks.sentence import live
from engine.tasks.site.entries import scored_entries
from engine.tasks.site.lesson import lesson_data
from engine.tasks.site.sentences import sentences_data
from engine.tasks.site.views import as_html
from engine.treebank.reader import read_treebank

LESSON, SENTENCES = "index.html", "sentences.html"
KIND = "cpmi-site"  # at the top of each page, which tells a later run that it may replace it
_SHARED = ("site/site.css", "site/controls.js")
_LESSON = ("../lesson/lesson.css", *_SHARED, "site/drawing.js", "site/lesson.js")
_SENTENCES = (*live.FILES, *_SHARED, "site/sentences.js")


def write_site(
    folder: Path,
    examples: Path | None,
    models: Sequence[ModelSpec],
    service: ScoreService,
    progress: Progress = silent,
) -> list[Path]:
    inputs = [*input_files([], models), *filter(None, [examples])]
    files = [_destination(folder / name, inputs) for name in (LESSON, SENTENCES)]
    entries = scored_entries(read_treebank(examples) if examples else None, models, service, progress)
    shared = {"logo": web_asset("logo.svg"), "pages": {"Lesson": LESSON, "Sentences": SENTENCES}}
    lesson = lesson_data([each for each in entries if each.is_example]) | shared
    lesson["presenting"] = web_asset("../lesson/presenting.css")
    sentences = sentences_data(entries, progress) | shared
    footer = as_html(f"{phrases()['no_server']}\n\nMade by CPMI Explorer {__version__}.")
    pages = (
        standalone_page(KIND, "Lesson · CPMI Explorer", lesson, ("diagram", "keys"), _LESSON, footer),
        standalone_page(KIND, "Sentences · CPMI Explorer", sentences, live.COMPONENTS, _SENTENCES, footer),
    )
    for file, page in zip(files, pages, strict=True):
        file.write(page)
    return [file.path for file in files]


def _destination(path: Path, inputs: list[Path]) -> Destination:
    destination = Destination(path, inputs)
    with writing(path):
        if path.is_file() and f'<html lang="en" class="{KIND}">'.encode() not in path.read_bytes()[:100]:
            raise CpmiError(
                f"This would overwrite {path}, which is not from an earlier `cpmi site`. "
                "Move it, or choose another folder."
            )
    return destination
