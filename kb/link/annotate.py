"""Mark up each paragraph with its links: to subjects, rules and pages, and to what abbreviations and symbols mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

from kb.link.find import Finder, Possible, Spellings, name_words
from kb.link.resolve import Cases, MentionResolver
from kb.link.rule_numbers import RuleNumbers
from kb.memo import Memo, version_slot
from kb.model import Document, Entry, Link, Paragraph, Subject, subject_id
from kb.model.corrections import Corrections
from kb.model.kinds import Kinds
from kb.text import page_refs
from kb.text.normalise import name_key

_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z0-9]*?(?=s?\b)")
_TERM_HEAD = re.compile(r"[^,(]+?(?=,| \(| [-–] |$)")
# Text that stands for one of the game's icons.
_SYMBOL = re.compile(
    r"""\{ (?P<braced> [^{}\s]{1,12} ) \}          # "{E}"
    | \[ (?P<bracketed> [^\W\d_] [\w-]{0,24} ) \]  # "[credit]", which counts only if it recurs
    """,
    re.VERBOSE,
)
_FEWEST_SYMBOL_USES = 3
_EDITORIAL = frozenset("sic the a an is are it he she they to of and or not edit note source link".split())


@dataclass(frozen=True)
class _Usage:
    """What one version contributes to the statistics that are used to link its whole game."""

    cases: Cases
    bracketed: Counter[str]  # how often each word occurs in square brackets
    traits: set[str]  # the values of its cards' fields
    terms: dict[tuple[str, str | None], str]  # the ids of its abbreviations, by edition and title
    has_numbers: bool
    has_index: bool


def _usage(document: Document, memo: Memo) -> _Usage:
    entries = document.entries
    texts = [p.shown.text for entry in entries if entry.kind != "index" for p in entry.paragraphs]
    return _Usage(
        cases=memo.for_version(document).call(version_slot(document), Cases.of, texts),
        bracketed=Counter(found["bracketed"] for text in texts if "[" in text for found in _SYMBOL.finditer(text)),
        traits={word for entry in entries for _, value in entry.fields for word in re.split(r", | [—-] ", value)},
        terms={(e.edition, e.title): e.id for e in entries if e.kind == "term" and not e.named},
        has_numbers=any(entry.number for entry in entries),
        has_index=any(entry.kind == "index" for entry in entries),
    )


def _words(document: Document, memo: Memo) -> set[str]:
    amended = (p for entry in document.entries for step in entry.amendments for p in step.paragraphs)
    printed = (p for entry in document.entries for p in entry.paragraphs)
    text = "\n".join(paragraph.shown.text for paragraph in chain(printed, amended))
    return memo.for_version(document).call(version_slot(document), name_words, text)


class Annotator:
    """Adds links to a game's documents.

    Whatever `annotate` reads of the game must also be in `dependencies`, or a server would keep a stale link.
    """

    def __init__(self, subjects: Sequence[Subject], kinds: Kinds, documents: Sequence[Document], memo: Memo) -> None:
        def usage_in(document: Document) -> _Usage:
            return _usage(document, memo)

        usages = [memo.on_version(usage_in, document) for document in documents]
        traits = set[str]().union(*(usage.traits for usage in usages))
        self._books = [document for document, usage in zip(documents, usages, strict=True) if usage.has_numbers]
        self._indexes = {id(document) for document, usage in zip(documents, usages, strict=True) if usage.has_index}
        self._subjects, self._memo = subjects, memo
        self._changed: dict[Spellings, set[str]] = {}
        bracketed = memo.total("bracketed", (usage.bracketed for usage in usages))
        self._symbols = {word for word, count in bracketed.items() if count >= _FEWEST_SYMBOL_USES} - _EDITORIAL
        lower = memo.total("words in lower case", (usage.cases.lower for usage in usages))
        capital = memo.total("words with a capital", (usage.cases.capital for usage in usages))
        self._resolver = MentionResolver(Cases(lower, capital), kinds, traits)
        self._terms = {key: term for usage in usages for key, term in usage.terms.items()}
        self._shared_dependencies = memo.intern("linking", (self._books, traits, kinds, self._symbols, self._terms))

    def dependencies(self, document: Document) -> object:
        """Everything outside the document that its links depend on.

        A subject is included only if the document contains the words of one of its names.
        """
        subjects, single_words = self._named_in(document)
        cases = list(map(self._resolver.usual_case, single_words))
        return self._shared_dependencies, subjects, cases, id(document) in self._indexes and self._subjects

    def _named_in(self, document: Document) -> Possible:
        return self._memo.on_version(self._look_up_names, document, reads=lambda: self._spellings)

    def _look_up_names(self, document: Document) -> Possible:
        """The subjects that the document may name.

        The last result is reused, unless the document has the first word of a name that has changed since.
        """
        memo, name = self._memo.for_version(document), (Spellings, version_slot(document))
        words = self._memo.on_version(self._words_in, document)
        last: tuple[Spellings, Possible] | None = memo.get(name, [words])
        found = last[1] if last and words.isdisjoint(self._changed_since(last[0])) else self._spellings.among(words)
        memo.put(name, [words], (self._spellings, found))
        return found

    def _changed_since(self, last: Spellings) -> set[str]:
        if last not in self._changed:
            self._changed[last] = set() if last is self._spellings else self._spellings.unlike(last)
        return self._changed[last]

    def _words_in(self, document: Document) -> set[str]:
        return _words(document, self._memo)

    def _finder_for(self, document: Document) -> Finder:
        """A server builds a small finder for each version, so a new name relinks only the versions that may have it."""
        return Finder(self._named_in(document)[0]) if self._memo.is_enabled else self._finder_of_all

    @cached_property
    def _finder_of_all(self) -> Finder:
        return Finder(self._subjects)

    @cached_property
    def _spellings(self) -> Spellings:
        return self._memo.using(Spellings, self._subjects)

    @cached_property
    def _rules(self) -> RuleNumbers:
        return RuleNumbers(self._books)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for subject in self._subjects:
            for name in subject.names:
                found[name_key(name)].add(subject.id)
        return found

    def annotate(self, document: Document, corrections: Corrections) -> list[Entry]:
        texts = [paragraph.shown.text for entry in document.entries for paragraph in entry.paragraphs]
        forced: dict[int, list[Link]] = defaultdict(list)
        for correction, place in corrections.locate(texts, "link", "unlink"):
            target = subject_id(document.game, correction.new) if correction.kind == "link" else ""
            forced[place.index].append(Link(place.start, place.end, "subject", target))
        finder, positions = self._finder_for(document), iter(range(len(texts)))
        with_forced = [(e, [forced.get(next(positions), []) for _ in e.paragraphs]) for e in document.entries]

        def what_linking_reads() -> object:
            # Whether a cited rule number can be trusted depends on all the numbers that the document cites.
            citing = self._books and (document.edition, document.date, [entry.wording for entry in document.entries])
            return self.dependencies(document), citing

        def linked(pair: tuple[Entry, list[list[Link]]]) -> Entry:
            entry, forced_links = pair
            with_links = partial(self._linked, document, finder, entry)
            paragraphs = tuple(map(with_links, entry.paragraphs, forced_links))
            amendments = tuple(
                replace(step, paragraphs=tuple(with_links(p, []) for p in step.paragraphs)) for step in entry.amendments
            )
            if not (amendments or any(paragraph.links for paragraph in paragraphs)):
                return entry
            cited = (link.target for paragraph in paragraphs for link in paragraph.links if link.kind == "entry")
            # An erratum's `see` lists what it amends, so the rules that its new wording only cites are not added.
            see = entry.see if entry.kind == "erratum" else tuple(dict.fromkeys([*entry.see, *cited]))
            return replace(entry, paragraphs=paragraphs, amendments=amendments, see=see)

        memo = self._memo.for_version(document)
        return memo.each(version_slot(document), linked, with_forced, what_linking_reads, key=lambda pair: pair[0].id)

    def _linked(
        self, document: Document, finder: Finder, entry: Entry, paragraph: Paragraph, forced: list[Link]
    ) -> Paragraph:
        text = paragraph.shown.text
        found = self._index_links(entry, text) if entry.kind == "index" else self._text_links(finder, entry, text)
        found = chain(self._symbol_links(text), self._rules.links(text, entry, document), found)
        links = [
            link for link in without_overlaps([*forced, *found]) if link.target and link.target not in entry.subjects
        ]
        return replace(paragraph, links=tuple(links)) if links else paragraph

    def _symbol_links(self, text: str) -> Iterator[Link]:
        if "[" in text or "{" in text:
            for found in _SYMBOL.finditer(text):
                if found["braced"] or found["bracketed"] in self._symbols:
                    yield Link(*found.span(), "symbol", found["braced"] or found["bracketed"])

    def _text_links(self, finder: Finder, entry: Entry, text: str) -> Iterator[Link]:
        for reference in page_refs.IN_TEXT.finditer(text):
            yield Link(*reference.span(), "page", str(page_refs.expand(reference["numbers"])[0]))
        if self._terms and entry.kind != "term":
            for word in _ABBREVIATION.finditer(text):
                if term := self._terms.get((entry.edition, word[0])):
                    yield Link(*word.span(), "term", term)
        for mention, subject in self._resolver.resolve(text, finder.find(text), entry.subjects):
            yield Link(mention.start, mention.end, "subject", subject.id)

    def _index_links(self, entry: Entry, text: str) -> Iterator[Link]:
        """Link an index term as a whole, or by its head ("Flying" in "Flying, and firing"), and link its pages."""
        title = entry.title or ""
        head = _TERM_HEAD.match(title)
        for name in (title, head[0] if head else ""):
            if len(subjects := self._by_name.get(name_key(name), set())) == 1:
                yield Link(0, len(name), "subject", min(subjects))
        for numbers in re.compile(r"\d+(?:[-–] ?\d+)?").finditer(text, len(title)):
            yield Link(*numbers.span(), "page", str(page_refs.expand(numbers[0])[0]))


def without_overlaps(links: Iterable[Link]) -> list[Link]:
    """The links, sorted by position. Of two links that overlap, the one listed first is kept."""
    kept: list[Link] = []
    covered: set[int] = set()
    for link in links:
        if covered.isdisjoint(span := range(link.start, link.end)):
            covered.update(span)
            kept.append(link)
    return sorted(kept, key=lambda link: link.start)
