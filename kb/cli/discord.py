"""The commands that set up Discord."""

import os

import click

from kb.cli.terminal import printable


@click.group()
def discord() -> None:
    """Set up the /ruling command on Discord."""


@discord.command()
def register() -> None:
    """Add /ruling to the application whose bot token is in KB_DISCORD_TOKEN. Its other commands stay."""
    from kb.web.discord import registration

    # No option takes the token, since a shell's history would keep it.
    application = registration.register(os.environ.get(registration.TOKEN_VARIABLE, "").strip())
    click.echo(printable(f"Registered /ruling for {application.name}."))
    click.echo(printable(f"Its public key, for the settings file: {application.verify_key}"))
    click.echo(f"To add it to a server, open {application.install_link}")


COMMANDS = [discord]
