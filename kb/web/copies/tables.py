"""The tables that a copy of the site can be set for. It can't show any other day than today, or an event's cut-off."""

from kb.model import Document, Game


def tables(game: Game) -> dict[str, tuple[str, Document | None]]:
    """Each table's edition and event, by the name that follows the game in the cookie."""
    editions = {edition.name: (edition.name, None) for edition in game.editions if len(game.editions) > 1}
    return {**editions, **{f"{event.edition}/{key}": (event.edition, event) for key, event in game.events.items()}}
