"""All that must be read with a ruling. A message has the whole of it, or none of it."""

import re
from collections.abc import Iterable, Sequence

from kb.rulings import labels
from kb.rulings.annotated import InContext
from kb.rulings.card_face import card_face
from kb.rulings.splits import split_notes, successors, version_changes
from kb.rulings.warnings import ASIDES, warnings
from kb.store.book_queries import BookQueries
from kb.store.ruling import Ruling
from kb.web.discord.messages import Embed, embeds_of
from kb.web.discord.table import PlayContext
from kb.web.render import forums
from kb.web.render.quotes import Part, joined, part, parts_of, sub_rule_parts, with_errata

_ROLE = re.compile(r"^[QA]:", re.MULTILINE)


def whole(table: PlayContext, items: Iterable[InContext], with_background: bool = False) -> list[Embed]:
    """The background is what a page shows beside a ruling, and does not change it."""
    parts: list[Part] = []
    for item in items:
        parts += _with_its_rules(table, item)
        if with_background:
            parts += _background(table, item)
    return as_embeds(table, joined(_with_all_that_changes_them(table, parts)))


def as_embeds(table: PlayContext, parts: Iterable[Part]) -> list[Embed]:
    return [embed for quoted in parts for embed in embeds_of(_markdown(table, quoted), quoted.source)]


def _with_its_rules(table: PlayContext, item: InContext) -> list[Part]:
    """A sub-rule means little without the rule that leads into it, or that rule without its sub-rules."""
    reader, ruling = table.reader, item.ruling
    split_into = reader.current(successors(ruling.id, version_changes(reader, ruling.id)))
    parts = parts_of(item, reader, split_notes(split_into))
    around = BookQueries(reader).surroundings(ruling)
    if around and around.parent:
        own_place = [quoted.ruling for quoted in parts].index(ruling)
        parts[own_place:own_place] = _labelled(table, [around.parent], "Part of rule")
    return [*parts, *sub_rule_parts(item, reader)]


def _background(table: PlayContext, item: InContext) -> list[Part]:
    return [
        *_labelled(table, table.reader.current(item.ruling.entry.amends), "Its passage"),
        *_labelled(table, item.overridden, labels.overriding(item.ruling.document)[0]),
        *_labelled(table, item.house_rulings, "At one event only"),
    ]


def _labelled(table: PlayContext, rulings: Sequence[Ruling], label: str) -> list[Part]:
    reader = table.reader
    return [part(item.ruling, reader.catalogue, label, warnings(reader, item)) for item in table.in_context(rulings)]


def _with_all_that_changes_them(table: PlayContext, parts: list[Part]) -> list[Part]:
    """What is shown beside a ruling may have an erratum too, or be overridden. No link is at hand to say so."""
    reader = table.reader
    shown = table.in_context([quoted.ruling for quoted in parts if quoted.ruling])
    known = {item.ruling.id for item in shown}
    calls = [call for item in shown for call in item.house_rulings if reader.is_at(call.document)]
    overriding = _labelled(table, [call for call in calls if call.id not in known], "At this event")
    issued = [other for item in shown for other in item.replacements if other.id not in known]
    overriding += _labelled(table, issued, "In place of a text below")
    return with_errata([*overriding, *parts], shown, reader)


def _markdown(table: PlayContext, quoted: Part) -> str:
    """The notes come before the text, so that nobody stops reading at a Yes."""
    lines = [f"**{forums.discord(' '.join(quoted.title.split()))}**"]
    lines += [f"> {forums.discord(' '.join(note.split()))}" for note in quoted.notes]
    lines.append(_ROLE.sub(r"**\g<0>**", forums.discord(quoted.text)))
    if ruling := quoted.ruling:
        if ruling.entry.kind in ASIDES:
            lines[0] += f" · {ASIDES[ruling.entry.kind]}"
        details = [f"{label}: {value}" for label, value in card_face(ruling.entry).details]
        lines.append(forums.discord(" · ".join(details)))
        lines.append(f"[Open on the site]({table.ruling_link(ruling)})")
    return "\n".join(filter(None, lines))
