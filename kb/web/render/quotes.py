"""A ruling as text to paste into a forum, with every warning that its page has.

A page carries only the parts, and `static/quotes.js` builds the same quotes from them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context
from kb.rulings.bearing import bearing
from kb.rulings.precedence import holding_instead, holds_here, in_place_of_erratum, why_it_follows, why_it_holds
from kb.rulings.warnings import BEARINGS, REPLACED, cautions, is_replaced, warnings
from kb.store.book_queries import BookQueries
from kb.store.catalogue import Catalogue
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.rule_numbers import is_within
from kb.web.render import forums

FORMATS = {
    "text": "Plain text",
    "markdown": "Markdown",
    "discord": "Discord",
    "bbcode": "BBCode",
    "bgg": "BoardGameGeek",
}
_DISCORD_LIMIT = 2000
_LONGEST_LINE = 250  # of a title or a source that stands alone on Discord
TOO_LONG = "Too long for Discord. Read it whole at the link."


@dataclass(frozen=True)
class Part:
    title: str
    text: str
    notes: tuple[str, ...]
    source: str
    ruling: Ruling | None = field(default=None, compare=False)  # the ruling that it quotes

    @property
    def body(self) -> str:
        lines = (self.title, self.text, *(f"Note: {note}" for note in self.notes))
        return "\n".join(filter(None, lines))

    @property
    def signed(self) -> str:
        return f"{self.body}\n— {self.source}"


@dataclass(frozen=True)
class Quotes:
    parts: Sequence[Part]
    link: str

    @property
    def texts(self) -> dict[str, str]:
        """The quote in each format."""
        parts, link, markdown = self.parts, self.link, _markdown(self.parts)
        discord = f"{markdown}\n{link}"
        return {
            "text": "\n\n".join(p.signed for p in parts) + f"\n{link}",
            "markdown": f"{markdown}\n\n<{link}>",
            "discord": discord if _fits_discord(discord) else _without_text(parts, link),
            "bbcode": "\n".join(forums.bbcode(p.body, p.source) for p in parts) + f"\n[url]{link}[/url]",
            "bgg": "\n".join(forums.boardgamegeek(p.body, p.source) for p in parts) + f"\n{link}",
        }

    @property
    def fits_discord(self) -> bool:
        """Whether the Discord quote can hold the text. Cheap bounds settle it for most rulings."""
        texts = [p.signed for p in self.parts]
        if sum(len(line.strip()) for text in texts for line in text.splitlines()) > _DISCORD_LIMIT:
            return False
        at_most = sum(map(forums.longest_markdown, texts)) + forums.discord_length(self.link)
        return at_most <= _DISCORD_LIMIT or _fits_discord(f"{_markdown(self.parts)}\n{self.link}")

    def as_json(self) -> list[dict[str, object]]:
        return [{"title": p.title, "text": p.text, "notes": list(p.notes), "source": p.source} for p in self.parts]


def part(ruling: Ruling, catalogue: Catalogue, label: str = "", notes: Sequence[str] | None = None) -> Part:
    """One ruling as a part of a quote. `notes` are its warnings in context; the default is those that always apply."""
    entry = ruling.entry
    title = labels.heading(ruling)
    if entry.kind == "erratum":
        title = f"Erratum: {title} ({labels.OPERATIONS[entry.operation or 'amend'].lower()})"
    if notes is None:
        notes = [*filter(None, [labels.status(entry)]), *cautions(ruling)]
    if entry.reading:
        notes = [*notes, "Wording repaired; the original is at the link."]
    source = " · ".join([labels.source(ruling, catalogue), *labels.places(ruling)])
    return Part(f"{label}: {title}" if label else title, labels.whole_text(entry), tuple(notes), source, ruling)


def _erratum_part(erratum: Ruling, item: InContext, catalogue: Catalogue) -> Part:
    """An erratum that is quoted after this ruling."""
    quoted = part(erratum, catalogue)
    if note := REPLACED if is_replaced(item, erratum) else BEARINGS.get(bearing(erratum, item.ruling)):
        return replace(quoted, notes=(note, *quoted.notes))
    return quoted


def parts_of(shown: InContext, reader: Reader, notes: Sequence[str] = ()) -> list[Part]:
    """A ruling's quote: whatever overrides it here, then the ruling, then its errata and other related texts."""
    catalogue, ruling = reader.catalogue, shown.ruling
    holding = in_context(reader, holding_instead(reader, shown), shown.standing.played)
    parts = []
    for item in holding:
        parts.append(part(item.ruling, catalogue, why_it_holds(reader, item.ruling, ruling), warnings(reader, item)))
    label = why_it_follows(ruling) if holding else ""
    parts.append(part(ruling, catalogue, label, [*notes, *warnings(reader, shown)]))
    quoted_ids = {item.ruling.id for item in (shown, *holding)}
    parts += [p for p in official_parts([shown, *holding], reader) if p.ruling and p.ruling.id not in quoted_ids]
    parts = with_errata(parts, [shown, *holding], reader)
    if not shown.standing.played:
        parts += [part(newer, catalogue, f"In edition {newer.entry.edition}") for newer in shown.standing.newer]
    return parts


