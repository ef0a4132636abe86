"""The commands that bring documents into a library."""

from pathlib import Path

import click

from kb.cli import options
from kb.cli.terminal import printable


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.sources
@click.option("--game", help="The game's name. It wins over recognition.")
@click.option("--edition", help="The edition that the document is for.")
@click.option("--title", help="The same game, edition and title make a new version of one document.")
@click.option("--version", help="This release of the document.")
@click.option("--date", metavar="YYYY-MM-DD", help="When it was published.")
@click.option("--authority", type=click.Choice(["official", "community", "house"]), help="[default: official]")
@options.withdrawals
def add(
    files: tuple[Path, ...], sources: Path | None, game: str | None, allow_withdrawals: bool, **said: str | None
) -> None:
    """Copy documents into the library, and record what they are. A folder of card files is one document."""
    from kb.cli.describe import description, library_to_add_to, with_answers
    from kb.editing.add import add_documents

    library = library_to_add_to(sources)
    game, described = with_answers(library, files, game, description(said))
    for document in add_documents(library, files, game, described, allow_withdrawals):
        place = f"{document.title}, {document.game} edition {document.edition}"
        click.echo(printable(f"Added {document.file_name}: {place}, {len(document.entries)} entries"))


COMMANDS = [add]
