"""Mark up each paragraph with its links: to subjects, rules and pages, and to what abbreviations and symbols mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from kb.link.find import Finder
from kb.link.resolve import Resolver
from kb.link.rule_numbers import RuleNumbers
from kb.link.symbols import Symbols
from kb.model import Document, Entry, Link, Paragraph, Subject, subject_id
from kb.model.corrections import Corrections
from kb.model.kinds import Kinds
from kb.text import page_refs
from kb.text.normalise import name_key

_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z0-9]*?(?=s?\b)")
_TERM_HEAD = re.compile(r"[^,(]+?(?=,| \(| [-–] |$)")


class Annotator:
    def __init__(self, subjects: Sequence[Subject], kinds: Kinds, documents: Sequence[Document]) -> None:
        entries = [entry for document in documents for entry in document.entries]
        self._rules = RuleNumbers(documents)
        self._finder = Finder(subjects)
        texts = [p.shown.text for entry in entries if entry.kind != "index" for p in entry.paragraphs]
        traits = (word for entry in entries for _, value in entry.fields for word in re.split(r", | [—-] ", value))
        self._symbols = Symbols(texts)
        self._resolver = Resolver(texts, kinds, traits)
        self._terms = {
            (entry.edition, entry.title): entry.id for entry in entries if entry.kind == "term" and not entry.named
        }
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for subject in subjects:
            for name in subject.names:
                self._by_name[name_key(name)].add(subject.id)

    def annotate(self, document: Document, corrections: Corrections) -> list[Entry]:
        texts = [paragraph.shown.text for entry in document.entries for paragraph in entry.paragraphs]
        forced: dict[int, list[Link]] = defaultdict(list)
        for correction, place in corrections.locate(texts, "link", "unlink"):
            target = subject_id(document.game, correction.new) if correction.kind == "link" else ""
            forced[place.index].append(Link(place.start, place.end, "subject", target))
        positions = iter(range(len(texts)))

        def linked(entry: Entry) -> Entry:
            paragraphs = tuple(
                self._linked(document, entry, p, forced.get(next(positions), [])) for p in entry.paragraphs
            )
            amendments = tuple(
                replace(step, paragraphs=tuple(self._linked(document, entry, p, []) for p in step.paragraphs))
                for step in entry.amendments
            )
            if not (amendments or any(paragraph.links for paragraph in paragraphs)):
                return entry
            cited = (link.target for paragraph in paragraphs for link in paragraph.links if link.kind == "entry")
            # What an erratum sees, it amends. The rules that its new wording cites are links alone.
            see = entry.see if entry.kind == "erratum" else tuple(dict.fromkeys([*entry.see, *cited]))
            return replace(entry, paragraphs=paragraphs, amendments=amendments, see=see)

        return list(map(linked, document.entries))

    def _linked(self, document: Document, entry: Entry, paragraph: Paragraph, forced: list[Link]) -> Paragraph:
        text = paragraph.shown.text
        found = self._index_links(entry, text) if entry.kind == "index" else self._text_links(entry, text)
        found = chain(self._symbols.links(text), self._rules.links(text, entry, document), found)
        links = [
            link for link in without_overlaps([*forced, *found]) if link.target and link.target not in entry.subjects
        ]
        return replace(paragraph, links=tuple(links)) if links else paragraph

    def _text_links(self, entry: Entry, text: str) -> Iterator[Link]:
        for reference in page_refs.IN_TEXT.finditer(text):
            yield Link(*reference.span(), "page", str(page_refs.expand(reference["numbers"])[0]))
        if self._terms and entry.kind != "term":
            for word in _ABBREVIATION.finditer(text):
                if term := self._terms.get((entry.edition, word[0])):
                    yield Link(*word.span(), "term", term)
        for mention, subject in self._resolver.resolve(text, self._finder.find(text), entry.subjects):
            yield Link(mention.start, mention.end, "subject", subject.id)

    def _index_links(self, entry: Entry, text: str) -> Iterator[Link]:
        """A term is linked whole or by its head ("Flying, and firing"), never by a word inside it."""
        title = entry.title or ""
        head = _TERM_HEAD.match(title)
        for name in (title, head[0] if head else ""):
            if len(subjects := self._by_name.get(name_key(name), set())) == 1:
                yield Link(0, len(name), "subject", min(subjects))
        for numbers in re.compile(r"\d+(?:[-–] ?\d+)?").finditer(text, len(title)):
            yield Link(*numbers.span(), "page", str(page_refs.expand(numbers[0])[0]))


def without_overlaps(links: Iterable[Link]) -> list[Link]:
    """In order of position. Of two links that overlap, the one listed first is kept."""
    kept: list[Link] = []
    covered: set[int] = set()
    for link in links:
        if covered.isdisjoint(span := range(link.start, link.end)):
            covered.update(span)
            kept.append(link)
    return sorted(kept, key=lambda link: link.start)
