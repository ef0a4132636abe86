"""Find the passage that an erratum amends: by its name, then by its words, then by its page.

The page comes last, because it is often that of another printing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from kb.model import Document, Entry, Heading
from kb.text.errata.cues import find_cues
from kb.text.errata.orders import Order
from kb.text.fingerprint import letters
from kb.text.normalise import name_key, words
from kb.text.rule_numbers import COMPOUND, number_key

# A match is scored by the share of a wording's three-word phrases that the passage has.
_FOUND = 0.35  # enough where the name matches too
_SURE = 0.6  # enough by itself
_LEAD = 0.15  # the best passage's margin over the next
_VERBATIM = 0.9
_FEWEST_PHRASES = 5  # in a wording that is placed by its words alone
_NEAR = 3  # pages
_SMALLEST_GROUP = 3  # errata under one heading, to judge whether we have their book
_LONGEST_NAME = 6  # words
_MOST_PASSAGES = 3  # directly under one heading. More than this are a list of rulings on it
_TRAILING_REMARK = re.compile(r"(?: [a-z]+)+$| \([^()]*\)$")

Phrase = tuple[str, ...]


@dataclass(eq=False)
class Section:
    """A heading of a book, with all that stands under it."""

    book: Document
    heading: Heading
    entries: list[Entry] = field(default_factory=list)

    @property
    def direct_entries(self) -> list[Entry]:
        """The entries that are not under a subheading."""
        return [entry for entry in self.entries if entry.headings[-1:] == (self.heading,)]

    @property
    def page(self) -> int | None:
        first = self.entries[0]
        return first.printed_pages[0] if first.printed_pages else first.page


@dataclass(frozen=True)
class ErratumPlace:
    section: Section
    entries: tuple[Entry, ...]
    is_by_words: bool  # the erratum's wording confirms it
    is_named: bool = False  # the erratum names exactly this, and not a part of it or something wider
    is_by_heading: bool = False  # the name is in the erratum's heading
    share: float = 0  # of the erratum's wording that the passage has


class EditionBooks:
    """The rulebooks and card lists of one edition."""

    def __init__(self, books: Iterable[tuple[Document, Sequence[Entry]]]) -> None:
        self._named: dict[str, list[Section]] = defaultdict(list)
        self._numbered: dict[str, list[Section]] = defaultdict(list)
        self._section_of: dict[str, Section] = {}
        self._holders: dict[Phrase, list[str]] = defaultdict(list)
        self._entries: dict[str, Entry] = {}
        for book, entries in books:
            sections: dict[Heading, Section] = {}
            for entry in entries:
                self._add(book, entry, sections)

    def _add(self, book: Document, entry: Entry, sections: dict[Heading, Section]) -> None:
        term = [Heading(entry.title, entry.title, entry.line)] if entry.kind == "term" and entry.title else []
        for heading in (*entry.headings, *term):
            if heading not in sections:
                sections[heading] = Section(book, heading)
                self._named[name_key(heading.name)].append(sections[heading])
            sections[heading].entries.append(entry)
        if entry.number or not (entry.headings or term):
            section = Section(book, Heading("", entry.number or "", entry.line), [entry])
            self._numbered[number_key(entry.number or "")].append(section)
        else:
            section = sections[(*entry.headings, *term)[-1]]
        self._section_of[entry.id], self._entries[entry.id] = section, entry
        for phrase in _phrases(entry.wording):
            self._holders[phrase].append(entry.id)

    def whole(self, entry: Entry, is_named: bool = False, share: float = 1) -> ErratumPlace:
        """The place that consists of this one entry."""
        return ErratumPlace(self._section_of[entry.id], (entry,), True, is_named, share=share)

    def place(self, errata: Sequence[tuple[Entry, Order]]) -> dict[str, ErratumPlace]:
        """Place the errata of one sheet, by id.

        The certain ones show how the sheet's page numbers relate to ours, and whether we have the books that it means.
        """
        found: dict[str, ErratumPlace] = {}
        open_choices: dict[str, list[ErratumPlace]] = {}
        for erratum, order in errata:
            choices = self._choices(erratum, order)
            if len(choices) == 1:
                found[erratum.id] = choices[0]
            elif choices:
                open_choices[erratum.id] = choices
        found = _in_our_books(errata, found, open_choices)
        anchors = [(e.pages[0], found[e.id].section) for e, _ in errata if e.id in found and e.pages]
        for erratum, _ in errata:
            if nearest := _by_page(erratum, open_choices.get(erratum.id, []), anchors):
                found[erratum.id] = nearest
        return _in_our_books(errata, found, {})

    def _choices(self, erratum: Entry, order: Order) -> list[ErratumPlace]:
        """The places that the erratum may mean, by its name and its words."""
        shares = self._shares(order)
        sections, is_named, is_by_heading = self._named_by(erratum, order)
        scores = {section: max(_share(entry, order, shares) for entry in section.entries) for section in sections}
        by_words = self._by_words(order, shares)
        best = max(scores.values(), default=0)
        if by_words and best < _FOUND and (not sections or shares[by_words.id] > _SURE + _LEAD):
            return [self.whole(by_words, share=shares[by_words.id])]
        if best >= _FOUND:
            sections = [section for section in sections if scores[section] > best - _LEAD]
        sections = [section for section in sections if _is_in_named_part(erratum, section)] or sections
        # Count sections with the same passages once: a heading may be repeated just below itself.
        places = {_passages(section, order, shares): section for section in sections}
        return [
            ErratumPlace(section, entries, best >= _FOUND, is_named, is_by_heading, shares.get(entries[0].id, 0))
            for entries, section in places.items()
            if entries
        ]

    def _named_by(self, erratum: Entry, order: Order) -> tuple[list[Section], bool, bool]:
        """The sections that the erratum names, whether it names exactly them, and whether its heading does."""
        heading = erratum.headings[-1] if erratum.headings else Heading("", "", 0)
        opening = f"{heading.printed} {erratum.paragraphs[0].marker} {order.instruction} {erratum.wording[:20]}"
        for number in COMPOUND.findall(opening):
            if numbered := self._numbered.get(number_key(number)):
                return numbered, number in heading.printed or not _gives_position(heading.printed), False
        name = next((name for name in _names(erratum) if self._sections(name)), "")
        by_heading, in_sentence = self._sections(name), self._in_sentence(order)
        # Under a chapter's name, its sentence may name one of the chapter's rules.
        is_chapter = sum(len(section.entries) for section in by_heading) > _MOST_PASSAGES
        inside = [named for named in in_sentence if any(named.entries[0] in section.entries for section in by_heading)]
        if (inside and is_chapter) or (in_sentence and not by_heading):
            return inside or in_sentence, not _gives_position(heading.printed), False
        is_named = _is_whole_name(name, erratum) or (order.mentions(name) and not _gives_position(heading.printed))
        return by_heading, is_named, bool(by_heading)

    def _in_sentence(self, order: Order) -> list[Section]:
        """The sections with the longest capitalised name in the order's instruction.

        None if it names two unrelated ones.
        """
        tokens = re.findall(r"[\w'’-]+", order.instruction)
        spans = [
            (start, end)
            for start in range(len(tokens))
            for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1)
            if tokens[start][0].isupper() and (end > 1 or find_cues(tokens[0])[0].kind == "word")
        ]
        names = {span: re.sub(r"['’]s?$", "", " ".join(tokens[slice(*span)])) for span in spans}
        found = [span for span in spans if self._sections(names[span])]
        longest = [one for one in found if not any(o != one and o[0] <= one[0] and one[1] <= o[1] for o in found)]
        sections = [self._sections(names[span]) for span in longest]
        # "Ramming, in the Combat chapter" names one rule.
        inner = [group for group in sections if all(group[0].entries[0] in other[0].entries for other in sections)]
        return min(inner, key=lambda group: len(group[0].entries), default=[])

    def _sections(self, name: str) -> list[Section]:
        found = self._named.get(name_key(name), []) if name_key(name) else []
        cards = [section for section in found if section.entries[0].kind == "card"]
        return cards or found

    def _shares(self, order: Order) -> dict[str, float]:
        """For each passage, the largest share that it has of the new wording's phrases, or of one quotation's."""
        shares: dict[str, float] = {}
        for text in (order.wording, *order.quotes):
            phrases = _phrases(text)
            counts = Counter(holder for phrase in phrases for holder in self._holders.get(phrase, ()))
            for holder, count in counts.items():
                shares[holder] = max(shares.get(holder, 0), count / max(len(phrases), _FEWEST_PHRASES))
        return shares

    def _by_words(self, order: Order, shares: dict[str, float]) -> Entry | None:
        (first, best), (_, second), *_ = [*Counter(shares).most_common(2), ("", 0), ("", 0)]
        is_long = any(len(_phrases(text)) >= _FEWEST_PHRASES for text in (order.wording, *order.quotes))
        return self._entries[first] if is_long and best >= max(_SURE, second + _LEAD) else None


def _phrases(text: str) -> set[Phrase]:
    found = words(text)
    return set(zip(found, found[1:], found[2:], strict=False))


def _names(erratum: Entry) -> Iterator[str]:
    """The names that an erratum's heading may give, likeliest first: "Oar weapon profile" and "Boats, Oar" give Oar."""
    heading = erratum.headings[-1] if erratum.headings else Heading("", "", 0)
    for name in (heading.name, *(named.name for named in erratum.named)):
        parts = [name, *reversed(re.split(r", | / |: ", name)), name.rpartition(" of ")[2]]
        yield from (spelling for part in parts for spelling in (part, _TRAILING_REMARK.sub("", part)))


