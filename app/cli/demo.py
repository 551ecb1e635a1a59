"""The `demo` command."""

from pathlib import Path

import click

from ... import resources
from .itemsets import demo_hiding
from .running import OUTPUT_FOLDER, running


@click.command(short_help="Link the bundled sample, and hide its sample itemsets.")
@click.option("--out", type=OUTPUT_FOLDER, required=True, metavar="DIR", help="The folder to write to.")
def demo(out: Path) -> None:
    """Link two bundled files of invented people, then hide itemsets in the bundled baskets."""
    from .linking import LinkRun, run_link

    run = LinkRun((resources.PEOPLE_A, resources.PEOPLE_B), out, truth=resources.PEOPLE_TRUTH)
    click.echo("Linking two files of invented people. The first run also compiles the kernels.\n")
    with running() as (pool, monitor):
        summary = run_link(run, pool, monitor)
    summary.show()
    click.echo()
    demo_hiding(out)
