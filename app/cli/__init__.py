"""The command line. Commands import their jobs only when they run, so that `--help` is instant."""

import click

from .cluster import cluster
from .demo import demo
from .itemsets import hide, mine
from .link import link
from .parties import encode, fields, resolve, secret
from .running import CommandGroup


@click.group(
    cls=CommandGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="veilmatch", message="Veilmatch %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Link records privately, and hide sensitive itemsets. With no command, open the window."""
    if context.invoked_subcommand is None:
        from ..window import main as open_window

        open_window()


for command in (demo, link, secret, fields, encode, resolve, mine, hide, cluster):
    cli.add_command(command)


def main() -> None:
    cli(prog_name="veilmatch")