def _is_whole_name(name: str, erratum: Entry) -> bool:
    heading = erratum.headings[-1].name if erratum.headings else ""
    spellings = (heading, re.split(r", | / |: ", heading)[-1], heading.partition(" (")[0])
    rest = {cue.kind for cue in find_cues(heading.removeprefix(name))}
    return name in spellings or (heading.startswith(name) and rest <= {"position", "stop", "where", "filler"})


def _gives_position(heading: str) -> bool:
    """Whether a heading gives a position, as "Page 9, second paragraph" does, without saying which rule that is in."""
    return any(cue.kind in ("position", "line") for cue in find_cues(heading))


def _share(entry: Entry, order: Order, shares: dict[str, float]) -> float:
    """An entry's score within a section that the erratum names. There, even a short quotation is enough."""
    text = letters(entry.wording)
    is_quoted = any(len(quote) > 3 and letters(quote) in text for quote in order.quotes)
    return max(shares.get(entry.id, 0), _SURE * is_quoted)


def _is_in_named_part(erratum: Entry, section: Section) -> bool:
    """Whether a heading above the erratum names the section's book or chapter."""
    above = {name_key(heading.name) for heading in erratum.headings[:-1]}
    chapters = (heading.name for heading in section.entries[0].headings if heading != section.heading)
    return any(name_key(name) in above for name in (section.book.title, *chapters))


