"""The options that several commands share: the settings that change an answer, and where an edited file goes."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from irls.cli import files, rewriting
from irls.reading import holds_bitcode
from irls.settings import NEWEST_LLVM, OLDEST_LLVM, Settings

Command = Callable[..., None]


def _heap_limit(text: str) -> int | None:
    if text != "none" and not text.isdecimal():
        raise ValueError(f"{text!r} is neither a number of bytes nor 'none'.")
    return None if text == "none" else int(text)


fragment_option = click.option(
    "--fragment/--no-fragment",
    default=None,
    callback=lambda _, __, given: "auto" if given is None else "always" if given else "never",
    help="Whether the text is only part of a module, so that what it lacks is no error.  [default: as it shows]",
)
llvm_bin_option = click.option(
    "--llvm-bin",
    type=click.Path(exists=True, file_okay=False),
    callback=lambda _, __, given: given or "",
    metavar="DIR",
    help="The folder of your LLVM tools.  [default: PATH, with or without a version suffix]",
)


def analysis_settings(command: Command) -> Command:
    """Passes `settings` to the command."""

    @click.option(
        "--heap-limit",
        type=_heap_limit,
        default=str(Settings.heap_limit),
        show_default=True,
        metavar="BYTES|none",
        help="The largest allocation that may move to the stack.",
    )
    @click.option("--whole-program", is_flag=True, help="Assume that this file, or its project, is the whole program.")
    @click.option(
        "--project",
        type=click.Path(exists=True, readable=False),
        multiple=True,
        metavar="PATH",
        help="A .ll or .bc file that is linked with this one, or a folder of them. May be repeated.",
    )
    @fragment_option
    @llvm_bin_option
    @click.option(
        "--llvm-version",
        type=click.IntRange(OLDEST_LLVM, NEWEST_LLVM),
        metavar="N",
        help="The release of LLVM that the text is meant for: what it rejects is an error.  [default: as it shows]",
    )
    @wraps(command)
    def with_settings(
        heap_limit: int | None,
        whole_program: bool,
        project: tuple[str, ...],
        fragment: str,
        llvm_bin: str,
        llvm_version: int | None,
        **others: Any,
    ) -> None:
        settings = Settings(
            heap_limit=heap_limit,
            whole_program=whole_program,
            project_files=project,
            fragment=fragment,
            llvm_bin=llvm_bin,
            llvm_version=llvm_version,
        )
        command(settings=settings, **others)

    return with_settings


def edit_output(command: Command) -> Command:
    """Passes `deliver(before, after)` to a command that edits its argument `file`."""

    @click.option("--diff", is_flag=True, help="Print the change as a unified diff.")
    @click.option("-i", "--in-place", is_flag=True, help="Write the result back to the file, unless that has changed.")
    @wraps(command)
    def with_output(file: str, diff: bool, in_place: bool, **others: Any) -> None:
        if in_place and (file == "-" or (os.path.exists(file) and not os.path.isfile(file))):
            raise click.UsageError("--in-place needs a regular file.")
        if in_place and holds_bitcode(file):
            raise click.UsageError("--in-place cannot write bitcode. Leave it out, and give the output to llvm-as.")

        def deliver(before: str, after: str) -> None:
            if in_place and after != before:
                rewriting.replace(file, before, after)
            if diff:
                files.write(rewriting.diff(file, before, after))
            elif not in_place:
                files.write(after)

        command(file=file, deliver=deliver, **others)

    return with_output


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats)
    return click.option("--format", "form", type=choice, default="text", show_default=True, help="The output format.")


file_argument = click.argument("file", type=click.Path(allow_dash=True, readable=False))
section_option = click.option(
    "--section",
    type=click.IntRange(1),
    metavar="N",
    help="In a pass dump or split-file test, take the Nth definition of the function.  [default: the last]",
)
