"""A ruling as Discord embeds, with all that must be read with it. A message holds all of them, or none."""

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
from kb.web.discord.play_context import PlayContext
from kb.web.render import forums
from kb.web.render.quotes import Part, joined, part, parts_of, sub_rule_parts, with_errata

_Q_OR_A = re.compile(r"^[QA]:", re.MULTILINE)


def ruling_embeds(play: PlayContext, items: Iterable[InContext], with_background: bool = False) -> list[Embed]:
    """The embeds for these rulings. The background is what a page shows beside a ruling without changing it."""
    parts: list[Part] = []
    for item in items:
        parts += _with_its_rules(play, item)
        if with_background:
            parts += _background(play, item)
    return as_embeds(play, joined(_with_errata_and_overrides(play, parts)))


def as_embeds(play: PlayContext, parts: Iterable[Part]) -> list[Embed]:
    return [embed for quoted in parts for embed in embeds_of(_markdown(play, quoted), quoted.source)]


def _with_its_rules(play: PlayContext, item: InContext) -> list[Part]:
    """A ruling's parts, with its parent rule and sub-rules, since each means little without the other."""
    reader, ruling = play.reader, item.ruling
    split_into = reader.current(successors(ruling.id, version_changes(reader, ruling.id)))
    parts = parts_of(item, reader, split_notes(split_into))
    around = BookQueries(reader).surroundings(ruling)
    if around and around.parent:
        position = [quoted.ruling for quoted in parts].index(ruling)
        parts[position:position] = _labelled(play, [around.parent], "Part of rule")
    return [*parts, *sub_rule_parts(item, reader)]


def _background(play: PlayContext, item: InContext) -> list[Part]:
    return [
        *_labelled(play, play.reader.current(item.ruling.entry.amends), "Its passage"),
        *_labelled(play, item.overridden, labels.overriding(item.ruling.document)[0]),
        *_labelled(play, item.house_rulings, "At one event only"),
    ]


def _labelled(play: PlayContext, rulings: Sequence[Ruling], label: str) -> list[Part]:
    reader = play.reader
    return [part(item.ruling, reader.catalogue, label, warnings(reader, item)) for item in play.in_context(rulings)]


def _with_errata_and_overrides(play: PlayContext, parts: list[Part]) -> list[Part]:
    """Add the errata and overrides of every quoted ruling, since a message has no link or mark for them."""
    reader = play.reader
    shown = play.in_context([quoted.ruling for quoted in parts if quoted.ruling])
    known = {item.ruling.id for item in shown}
    calls = [call for item in shown for call in item.house_rulings if reader.is_at(call.document)]
    overriding = _labelled(play, [call for call in calls if call.id not in known], "At this event")
    issued = [other for item in shown for other in item.replacements if other.id not in known]
    overriding += _labelled(play, issued, "In place of a text below")
    return with_errata([*overriding, *parts], shown, reader)


def _markdown(play: PlayContext, quoted: Part) -> str:
    """One part as Markdown. The notes come before the text, so that nobody stops reading at a Yes."""
    lines = [f"**{forums.discord(' '.join(quoted.title.split()))}**"]
    lines += [f"> {forums.discord(' '.join(note.split()))}" for note in quoted.notes]
    lines.append(_Q_OR_A.sub(r"**\g<0>**", forums.discord(quoted.text)))
    if ruling := quoted.ruling:
        if ruling.entry.kind in ASIDES:
            lines[0] += f" · {ASIDES[ruling.entry.kind]}"
        details = [f"{label}: {value}" for label, value in card_face(ruling.entry).details]
        lines.append(forums.discord(" · ".join(details)))
        lines.append(f"[Open on the site]({play.ruling_link(ruling)})")
    return "\n".join(filter(None, lines))