def _passages(section: Section, order: Order, shares: dict[str, float]) -> tuple[Entry, ...]:
    """The entries of the section that the erratum is about."""
    best = max(section.entries, key=lambda entry: _share(entry, order, shares))
    if _share(best, order, shares) >= _FOUND:
        return (best,)
    direct = section.direct_entries
    labelled = [e for e in section.entries if e not in direct and e.headings and order.mentions(e.headings[-1].name)]
    found = labelled or direct or section.entries
    return tuple(found) if len(found) <= _MOST_PASSAGES else ()


def _by_page(erratum: Entry, choices: list[ErratumPlace], anchors: list[tuple[int, Section]]) -> ErratumPlace | None:
    """The choice nearest to the cited page. `anchors` are placed errata, which give the offset between printings."""
    if not (erratum.pages and choices):
        return None
    cited = erratum.pages[0]

    def distance(place: ErratumPlace) -> float:
        page = place.section.page
        offsets = [
            (abs(cited - other), other - section.page)
            for other, section in anchors
            if section.book is place.section.book and section.page
        ]
        return abs(cited - min(offsets, default=(0, 0))[1] - page) if page else _NEAR + 1

    best, second = sorted(choices, key=distance)[:2]
    return best if distance(best) <= _NEAR and distance(best) < distance(second) else None


def _in_our_books(
    errata: Sequence[tuple[Entry, Order]], found: dict[str, ErratumPlace], undecided: dict[str, list[ErratumPlace]]
) -> dict[str, ErratumPlace]:
    """Drop doubtful places where most errata under one heading have none, as they may be for a book that we lack.

    A matching name is then not enough, since that book may use the same name.
    """
    groups: dict[tuple[Heading, ...], list[str]] = defaultdict(list)
    for erratum, _ in errata:
        above = erratum.headings[:-1] or erratum.headings[: bool(not erratum.named)]
        groups[tuple(heading for heading in above if not heading.pages)].append(erratum.id)
    kept: dict[str, ErratumPlace] = {}
    for group in groups.values():
        placed = sum(erratum in found or erratum in undecided for erratum in group)
        is_ours = len(group) < _SMALLEST_GROUP or placed * 2 >= len(group)
        kept |= {e: found[e] for e in group if e in found and (is_ours or _is_certain(found[e]))}
    return kept


def _is_certain(place: ErratumPlace) -> bool:
    is_named_and_worded = place.is_by_heading and place.is_by_words
    return is_named_and_worded or place.share >= _VERBATIM or place.entries[0].kind == "card"
