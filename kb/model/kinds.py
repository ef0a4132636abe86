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
    """A pack's kind comes before the default one."""
    return max(
        (key for key, kind in kinds.items() if kind.owns), key=lambda key: key not in default_kinds(), default=TOPIC
    )


def plural_name(key: str) -> str:
    """For a kind that is used, and has not been named."""
    name = key.replace("-", " ").capitalize()
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")
