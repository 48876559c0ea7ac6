"""The `python -m benchmarks` command. It ends with status 1 where a figure misses its target."""

import sys
import tempfile
from pathlib import Path

import click

from benchmarks import growth, latency, project, soak


@click.group()
def main() -> None:
    """Measure how long irls makes its user wait, how that grows, and whether it stays up."""


@main.command("latency")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--llvm", default="22", show_default=True, help="The version in the names of opt and clang++.")
def latency_command(files: tuple[Path, ...], llvm: str) -> None:
    """Each wait over LSP, as a multiple of one `opt -passes=attributor`. Without FILES, clang++ makes three."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            met = [latency.report(file, llvm) for file in files or latency.compile_samples(Path(folder), llvm)]
        except FileNotFoundError as missing:
            raise click.UsageError(f"{missing.filename} is not installed; see --llvm.") from None
    sys.exit(not all(met))


@main.command("growth")
@click.argument("cases", nargs=-1, type=click.Choice(list(growth.CASES)))
@click.option("--route", "routes", multiple=True, type=click.Choice(list(growth.ROUTES)), help="[default: each]")
@click.option("--scale", default=1.0, type=click.FloatRange(0.05), help="Multiply each case's size by this.")
def growth_command(cases: tuple[str, ...], routes: tuple[str, ...], scale: float) -> None:
    """What ten times the size costs, on extreme shapes of input."""
    sys.exit(not growth.report(cases or growth.CASES, routes or list(growth.ROUTES), scale))


@main.command("project")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("opened")
@click.argument("changed", required=False)
def project_command(folder: Path, opened: str, changed: str | None) -> None:
    """The cost of a project, for the file OPENED in FOLDER. CHANGED is rewritten behind the editor's back."""
    sys.exit(not project.report(folder, opened, changed))


@main.command("soak")
@click.option("--steps", default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def soak_command(steps: int, seed: int) -> None:
    """Random edits, saves, requests and cancellations, checked against a fresh server."""
    outcome = soak.run(steps, seed)
    click.echo(f"{steps} steps, {outcome.requests} requests, {outcome.comparisons} comparisons with a fresh server")
    click.echo("resident MB after each tenth: " + " ".join(f"{size:.0f}" for size in outcome.megabytes))
    click.echo("\n".join(outcome.faults) or "no faults")
    sys.exit(
        bool(outcome.faults) or outcome.megabytes[-1] > soak.LEVEL * outcome.megabytes[len(outcome.megabytes) // 3]
    )


main()
