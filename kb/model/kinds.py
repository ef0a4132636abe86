"""The kinds of subject that a game has: a few that any game may have, and its pack's."""

from functools import cache
from importlib.resources import files

import yaml
from pydantic import BaseModel, ConfigDict

CARD, UNIT = "card", "unit"
GROUP = "card-group"  # cards that share their rulings
UNLISTED = "unlisted"  # a card that a ruling names, and that no list has
TOPIC = "topic"  # the kind of a subject that no heading gives a kind


class Kind(BaseModel):
    """`kinds.yml` explains the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    headings: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    owns: bool = False
    describes: bool = False


Kinds = dict[str, Kind]  # by key


@cache
def default_kinds() -> Kinds:
    listed = yaml.safe_load(files("kb.model").joinpath("kinds.yml").read_text("utf-8"))
    return {key: Kind(**fields) for key, fields in listed.items()}


def owner_kind(kinds: Kinds) -> str:
    """The kind of subject that armies are made of. A pack's kind is preferred to the default one."""
    owning = [key for key, kind in kinds.items() if kind.owns]
    return max(owning, key=lambda key: key not in default_kinds(), default=TOPIC)


def plural_name(key: str) -> str:
    """A name for a kind that a pack uses without naming it: "war-engine" gives "War engines"."""
    name = key.replace("-", " ").capitalize()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")
