"""The `kb` command. Each command imports what it needs when it runs, so that `kb --help` is quick."""

import atexit
import gc
import io
import json
import os
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from kb.cli import adding, managing, options, people, team
from kb.cli.terminal import printable
from kb.errors import KbError

_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal's encoding may lack some characters
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The pipe's reader, such as `head`, has closed it. Keep Python from printing an error as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except KbError as error:
            raise click.ClickException(printable(error)) from error
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else error
            raise click.ClickException(printable(message)) from error


def collect_seldom(is_server: bool) -> None:
    """Run the garbage collector less often: a build makes millions of long-lived records, and hardly any cycles.

    At the default threshold of 700 it takes a tenth of a build's time. A server does make cycles, and must not pause
    for long, so it collects more often than a command that soon exits.
    """
    gc.set_threshold(10_000 if is_server else 1_000_000)
    atexit.register(gc.freeze)  # or Python would look through them all for garbage as it exits


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulings-kb")
@click.pass_context
def main(context: click.Context) -> None:
    """Turn the FAQs and errata of tabletop games into a searchable site."""
    collect_seldom(is_server=context.invoked_subcommand == "serve")


@main.command()
@options.sources
@options.db
@options.withdrawals
def build(sources: Path | None, db: Path, allow_withdrawals: bool) -> None:
    """Read the library and write the database."""
    from kb.cli.building import build_and_report
    from kb.library.folder import Library

    if complaint := build_and_report(Library.at(sources), db, allow_withdrawals).complaint:
        raise KbError(complaint)


@main.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@options.sources
@click.option("--game", help="The game that the files are for, so that their errata can be placed in its books.")
@click.option("--edition", help="The edition that they are for.")
@click.option("--sketch", is_flag=True, help="Only print the lines by which a game pack recognises each file.")
def check(files: tuple[Path, ...], sources: Path | None, game: str | None, edition: str | None, sketch: bool) -> None:
    """Show how these files are read, or all those in the library. Writes nothing."""
    from kb.cli.describe import description
    from kb.cli.report import check_and_report, print_sketches
    from kb.library.folder import Library

    if sketch:
        print_sketches(files)
    else:
        check_and_report(Library.at(sources), files, game, description({"edition": edition}))


@main.command()
@options.sources
@options.db
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True)
@options.public_url
@click.option("--edit", is_flag=True, help="Offer pages that add documents, to this computer alone.")
@options.withdrawals
def serve(
    sources: Path | None, db: Path, host: str, port: int, public_url: str | None, edit: bool, allow_withdrawals: bool
) -> None:
    """Serve the site, building first if need be, and again whenever the library changes."""
    from kb.cli.building import build_and_report
    from kb.library.folder import Library
    from kb.pipeline.build import is_stale
    from kb.pipeline.watch import Watcher
    from kb.store.file import built_from
    from kb.web.hosting.listening import listen
    from kb.web.hosting.server import check_may_edit, run

    def say(message: str) -> None:
        click.echo(printable(message), err=True)

    if edit:
        check_may_edit(host, public_url)
    library = Library.at(sources)
    with listen(host, port) as socket:
        watcher = Watcher(sources, db, say, allow_withdrawals)
        try:
            if is_stale(library, db):
                watcher.record_build(build_and_report(watcher.library(), db, allow_withdrawals, embed_later=True))
        except Exception as error:  # whatever the library holds, the last good site is better than none
            if built_from(db) is None:
                raise
            watcher.record_failure(error)
        run(watcher, socket, public_url, edit, say)


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@options.db
@options.public_url
def site(folder: Path, db: Path, public_url: str | None) -> None:
    """Write the whole site as static files, for any host."""
    from kb.cli.building import reporting
    from kb.web.copies.static_site import write_site
    from kb.web.urls import checked_origin

    with reporting() as progress:
        count = write_site(db, folder, public_url and checked_origin(public_url), progress)
        if not public_url:
            progress.warn("Without --public-url, previews and feeds can't give the site's address.")
    click.echo(f"Wrote {count:,} files to {folder}")


# "-1 to hit" and "-word" are queries, not options.
@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@options.db
@click.option("--game", help="Search this game alone.")
@click.option("--edition", help="The edition being played.")
@click.option("--kind", help="Only entries of this kind, such as erratum.")
@click.option("--limit", type=click.IntRange(1, 100), default=5, show_default=True)
@click.option(
    "--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Search the versions of that day."
)
@click.option("--event", metavar="GAME/EVENT", help="Search as at that event.")
@_as_json
def search(
    query: tuple[str, ...], db: Path, as_of: datetime | None, event: str | None, as_json: bool, **filters: Any
) -> None:
    """Search as the site does."""
    from kb.cli.results import print_answer
    from kb.search.answer import SearchRequest, answer
    from kb.store.file import connect
    from kb.store.queries import reading

    with closing(connect(db)) as connection, reading(connection) as reader:
        at_table = reader.at(as_of.date().isoformat() if as_of else None, event)
        found = answer(at_table, SearchRequest(" ".join(query), **filters))
        if as_json:
            _print_json(found.as_json())
        else:
            print_answer(found, reader.catalogue)


@main.command()
@click.argument("game")
@click.argument("old")
@click.argument("new")
@options.db
@click.option("--document", help="Of several documents with these versions, only the one with this key.")
@_as_json
def diff(game: str, old: str, new: str, db: Path, document: str | None, as_json: bool) -> None:
    """Show what changed. OLD and NEW are each EDITION or EDITION@VERSION."""
    from kb.cli.results import print_diff
    from kb.rulings.diff import diff as compare
    from kb.store.file import connect
    from kb.store.queries import reading

    with closing(connect(db)) as connection, reading(connection) as reader:
        found = compare(reader, game, old, new, document)
    if as_json:
        _print_json(found.as_json())
    else:
        print_diff(found)


@main.command()
@options.db
def export(db: Path) -> None:
    """Print every entry of every version, as JSON Lines."""
    from kb.store.file import connect
    from kb.store.queries import reading

    with closing(connect(db)) as connection, reading(connection) as reader:
        for ruling in reader.everything():
            _print_json(ruling.as_json())


@main.group()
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


for command in (*adding.COMMANDS, *managing.COMMANDS, people.people, team.team):
    main.add_command(command)


def _print_json(value: object) -> None:
    """Print JSON as UTF-8, whatever the terminal's encoding is."""
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")
