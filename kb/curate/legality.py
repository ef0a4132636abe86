"""Work out each card's legality over time, from a game's ban lists, card lists and issued rulings.

Each source is first turned into claims, each with a period. Where several overlap, `_strongest` chooses.
"""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from kb.curate.listed_cards import ListedCards
from kb.memo import NO_MEMO, Memo
from kb.model import Document, Doubt, Entry
from kb.model.legality import SEVERITY, Ban, BanList, Legality, Listing, format_called, format_key
from kb.text.dates import today
from kb.text.normalise import words
from kb.text.statuses import format_name, speaks_of_bans

_MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}
_CONFIRMING = 0.2  # of the names under a heading of prose. If fewer are cards, it is no list of cards
_ADD_CARDS = "Add the card list that has it, or say which field holds the cards"


class _ListedCard(NamedTuple):
    subject: str | None
    name: str


@dataclass(frozen=True)
class _Claim:
    """One source's statement of a card's status in a format, from `first_day` until `until`."""

    card: _ListedCard | None  # None if the claim only records that the format has a list
    format: str | None
    listing: Listing
    version: Document
    source: str
    first_day: str | None = None
    until: str | None = None


Missing = dict[tuple[str, str], dict[str, int]]  # by a version's key and hash: each name, with its line


def with_legality(documents: Sequence[Document], memo: Memo = NO_MEMO) -> tuple[list[Document], Legality]:
    """Return the documents, with warnings for names that match no card, and the game's legality.

    The documents' entries must already be filed under their subjects.
    """
    if not any(memo.on_version(_has_listings, document) for document in documents):
        return list(documents), Legality()
    standing = [document for document in documents if not (document.withdrawn or document.event)]
    lists = [d for d in standing if not d.is_issued and memo.on_version(_has_cards_or_listings, d)]
    keys = {d.key for d in standing if d.is_issued and memo.on_version(_has_listings, d)}
    issued = [d for d in standing if d.is_issued and (d.key in keys or any(keys & {*e.overrides} for e in d.entries))]
    legality, missing = memo.call("", _work_out, lists, issued, today())
    reported = (
        memo.on_version(_reported, d, names) if (names := missing.get((d.key, d.content_hash))) else d
        for d in documents
    )
    return list(reported), legality


def _has_listings(document: Document) -> bool:
    return any(entry.listings for entry in document.entries)


def _has_cards_or_listings(document: Document) -> bool:
    return any(entry.listings or entry.kind == "card" for entry in document.entries)


def _reported(document: Document, missing: dict[str, int]) -> Document:
    doubts = [Doubt(line, f"no card list has “{name}”", fix=_ADD_CARDS) for name, line in missing.items()]
    written = {listing.written for entry in document.entries for listing in entry.listings} - {""}
    if len(missing) >= len(written):
        doubts.append(Doubt(doubts[0].line, "none of its cards is in a card list", is_serious=True, fix=_ADD_CARDS))
    listed = ", ".join(f"“{name}”" for name in list(missing)[:3])
    more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
    warning = f"{document.file_name}: no card list has {listed}{more}. `kb check` lists them."
    return replace(document, doubts=(*document.doubts, *doubts), warnings=(*document.warnings, warning))


def _work_out(lists: Sequence[Document], issued: Sequence[Document], day: str) -> tuple[Legality, Missing]:
    resolver = _ListingResolver(lists)
    histories = [[(d, resolver.claims(d)) for d in group] for _, group in groupby(lists, lambda d: d.key)]
    claims = [
        *_claims_of_whole_lists(histories),
        *(claim for history in histories for claim in _claims_of_log(history)),
    ]
    names = {format_key(claim.format): claim.format for claim in claims}
    claims += _claims_of_team(issued, resolver, names)
    by_card: dict[tuple[_ListedCard, str], list[_Claim]] = defaultdict(list)
    sources: dict[BanList, None] = {}
    for claim in claims:
        key, version = format_key(claim.format), claim.version
        if claim.card:
            by_card[claim.card, key].append(claim)
        is_coming = (claim.first_day or "") > day
        sources[BanList(names[key], claim.first_day, claim.source, version.key, version.content_hash, is_coming)] = None
        if claim.listing.until:
            is_coming = claim.listing.until > day
            sources[BanList(names[key], claim.until, claim.source, version.key, version.content_hash, is_coming)] = None
    bans = [ban for (card, key), on_card in by_card.items() for ban in _periods(card, names[key], on_card)]
    bans.sort(key=lambda ban: (ban.name.lower(), ban.subject or "", ban.format or "", ban.first_day or ""))
    return Legality(tuple(bans), tuple(sorted(sources, key=lambda source: source.day or ""))), resolver.missing


