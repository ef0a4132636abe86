"""The commands that start a library, and bring documents into it."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kb.cli import options
from kb.cli.terminal import printable
from kb.errors import KbError

if TYPE_CHECKING:
    from kb.editing.add import Added
    from kb.library.following import Origin

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="The longest that one download may take.",
)


class _FileOrAddress(click.Path):
    """An argument that is a `Path`, or a web address, which stays a string."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and _ADDRESS.match(value):
            return value
        return super().convert(value, param, ctx)


@click.command()
@click.argument("files", nargs=-1, required=True, type=_FileOrAddress(exists=True, path_type=Path))
@options.sources
@click.option("--game", help="The game's name. It wins over recognition.")
@click.option("--edition", help="The edition that the document is for.")
@click.option("--title", help="The same game, edition and title make a new version of one document.")
@click.option("--version", help="This release of the document.")
@click.option("--date", metavar="YYYY-MM-DD", help="When it was published.")
@click.option("--authority", type=click.Choice(["official", "community", "house"]), help="[default: official]")
@click.option("--public-address", is_flag=True, help="Let the site show the whole address, and not only its host.")
@click.option("--anyway", is_flag=True, help="Add a download even if it looks like an error page or a sign-in page.")
@options.withdrawals
@_timeout
def add(
    files: tuple[Path | str, ...],
    sources: Path | None,
    game: str | None,
    public_address: bool,
    anyway: bool,
    allow_withdrawals: bool,
    timeout: float,
    **details: str | None,
) -> None:
    """Copy documents into the library, and record what they are.

    Each is a file, a folder of card files, or a web address. An address is remembered for `kb update`.
    """
    from kb.cli.describe import description, library_to_add_to, with_answers
    from kb.editing.add import add_documents
    from kb.following.download import first_download

    described, paths, origins = description(details), [], {}
    with ExitStack() as downloads:
        for given in files:
            if isinstance(given, Path):
                paths.append(given)
                continue
            download = first_download(given, timeout, is_public=public_address, anyway=anyway)
            paths.append(downloads.enter_context(download.as_file()))
            origins[paths[-1]] = download.origin
        library = library_to_add_to(sources)
        game, described = with_answers(library, paths, game, described, origins)
        results = add_documents(library, paths, game, described, allow_withdrawals, origins)
    for path, added in zip(paths, results, strict=True):
        _report(added, origins.get(path))


def _report(added: "Added", origin: "Origin | None") -> None:
    from kb.library.addresses import for_the_site, without_secrets
    from kb.pipeline import originals
    from kb.rulings import labels

    document = added.document
    place = f"{document.title}, {document.game} edition {document.edition}"
    if added.is_new:
        click.echo(printable(f"Added {document.file_name}: {place}, {labels.count(len(document.entries), 'entry')}"))
    else:
        click.echo(printable(f"Already in the library: {place}"))
    if added.pictures:
        click.echo(f"Copied {labels.count(added.pictures, 'picture')} of its cards from beside it, to be published")
    if added.is_new and document.private_parts:
        click.echo(printable(f"{originals.why_not_offered(document)} {originals.how_to_offer(document)}"), err=True)
    if not origin:
        return
    if added.follows != without_secrets(origin.address):
        click.echo(printable(f"It is an older version, so the document still follows {added.follows}"))
        return
    click.echo(printable(f"Following {added.follows}"))
    advice = "" if origin.is_public else " If anyone may see the whole address, add it again with --public-address."
    click.echo(printable(f"The site will link to {for_the_site(origin.address, origin.is_public)}{advice}"))
    if added.follows != origin.address:
        click.echo("Its password or token stays on this computer, outside git. Others can't update it.", err=True)


@click.command()
@click.argument("game", required=False)
@click.argument("document", required=False)
@options.sources
@options.db
@options.withdrawals
@_timeout
def update(
    game: str | None, document: str | None, sources: Path | None, db: Path, allow_withdrawals: bool, timeout: float
) -> None:
    """Check each followed address, and add what has changed as a new version."""
    from kb.cli.managing import rebuild
    from kb.cli.updating import followed, update_and_report
    from kb.library.folder import Library
    from kb.pipeline.build import is_stale

    library = Library.at(sources)
    if not (histories := followed(library, db, game, document)):
        click.echo("No document is followed. Give its address to `kb add`.")
        return
    succeeded = [update_and_report(library, db, history, timeout, allow_withdrawals) for history in histories]
    if any(succeeded) and is_stale(library, db):
        rebuild(library, db)
    if not all(succeeded):
        raise KbError(f"{succeeded.count(False)} of {len(succeeded)} could not be updated, and stayed as before.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--install-from",
    metavar="WHEEL|URL",
    help="Where the workflow gets rulings-kb.  [default: a copy of this installation, kept in DIR]",
)
def init(folder: Path, install_from: str | None) -> None:
    """Start a library that is ready for git, with a workflow that keeps it current on GitHub Pages."""
    from kb.starting.repository import WARNING, create

    names = create(folder, install_from)
    click.echo(printable("\n  ".join([f"Wrote, in {folder}:", *names])))
    click.echo(f"\n{WARNING}\n")
    click.echo("Next, in that folder: `kb add` a file or an address, and look at it with `kb serve`.")
    click.echo("README.md says how to publish it.")


COMMANDS = [add, update, init]
