"""What `site.yml`, at the top of a library, may say. All of it is public. `docs/formats.md` describes each key."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from kb.model.pack import Key, Record, Text
from kb.model.written import TeamAuthority

FORMAT = 1
FILE_NAME = "site.yml"


def _check_address(address: str) -> str:
    parts = urlsplit(address)
    is_whole = parts.netloc if parts.scheme in ("https", "http") else parts.scheme == "mailto" and parts.path
    if not is_whole or not address.isprintable() or " " in address:
        raise ValueError("must be a whole address that begins with https:// or mailto:")
    return address


class Signature(Record):
    """How a rules team signs its rulings."""

    name: Text = "Rules team"
    authority: TeamAuthority = "community"


class Settings(Record):
    team: Signature = Signature()
    teams: dict[Key, Signature] = Field(default_factory=dict)  # for the games that have a team of their own
    asking: bool = False  # players may ask the team on the site
    ask_address: Annotated[Text, AfterValidator(_check_address)] | None = None  # where they ask, without `kb serve`

    def team_of(self, game: str) -> Signature:
        return self.teams.get(game, self.team)