class _ListingResolver:
    """Finds the cards and the format of each listing."""

    def __init__(self, lists: Sequence[Document]) -> None:
        cards = [entry for document in lists for entry in document.entries if entry.kind == "card"]
        self.cards = ListedCards(cards)
        self.missing: Missing = defaultdict(dict)
        self._has_editions = len({card.edition for card in cards}) > 1
        # "Bans, May 2026" follows "Bans, January 2026", so both go by the later title.
        dated = sorted((d for d in lists if d.first_day), key=lambda document: document.first_day or "")
        latest = {_series(document.title): document.title for document in dated}
        self._titles = {d.key: latest.get(_series(d.title), d.title) if d.first_day else d.title for d in lists}

    def claims(self, version: Document) -> list[_Claim]:
        """A version's claims. A guessed section is dropped if few of its names are cards, unless the title is about
        bans.
        """
        found = [claim for entry in version.entries if entry.listings for claim in self._of_entry(entry, version)]
        guessed = [claim for claim in found if claim.listing.is_guess]
        for _, group in groupby(guessed, lambda claim: (claim.format, claim.listing.status)):
            section = list(group)
            known = sum(bool(claim.card and claim.card.subject) for claim in section)
            if known < _CONFIRMING * len(section) and not speaks_of_bans(version.title):
                found = [claim for claim in found if all(claim is not other for other in section)]
        lines = {listing: entry.line for entry in version.entries if entry.kind != "card" for listing in entry.listings}
        for claim in found:
            if claim.card and not claim.card.subject:
                self.missing[version.key, version.content_hash].setdefault(claim.card.name, lines[claim.listing])
        return found

    def in_edition(self, name: str | None, version: Document) -> str | None:
        """Add the edition to a format's name, if the cards have several: editions share subjects, but not bans."""
        return f"{name or 'All formats'}, edition {version.edition}" if self._has_editions else name

    def _of_entry(self, entry: Entry, version: Document) -> Iterator[_Claim]:
        source = entry.list_name or version.title
        if entry.kind == "card":
            card = _ListedCard(entry.subjects[0], entry.title or "") if entry.subjects else None
            for listed in entry.listings:
                yield _Claim(card, self.in_edition(listed.format or None, version), listed, version, source)
            return
        fields = {
            under for under in {listed.under for listed in entry.listings} if under and self.cards.has_field(under)
        }
        named = {
            listed: listed.format or ("" if listed.under in fields else format_name(listed.under))
            for listed in entry.listings
        }
        # What stands outside any format counts for all of those in its list.
        every = list(dict.fromkeys(filter(None, named.values()))) or [self._titles[version.key]]
        for listing, name in named.items():
            for card, detail in self._cards(listing, listing.under in fields):
                detailed = replace(listing, detail=detail)
                for each in [name] if name else every:
                    claim = _Claim(card, self.in_edition(each, version), listing, version, source)
                    yield replace(claim, listing=detailed) if card and card.subject else claim

    def _cards(self, listing: Listing, is_by_field: bool) -> Iterator[tuple[_ListedCard | None, str]]:
        """Yield each card that a listing means, with the detail to show beside its status."""
        detail = listing.detail
        if not listing.written:
            yield None, ""
            return
        if is_by_field:
            found = self.cards.with_value(listing.under, listing.written)
            detail = f"{format_name(listing.under)}: every “{listing.written}”"
        elif len(found := self.cards.find(listing)) > 1 and not self.cards.by_code(listing.code or listing.name):
            detail = ". ".join(filter(None, [detail, f"{len(found)} cards have this name, and the list may mean one"]))
        if listing.together:
            others = ((code, self.cards.find(Listing("restricted", code=code))) for code in listing.together)
            names = [self.cards.names[min(subjects)] if subjects else code for code, subjects in others]
            detail = f"{detail}: limited together with {', '.join(names)}"
        yield from ((_ListedCard(subject, self.cards.names[subject]), detail) for subject in sorted(found))
        if not found:
            yield _ListedCard(None, listing.written), detail


def _series(title: str) -> tuple[str, ...]:
    """A title's words without months and numbers, which are the same for each list of a series."""
    return tuple(word for word in words(title) if word.isalpha() and word not in _MONTHS)


History = Sequence[tuple[Document, list[_Claim]]]  # one document's versions, oldest first


def _claims_of_whole_lists(histories: Iterable[History]) -> Iterator[_Claim]:
    """Date the claims of complete ban lists. A format's next list replaces the last, and lists of one day add up."""
    by_format: dict[str, dict[str, dict[str, list[_Claim]]]] = defaultdict(lambda: defaultdict(dict))
    for version, claims in (pair for history in histories for pair in history):
        by_format_and_day: dict[tuple[str, str], list[_Claim]] = {}
        for claim in (claim for claim in claims if claim.listing.is_whole):
            same_day = by_format_and_day.setdefault(
                (format_key(claim.format), claim.listing.day or version.first_day or ""), []
            )
            # Of two lists of one day in one file, the entry of the later comes first.
            if not same_day or same_day[0].source == claim.source:
                same_day.append(claim)
        for (key, day), same_day in by_format_and_day.items():
            by_format[key][day][version.key] = same_day
    for days in by_format.values():
        in_order = sorted(days)
        for day, until in zip_longest(in_order, in_order[1:]):
            for claim in (claim for listed in days[day].values() for claim in listed):
                yield replace(claim, first_day=day or None, until=until)


