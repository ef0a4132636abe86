"""A message in Discord's JSON format, and Discord's size limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.web.render.forums import discord_length

Json = dict[str, Any]

MAX_CONTENT, MAX_EMBEDS, MAX_IN_EMBEDS, MAX_DESCRIPTION, MAX_FOOTER = 2000, 10, 6000, 4096, 2048
MAX_VALUE = 100  # of a choice's name or value, or of a button's id
MAX_BUTTONS = 5  # in a row
_ACTION_ROW, _BUTTON, _GREY = 1, 2, 2
_EPHEMERAL = 64
# Where to split a long text, best first. A letter must follow a space, since a sign or a digit could begin a list.
_BREAKS = (re.compile(r"\n"), re.compile(r"(?<=[.!?]) (?=[^\W\d_])"), re.compile(r" (?=[^\W\d_])"))
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Embed:
    """A block of a message. It has no title, since Discord's limit for one is too short for a ruling's."""

    description: str  # Markdown
    footer: str = ""  # plain text

    def as_json(self) -> Json:
        footer = {"footer": {"text": self.footer}} if self.footer else {}
        return {"description": self.description, **footer}


@dataclass(frozen=True)
class Button:
    label: str
    value: str


@dataclass(frozen=True)
class Message:
    content: str  # Markdown
    embeds: Sequence[Embed] = ()
    buttons: Sequence[Button] = ()
    is_private: bool = False  # seen only by the one who asked

    @property
    def fits(self) -> bool:
        descriptions = [discord_length(embed.description) for embed in self.embeds]
        footers = [discord_length(embed.footer) for embed in self.embeds]
        return (
            discord_length(self.content) <= MAX_CONTENT
            and len(self.embeds) <= MAX_EMBEDS
            and max(descriptions, default=0) <= MAX_DESCRIPTION
            and max(footers, default=0) <= MAX_FOOTER
            and sum(descriptions) + sum(footers) <= MAX_IN_EMBEDS
        )

    def as_json(self) -> Json:
        data: Json = {"content": self.content, "allowed_mentions": {"parse": []}}
        if self.embeds:
            data["embeds"] = [embed.as_json() for embed in self.embeds]
        if self.buttons:
            row = [{"type": _BUTTON, "style": _GREY, "label": b.label, "custom_id": b.value} for b in self.buttons]
            data["components"] = [{"type": _ACTION_ROW, "components": row}]
        if self.is_private:
            data["flags"] = _EPHEMERAL
        return data


def embeds_of(description: str, footer: str = "") -> list[Embed]:
    """Put a text in one embed, or two if it is too long. A text that needs three would not fit in a message."""
    if discord_length(description) > MAX_DESCRIPTION:
        room = _start_of(description, MAX_DESCRIPTION)
        earliest = MAX_IN_EMBEDS - MAX_DESCRIPTION  # so that the rest has room too
        for pattern in _BREAKS:
            if breaks := list(pattern.finditer(room, earliest)):
                start, end = breaks[-1].span()
                return [Embed(description[:start]), Embed(description[end:], footer)]
    return [Embed(description, footer)]


def shortened(text: str, limit: int) -> str:
    """Put a text on one line, and cut it to the limit. Use it for titles, and never for an answer."""
    line = " ".join(_UNPRINTABLE.sub(" ", text).split())
    if discord_length(line) <= limit:
        return line
    return _start_of(line, limit - 1).rstrip() + "…"


def as_typed(text: str, limit: int) -> str:
    """Format a user's words as code. A web address in code is no link, so nobody can make the bot post one."""
    return "`" + (shortened(text, limit).replace("`", "'") or " ") + "`"


def _start_of(text: str, length: int) -> str:
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