def official_parts(items: Sequence[InContext], reader: Reader) -> list[Part]:
    """The official rulings that a community team has replaced with these."""
    return [part(other, reader.catalogue, "The official text") for item in items for other in item.contradicted]


def with_errata(parts: Sequence[Part], items: Sequence[InContext], reader: Reader) -> list[Part]:
    """These parts, then the errata of the items. Whatever overrides one of those errata here comes first."""
    catalogue = reader.catalogue
    calls = [call for item in items for _, call in item.calls_against_errata if holds_here(reader, call)]
    errata = [_erratum_part(erratum, item, catalogue) for item in items for erratum in item.errata]
    return [*(part(call, catalogue, in_place_of_erratum(call)) for call in calls), *parts, *errata]


def sub_rule_parts(shown: InContext, reader: Reader) -> list[Part]:
    """The parts of all a rule's sub-rules, in the book's order. A rule may be only a lead-in to them."""
    around = BookQueries(reader).surroundings(shown.ruling)
    parts = []
    for sub_rule in in_context(reader, around.sub_rules, shown.standing.played) if around else ():
        parts += [*parts_of(sub_rule, reader), *sub_rule_parts(sub_rule, reader)]
    return parts


def joined(parts: Iterable[Part]) -> list[Part]:
    """Drop repeated rulings, and merge sub-rules into their rule, so that its title, notes and source come once."""
    kept: list[Part] = []
    for quoted in _each_once(parts):
        if kept and _can_run_on(kept[-1], quoted):
            kept[-1] = replace(kept[-1], text=f"{kept[-1].text}\n{quoted.text}")
        else:
            kept.append(quoted)
    return kept


def _each_once(parts: Iterable[Part]) -> Iterable[Part]:
    """Keep the first part for each ruling. A former text shares its correction's number, so the pin is compared too."""
    first: dict[object, Part] = {}
    for quoted in parts:
        first.setdefault((quoted.ruling.number, quoted.ruling.pin) if quoted.ruling else quoted, quoted)
    return first.values()


def _can_run_on(rule: Part, following: Part) -> bool:
    """Whether the following part is a sub-rule that needs no title, notes or source of its own."""
    number, following_number = _rule_number(rule), _rule_number(following)
    if not (number and following_number and is_within(following_number, number)):
        return False
    # A label such as "Part of rule" comes before the number, and would not be true of the sub-rule.
    has_label = not rule.title.startswith(number)
    return not has_label and rule.notes == following.notes and rule.source == following.source


def _rule_number(quoted: Part) -> str | None:
    return quoted.ruling.entry.number if quoted.ruling else None


def _markdown(parts: Sequence[Part]) -> str:
    return "\n\n".join(forums.markdown(quoted.signed) for quoted in parts)


def _fits_discord(text: str) -> bool:
    return forums.discord_length(text) <= _DISCORD_LIMIT


def _without_text(parts: Sequence[Part], link: str) -> str:
    """The quote for a ruling that is too long for Discord: titles and warnings if they fit, and the link.

    The text is never cut, because half a ruling could say the opposite of the whole.
    """
    bare = [replace(parts[0], text=TOO_LONG), *(replace(other, text="") for other in parts[1:])]
    if _fits_discord(quote := f"{_markdown(bare)}\n{link}"):
        return quote
    least = Part(parts[0].title[:_LONGEST_LINE], TOO_LONG, (), parts[0].source[:_LONGEST_LINE])
    return f"{_markdown([least])}\n{link}"
