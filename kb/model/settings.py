"""The schema of `site.yml`, at the top of a library. All of it is public. `docs/formats.md` describes each key."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints

from kb.model.colours import check_colour
from kb.model.pack import FileModel, Key, Text
from kb.model.written import TeamAuthority

FORMAT = 1
FILE_NAME = "site.yml"
DEFAULT_COLOUR = "#23225f"
LONGEST_NAME, LONGEST_TEXT, MOST_LISTED = 60, 600, 12
_HOST_PART = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_HOST = re.compile(rf"(?:{_HOST_PART}\.)+[a-z][a-z0-9-]*")


def _check_address(address: str) -> str:
    parts = urlsplit(address)
    is_whole = parts.netloc if parts.scheme in ("https", "http") else parts.scheme == "mailto" and parts.path
    if not is_whole or not address.isprintable() or " " in address:
        raise ValueError("must be a whole address that begins with https:// or mailto:")
    return address


def _check_link(address: str) -> str:
    if address.startswith(("https://", "mailto:")):
        return _check_address(address)
    # A browser takes "//" and "/\" for the start of another host.
    if not re.fullmatch(r"/(?!/)[^\s\\]*", address) or not address.isprintable():
        raise ValueError(f"{address} must begin with https:// or mailto:, or with / for a page of this site")
    return address


def _check_host(host: str) -> str:
    """Accept only one plain host name, because it goes into the Content-Security-Policy."""
    if not _HOST.fullmatch(host.lower()):
        raise ValueError(f"{host} must be a host's name alone, such as images.example.org")
    return host.lower()


Name = Annotated[Text, StringConstraints(max_length=LONGEST_NAME), AfterValidator(lambda name: " ".join(name.split()))]
LongText = Annotated[Text, StringConstraints(max_length=LONGEST_TEXT)]


class FooterLink(FileModel):
    label: Name
    address: Annotated[Text, AfterValidator(_check_link)]


class Signature(FileModel):
    """How a rules team signs its rulings."""

    name: Text = "Rules team"
    authority: TeamAuthority = "community"


class Settings(FileModel):
    name: Name = "Rulings"
    logo: Text | None = None  # its file, from the top of the library
    colour: Annotated[str, AfterValidator(check_colour)] | None = None
    welcome: LongText | None = None
    links: tuple[FooterLink, ...] = Field(default=(), max_length=MOST_LISTED)  # these and the credits are the footer
    credits: LongText | None = None
    picture_hosts: tuple[Annotated[Text, AfterValidator(_check_host)], ...] = Field(default=(), max_length=MOST_LISTED)
    team: Signature = Signature()
    teams: dict[Key, Signature] = Field(default_factory=dict)  # for the games that have a team of their own
    asking: bool = False  # players may ask the team on the site
    ask_address: Annotated[Text, AfterValidator(_check_address)] | None = None  # where they ask, without `kb serve`

    def team_of(self, game: str) -> Signature:
        return self.teams.get(game, self.team)