def _claims_of_log(history: History) -> Iterator[_Claim]:
    """Date the claims of a log of changes, or of a card list's versions. Each lasts until the next one on its card."""
    rows: dict[object, list[_Claim]] = {}
    for at, (version, claims) in enumerate(history):
        now: dict[object, list[_Claim]] = defaultdict(list)
        since = version.first_day if at else None
        for claim in (claim for claim in claims if not claim.listing.is_whole):
            first_day = claim.listing.day or (version.first_day if claim.listing.is_guess else since)
            now[claim.card, claim.format, claim.listing.code].append(replace(claim, first_day=first_day))
        for key, (*_, last) in rows.items():
            if key not in now and last.listing.status != "released":
                ended = replace(last, listing=Listing("released"), version=version, first_day=since)
                now[key] = [ended]
        for key, card_claims in now.items():
            # A version that dates its rows gives the card's whole history again.
            rows[key] = (
                card_claims if any(claim.listing.day for claim in card_claims) else [*rows.get(key, ()), *card_claims]
            )
    for card_claims in rows.values():
        card_claims.sort(key=lambda claim: claim.first_day or "")
        for claim, following in zip_longest(card_claims, card_claims[1:]):
            ends = [claim.listing.until, (following.first_day or "") if following else None]
            until = min((end for end in ends if end is not None), default=None)
            yield replace(claim, until=until, card=claim.card if claim.listing.status != "released" else None)


def _claims_of_team(
    issued: Sequence[Document], resolver: _ListingResolver, names: dict[str, str | None]
) -> list[_Claim]:
    """The claims of issued rulings, each lasting until it is corrected, withdrawn or replaced.

    Formats that only the rules team mentions are added to `names`.
    """
    claims, everywhere = [], []
    for at, version in enumerate(issued):
        ends = [d for d in issued[at + 1 :] if d.key == version.key][:1]
        ends += [d for d in issued if any(version.key in entry.overrides for entry in d.entries)]
        until = min((d.first_day or "" for d in ends), default=None)
        for entry, listing in ((e, listed) for e in version.entries for listed in e.listings):
            name = format_called(listing.format, names.values()) or resolver.in_edition(listing.format or None, version)
            about = entry.subjects[: sum(bool(named.kind) for named in entry.named)]
            for subject in sorted(
                {card_subject for each in about for card_subject in resolver.cards.of_subject.get(each, ())}
            ):
                card = _ListedCard(subject, resolver.cards.names[subject])
                claim = _Claim(card, name, listing, version, version.title, version.first_day, until)
                if listing.status == "released" and not listing.format:
                    everywhere.append(claim)
                else:
                    names.setdefault(format_key(name), name)
                    claims.append(claim)
    return [*claims, *(replace(claim, format=name) for claim in everywhere for name in names.values())]


def _periods(card: _ListedCard, format_: str | None, claims: Sequence[_Claim]) -> list[Ban]:
    """Merge one card's claims in one format into periods that don't overlap."""
    days = sorted({claim.first_day or "" for claim in claims} | {claim.until for claim in claims if claim.until})
    bans: list[Ban] = []
    for day, until in pairwise([*days, None]):
        holding = [
            c for c in claims if (c.first_day or "") <= (day or "") and (c.until is None or c.until > (day or ""))
        ]
        if not holding or (status := (chosen := _strongest(holding)).listing.status) == "released":
            continue
        alike = [c for c in holding if c.listing.status == status and c.version is chosen.version]
        detail = "; ".join(dict.fromkeys(filter(None, (claim.listing.detail for claim in alike)))) or None
        if bans and (bans[-1].until, bans[-1].status, bans[-1].detail) == (day, status, detail):
            bans[-1] = bans[-1]._replace(until=until)
        else:
            bans.append(Ban(*card, format_, status, day or None, until, detail, chosen.source, chosen.version.key))
    return bans


def _strongest(holding: Sequence[_Claim]) -> _Claim:
    """The claim that wins: the lists' most severe, unless the rules team's latest ruling is no older than that."""
    of_lists = [claim for claim in holding if not claim.version.is_issued]
    listed = max(of_lists, key=lambda claim: SEVERITY[claim.listing.status], default=None)
    ruled = max(reversed(holding), key=lambda claim: (claim.version.is_issued, claim.first_day or ""))
    if listed and not (ruled.version.is_issued and (ruled.first_day or "") >= (listed.first_day or "")):
        return listed
    return ruled
