"""A task's command. Its flags are made from the task's options, and it prints or saves the report."""

import inspect
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from engine.cli.options import AsJson, Width, models_from_cli
from engine.cli.terminal import print_json
from engine.errors import CpmiError, log
from engine.extras import require_extra
from engine.report.options import Option, TaskOptions

Run = Annotated[Path, typer.Argument(help="A folder that --out filled, or its record.json.")]


def command_of(kind: type[TaskOptions]) -> Callable[..., None]:
    def command(
        *,
        as_json: AsJson = False,
        out: Annotated[
            Path | None,
            typer.Option(metavar="DIR", help=f"Write a report here, with {', '.join(kind.tables)}."),
        ] = None,
        figures: Annotated[
            Literal["pdf", "svg", "png"] | None, typer.Option(help="With --out, draw the figures for print.")
        ] = None,
        width: Width = 7.7,
        output: Annotated[
            Path | None, typer.Option("--output", "-o", metavar="FILE", help=f"Write {kind.product} here.")
        ] = None,
        **values: Any,
    ) -> None:
        from engine.files.destination import Destination
        from engine.files.run_folder import RunFolder
        from engine.report.printing.page import points
        from engine.report.report import file_names
        from engine.tasks.inputs import task_inputs
        from engine.tasks.running import run_now

        points(width)
        if figures and not out:
            raise CpmiError("--figures needs a folder to write to; add --out DIR.")
        if figures:
            require_extra("print")
        if values.get("models"):
            values["models"] = models_from_cli(values["models"])
        options = kind(**values)
        names = [*file_names(options.tables, figures), *filter(None, [kind.product])]
        folder = out and RunFolder(out, names, task_inputs(options))
        destination = output and Destination(output, task_inputs(options))
        report = run_now(options)
        if destination:
            destination.write(report.attachments[kind.product]())
        if folder:
            report.save(folder, figures, width)
            log.info("Wrote the tables to %s; report.html shows them.", out)
        if as_json:
            print_json(report.json())
        else:
            print(report.text())

    return with_flags(command, kind)


def with_flags(command: Callable[..., None], kind: type[TaskOptions]) -> Callable[..., None]:
    """Typer then passes each option to the command's `**values`."""
    *own, _ = inspect.signature(command).parameters.values()
    own = [each for each in own if kind.product or each.name != "output"]
    command.__signature__ = inspect.Signature([*map(_flag, kind.table().values()), *own])  # type: ignore[attr-defined]
    command.__annotations__, command.__doc__ = {}, kind.__doc__
    return command


def cite(
    run: Annotated[
        Path | None, typer.Argument(help="A folder that --out filled, or its record.json.")
    ] = None,
) -> None:
    """Print BibTeX for this program and its two papers, or a methods paragraph for a run."""
    from engine.report.report import bibtex
    from engine.tasks.records import read_record

    print(read_record(run)[1] if run else bibtex().rstrip("\n"))


def rerun(run: Run) -> None:
    """Repeat a recorded run, and say whether its numbers agree. The status is 1 if they do not."""
    from engine.tasks.records import differences, read_record, recorded_options
    from engine.tasks.running import run_now

    record, folder = read_record(run)[0], (run if run.is_dir() else run.parent).resolve()
    start = folder / str(record.get("started_in", "."))
    with chdir(start if start.is_dir() else "."):
        report = run_now(recorded_options(record))
    if report.signature != (then := record.get("signature")):
        print(f"It was: {then}\nIt is:  {report.signature}")
    if lines := list(differences(record, folder, report)):
        print("The numbers differ.", *lines, sep="\n")
        raise typer.Exit(1)
    print("The numbers agree.")


def _flag(option: Option) -> inspect.Parameter:
    text, default = option.text.replace("`", ""), option.default
    kind: Any = Literal[option.choices] if option.choices else option.kind
    if kind is tuple:
        kind, default = str if option.commas else list[str], None
        text += "" if option.commas else " Repeat it for several."
    if option.is_argument:
        use, default = typer.Argument(help=text), inspect.Parameter.empty
    else:
        flag = option.switch
        if default is True:
            flag = f"{flag.replace('no-', '', 1)}/{flag}"
            text = f"With {option.switch}: {text}"
        use = typer.Option(flag, help=text, metavar=option.metavar or None)
    annotation = Annotated[kind | None, use]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
