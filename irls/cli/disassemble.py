"""`irls disassemble`: the text that the other commands, and the editors, read from a bitcode file."""

import click

from irls.cli import files, options


@click.command()
@options.file_argument
@options.llvm_bin_option
def disassemble(file: str, llvm_bin: str) -> None:
    """Print bitcode as irls reads it.

    The lines that irls names in a bitcode file are those of this text. A text file is printed as it is.
    """
    files.write(files.read(file, llvm_bin))
