"""The `irls` command. Each subcommand is a module that imports its machinery only when it runs.

Exit status: 0 fine, 1 errors in the IR or a refused edit, 2 a wrong call or a failed read or write.
"""

import gc
import sys
from contextlib import suppress
from typing import Any

import click

from irls.cli import (
    allocations,
    cfg,
    check,
    cut,
    disassemble,
    explain,
    facts,
    fix,
    history,
    move,
    rename,
    streams,
    test,
)

INTERRUPTED, PIPE_CLOSED = 130, 141
"""What a shell reports for SIGINT and SIGPIPE. click would use 1, which here means errors in the IR."""


class _QuietGroup(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        streams.install()
        try:
            return super().main(*arguments, **options)
        except streams.WriteFailed as failure:
            if failure.pipe_closed:
                sys.exit(PIPE_CLOSED)
            with suppress(streams.WriteFailed):
                click.echo(f"Error: {failure}", err=True)
            sys.exit(2)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)


@click.group(
    cls=_QuietGroup,
    commands=[
        check.check,
        facts.facts,
        allocations.allocations,
        explain.explain,
        move.move,
        fix.fix,
        rename.rename,
        cut.cut,
        cfg.cfg,
        disassemble.disassemble,
        history.history,
        history.dump,
        test.test,
    ],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--stdio", is_flag=True, help="Run the language server on standard input and output.")
@click.option("--clientProcessId", "editor", type=int, metavar="PID", help="End the server when this process has gone.")
@click.version_option(package_name="irls", prog_name="irls", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context, stdio: bool, editor: int | None) -> None:
    """A language server and checker for LLVM IR.

    With no command, irls is the language server, unless it is run on a terminal. Wherever a command takes a file, -
    is standard input.
    """
    if context.invoked_subcommand:
        # The IR is millions of small objects with no cycles, which the collector would walk again and again.
        gc.set_threshold(1_000_000)
    elif sys.stdin is None:
        raise click.UsageError("The language server needs standard input, which is closed.")
    elif stdio or editor or not sys.stdin.isatty():
        from irls.server import serve

        serve(editor)
    else:
        click.echo(context.get_help())
