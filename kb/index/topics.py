"""Find the entries that are about a topic without linking to it.

The linker leaves an everyday word such as "charge" alone. That is right for a link, but "no ruling names both" and
"our documents have nothing on this" are claims, and must count those entries too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from kb.index.terms import terms, words_in
from kb.memo import Memo
from kb.model import Document, Entry, Paragraph, Subject
from kb.model.kinds import TOPIC
from kb.model.search_index import TopicRelation, TopicUse
from kb.text.languages import stop_words
from kb.text.normalise import MOST_NAMES

Phrase = tuple[str, ...]


def topic_uses(versions: Sequence[Document], subjects: Sequence[Subject], memo: Memo) -> Iterator[tuple[TopicUse, ...]]:
    """For each version, the topics that its entries are about.

    When a topic changes, only the versions that have its terms or link to it are searched again.
    """
    topics = memo.call("", _topics_among, subjects)
    languages = {version.language for version in versions}
    finders = {language: memo.call(language, Topics, topics, language) for language in languages}

    def uses(version: Document) -> tuple[TopicUse, ...]:
        found = memo.on_entries(finders[version.language].of, version, partial(cached_inputs, version))
        pairs = zip(version.entries, found, strict=True)
        return tuple(TopicUse(entry.id, *use) for entry, relations in pairs for use in relations.items())

    def cached_inputs(version: Document) -> object:
        return memo.on_version(inputs, version, reads=lambda: finders[version.language])

    def inputs(version: Document) -> object:
        return finders[version.language].inputs_for(version, memo)

    return (
        memo.on_version(uses, version, reads=partial(cached_inputs, version)) if topics else () for version in versions
    )


def _topics_among(subjects: Sequence[Subject]) -> list[Subject]:
    return [subject for subject in subjects if subject.kind == TOPIC]


class Topics:
    """Finds a game's topics in entries of one language."""

    def __init__(self, topics: Sequence[Subject], language: str) -> None:
        self._language = language
        self._ids = {topic.id for topic in topics}
        self._by_phrase: dict[Phrase, set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the phrases that begin with each term
        self._begun_by: dict[str, set[Phrase]] = defaultdict(set)
        self._by_heading: dict[str, set[str]] = {}
        for topic in topics:
            for name in topic.names:
                self._add(name, topic.id)

    def _add(self, name: str, topic: str) -> None:
        if phrase := _phrase(name, self._language):
            self._by_phrase[phrase].add(topic)
            self._lengths[phrase[0]].add(len(phrase))
            self._begun_by[phrase[0]].add(phrase)

    def inputs_for(self, version: Document, memo: Memo) -> object:
        """What `of` depends on for this version's entries. While it stays the same, the memo keeps the last result."""
        linked = self._ids.intersection(memo.on_version(_linked_in, version))
        version_terms = memo.on_version(self._terms_in, version, reads=lambda: linked)
        begun = (phrase for term in self._begun_by.keys() & version_terms for phrase in self._begun_by[term])
        return (
            self._language,
            linked,
            {phrase: self._by_phrase[phrase] for phrase in begun if version_terms.issuperset(phrase)},
        )

    def _terms_in(self, version: Document) -> set[str]:
        texts = {self._without_names(paragraph) for entry in version.entries for paragraph in entry.paragraphs}
        texts |= {
            text for entry in version.entries for heading in entry.headings for text in (heading.shown, heading.name)
        }
        return {term for text in texts for term in terms(text, self._language)}

    def of(self, entry: Entry) -> dict[str, TopicRelation]:
        """The topics whose chapter the entry is in, or whose words it uses, apart from those it is linked to."""
        if not self._ids or entry.kind == "index":
            return {}
        found: dict[str, TopicRelation] = {}
        for paragraph in entry.paragraphs:
            for topic in self._named_in(terms(self._without_names(paragraph), self._language)):
                found[topic] = "words"
        for _, subject in entry.mentions:
            found.pop(subject, None)
        for heading in entry.headings:
            for topic in self._of_heading(heading.shown) | self._of_heading(heading.name):
                found[topic] = "chapter"
        return {topic: found[topic] for topic in sorted(found) if topic not in entry.subjects}

    def _of_heading(self, heading: str) -> set[str]:
        if heading not in self._by_heading:
            self._by_heading[heading] = self._by_phrase.get(tuple(terms(heading, self._language)), set())
        return self._by_heading[heading]

    def _named_in(self, found: Sequence[str]) -> Iterator[str]:
        for start, term in enumerate(found):
            for length in self._lengths.get(term, ()):
                yield from self._by_phrase.get(tuple(found[start : start + length]), ())

    def _without_names(self, paragraph: Paragraph) -> str:
        """The paragraph with the names of other subjects blanked: a spell called "Wall of Fire" is not about firing."""
        text = paragraph.shown.text
        for link in reversed(paragraph.links):
            if link.kind == "subject" and link.target not in self._ids:
                text = f"{text[: link.start]} 0 {text[link.end :]}"
        return text


def _linked_in(version: Document) -> set[str]:
    return {link.target for entry in version.entries for paragraph in entry.paragraphs for link in paragraph.links}


@lru_cache(maxsize=MOST_NAMES)
def _phrase(name: str, language: str) -> Phrase:
    """The name's terms, or none if it has only stop words."""
    return () if stop_words(language).issuperset(words_in(name)[0]) else tuple(terms(name, language))
