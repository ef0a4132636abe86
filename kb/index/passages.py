"""Cut a game's entries into passages, and turn each into search terms and texts to embed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from kb.index.aliases import Aliases, glossary, synonyms
from kb.index.terms import subject_term, words_in
from kb.index.topics import topic_uses
from kb.index.vocabulary import Vocabulary, cases_in, vocabulary_of, words_of
from kb.memo import Memo, version_slot
from kb.model import Document, Entry, Game, Paragraph, Passage, Subject
from kb.model.search_index import SearchIndex, VersionIndex
from kb.text.languages import stem
from kb.text.normalise import fold
from kb.text.numerals import arabic_forms
from kb.text.styled import Styled

_SHORT = 200  # characters: a lead-in or an answer below this says too little alone
_SHORT_SENTENCE = 60
_MOST_NAMED = 3  # subjects or owners whose names are indexed with a heading. With more, it would match any query
_RULING_NUMBER = re.compile(
    r"""
    (?:^|(?<=·[ ]))                     # a whole part of a citation, whose parts are divided by " · "
    (?:[A-Z][A-Za-z]{0,3}\.?[ ])?       # a short label, such as "No." or "FAQ"
    [\w\#-]*\d[\w.-]*                   # a code that has a digit
    (?=[ ]·|$)
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z“\"])")


def build_index(game: Game, for_model: bool, memo: Memo) -> SearchIndex:
    """Index each version of the game. With `for_model`, passages also get their texts to embed."""
    versions = _searchable(game.documents)
    abbreviations = {k: v for d in versions if d.latest for k, v in memo.on_version(_glossary_of, d).items()}
    aliases, subjects = synonyms(game, abbreviations), memo.call("", _by_id, game.subjects)
    shared_inputs = memo.intern("indexing", (game.synonyms, abbreviations, for_model))

    def indexed(version: Document) -> tuple[tuple[Passage, ...], Vocabulary]:
        indexer, name = _Indexer(subjects, aliases, version.language, for_model), version_slot(version)
        with_named = [(entry, with_owners(_subjects_in(entry))) for entry in version.entries]
        found = memo.for_version(version).each(
            name, indexer.indexed, with_named, lambda: (shared_inputs, version.language), lambda pair: pair[0].id
        )
        in_headings = dict(item.heading_words for item in found).values()
        cases = memo.for_version(version).call(
            name, cases_in, [text for item in found for text in item.texts], version.language
        )
        vocabulary = vocabulary_of(version.language, chain(*in_headings, *(item.words for item in found)), cases)
        return tuple(passage for item in found for passage in item.passages), vocabulary

    def with_owners(ids: Iterable[str]) -> list[Subject]:
        named = list(filter(None, map(subjects.get, ids)))
        return named + [subjects[owner] for subject in named for owner in subject.owners]

    def what_indexing_reads(version: Document) -> object:
        return shared_inputs, memo.on_version(named_in, version, reads=lambda: all_subjects)

    def named_in(version: Document) -> list[Subject]:
        return with_owners(memo.on_version(_subjects_named, version))

    indexes, vocabularies, all_subjects = [], [], memo.intern("subjects", game.subjects)
    by_document: dict[str, list[tuple[Passage, ...]]] = defaultdict(list)
    # Replaced versions too, for a search "as of" an earlier day.
    for version, topics in zip(versions, topic_uses(versions, all_subjects, memo), strict=True):
        passages, words = memo.on_version(indexed, version, reads=partial(what_indexing_reads, version))
        indexes.append(VersionIndex(passages, topics))
        by_document[version.key].append(passages)
        vocabularies.append(words)
    vocabularies.append(memo.using(_words_of_names, all_subjects, game.synonyms, versions[0].language))
    rulings_by_term = memo.total(
        "terms", (memo.call(key, _rulings_by_term, passages) for key, passages in by_document.items())
    )
    return SearchIndex(tuple(indexes), rulings_by_term, words_of(vocabularies, memo))


def _glossary_of(version: Document) -> dict[str, str]:
    return glossary(version.entries)


def _by_id(subjects: Sequence[Subject]) -> dict[str, Subject]:
    return {subject.id: subject for subject in subjects}


def _searchable(versions: Sequence[Document]) -> Sequence[Document]:
    """The versions, with the withdrawn ones emptied so that search never suggests their words.

    If all are withdrawn they stay as they are, since an index can't be empty.
    """
    if not any(version.entries for version in versions if not version.withdrawn):
        return versions
    return [replace(version, entries=()) if version.withdrawn else version for version in versions]


def _subjects_in(entry: Entry) -> list[str]:
    links = (link for paragraph in (*entry.paragraphs, *(entry.amended or ())) for link in paragraph.links)
    return [*entry.subjects, *(link.target for link in links if link.kind == "subject")]


def _subjects_named(version: Document) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(map(_subjects_in, version.entries))))


def _words_of_names(
    subjects: Sequence[Subject], groups: Sequence[Sequence[str]], language: str, memo: Memo
) -> Vocabulary:
    words = chain(*memo.each("", _words_of_subject, subjects), *(words_in(name)[0] for name in chain(*groups)))
    return vocabulary_of(language, words)


def _words_of_subject(subject: Subject) -> list[str]:
    return [word for name in subject.names for word in words_in(name)[0]]


def _rulings_by_term(versions: Sequence[Sequence[Passage]]) -> Counter[str]:
    """How many of one document's rulings have each term. A ruling counts once for all its versions."""
    terms: dict[str, set[str]] = defaultdict(set)
    for passage in chain(*versions):
        terms[passage.ruling].update(passage.heading.split(), passage.body.split())
    return Counter(chain.from_iterable(terms.values()))


class _Indexed(NamedTuple):
    """What indexing one entry gives."""

    passages: list[Passage]
    words: list[str]
    heading_words: tuple[str, list[str]]  # the heading and its words. A version counts each heading's words once
    texts: list[str]  # of its paragraphs


class _Indexer:
    """Indexes the entries of one version of a document."""

    def __init__(self, subjects: Mapping[str, Subject], aliases: Aliases, language: str, for_model: bool) -> None:
        self._words: list[str] = []  # this and `_texts` collect those of the entry that is being indexed
        self._texts: list[str] = []
        self._aliases = aliases
        self._language = language
        self._for_model = for_model
        self._subjects = subjects
        self._headings: dict[str, tuple[list[str], list[str]]] = {}  # the terms and the words of each

    def indexed(self, with_named: tuple[Entry, Sequence[Subject]]) -> _Indexed:
        """Index an entry. It comes paired with the subjects that it names, so that the memo sees when they change."""
        entry = with_named[0]
        subjects = [self._subjects[subject] for subject in entry.subjects]
        names = [subject.name for subject in (subjects if len(subjects) <= _MOST_NAMED else subjects[:1])]
        if subjects and entry.headings and not subjects[0].owners and fold(entry.headings[-1].shown) != fold(names[0]):
            names.append(entry.headings[-1].shown)
        if entry.kind == "term" and entry.title:
            names.append(entry.title)
        owners = [owner for subject in subjects for owner in subject.owners]
        label = ", ".join(names)
        about = ", ".join([label, *(self._subjects[owner].name for owner in owners if len(owners) <= _MOST_NAMED)])
        if about not in self._headings:
            self._words = []
            self._headings[about] = list(dict.fromkeys(self._terms(about))), self._words
        terms, heading_words = self._headings[about]
        heading = " ".join([*terms, *map(subject_term, (*entry.subjects, *owners))])
        self._words, self._texts = [], []
        return _Indexed(list(self._passages(entry, label, heading)), self._words, (about, heading_words), self._texts)

    def _passages(self, entry: Entry, label: str, heading: str) -> Iterator[Passage]:
        for first, paragraphs in _passage_paragraphs(entry):
            asked = [term for p in paragraphs if p.role == "question" for term in self._paragraph_terms(p)]
            body = asked + [term for p in paragraphs if p.role != "question" for term in self._paragraph_terms(p)]
            if first == 0:
                body += [term for text in _beside_the_text(entry) for term in self._terms(text)]
            texts = self._texts_to_embed(label, paragraphs) if self._for_model else [""]
            yield Passage(entry.id, first, heading, " ".join(body), len(asked), texts[0], tuple(texts[1:]))
        for question in entry.also_asked:
            terms = self._terms(question)
            texts = self._texts_to_embed(label, [Paragraph(Styled.of(question), 1, 1, "question")])
            meaning = texts[0] if self._for_model else ""
            yield Passage(entry.id, -1, heading, " ".join(terms), len(terms), meaning, (meaning,) if meaning else ())

    def _texts_to_embed(self, label: str, paragraphs: list[Paragraph]) -> list[str]:
        """The whole passage, and then its question or else each sentence. Each begins with the label."""
        question = " ".join(self._with_usual_names(p) for p in paragraphs if p.role == "question")
        rest = " ".join(self._with_usual_names(p) for p in paragraphs if p.role != "question")
        texts = (f"{question} {rest}".strip(), *([question] if question else _sentences(rest)))
        return [self._aliases.in_usual_words(f"{label}. {text}".removeprefix(". ")) for text in texts]

    def _paragraph_terms(self, paragraph: Paragraph) -> list[str]:
        self._texts.append(paragraph.shown.text)
        found = self._terms(paragraph.shown.text)
        if paragraph.reading:
            # Index the uncorrected words too, for someone who types them from the document.
            found += sorted(set(self._terms(paragraph.content.text)) - set(found))
        return [*found, *(subject_term(link.target) for link in paragraph.links if link.kind == "subject")]

    def _terms(self, text: str) -> list[str]:
        """The stems in order, so that phrases can be found. After them come compounds, numerals and synonyms."""
        found, joined = words_in(text)
        self._words += found + joined
        return [
            *(stem(word, self._language) for word in found + joined),
            *arabic_forms(text),
            *(alias.term for _, _, aliases in self._aliases.find(found) for alias in aliases),
        ]

    def _with_usual_names(self, paragraph: Paragraph) -> str:
        """The text with each subject's main name in place of any other. The model can't know that they are the same."""
        text = paragraph.shown.text
        for link in reversed(paragraph.links):
            if link.kind == "subject" and not text[link.start : link.end].islower():
                text = text[: link.start] + self._subjects[link.target].name.removesuffix("/X") + text[link.end :]
        return text


def _beside_the_text(entry: Entry) -> Iterator[str]:
    """What is indexed with an entry's first passage: its number, a card's values, and the numbers in its citation.

    A numeric value goes without its label, or "cost" would match every card. An entry with no text keeps its labels.
    """
    if entry.number:
        yield entry.number
    for label, value in entry.fields:
        yield f"{label} {value}" if entry.text == entry.title or not value[0].isdigit() else value
    yield from _RULING_NUMBER.findall(entry.citation or "")


def _passage_paragraphs(entry: Entry) -> list[tuple[int, list[Paragraph]]]:
    """Each passage's first paragraph number and its paragraphs. Text that errata changed follows, numbered -1.

    A card is one passage.
    """
    if entry.kind == "card":
        return [(0, list(entry.paragraphs)), *([(-1, list(entry.amended))] if entry.amended else [])]
    printed = {paragraph.shown.text for paragraph in entry.paragraphs} if entry.amended else set()
    amended = [group for _, group in _groups(entry.amended or ()) if any(p.shown.text not in printed for p in group)]
    return [*_groups(entry.paragraphs), *((-1, group) for group in amended)]


def _groups(paragraphs: Sequence[Paragraph]) -> list[tuple[int, list[Paragraph]]]:
    """Group paragraphs into passages. A question stays with the start of its answer, and a lead-in with its list."""
    groups: list[tuple[int, list[Paragraph]]] = []
    for index, paragraph in enumerate(paragraphs):
        before = groups[-1][1] if groups else []
        length = sum(len(p.shown) for p in before)
        introduced = before and length < _SHORT and before[-1].shown.text.endswith(":")
        listed = before and paragraph.shape != "paragraph" and len(paragraph.shown) < _SHORT / 2 and length < _SHORT * 3
        if before and (before[-1].role == "question" or introduced or listed):
            before.append(paragraph)
        else:
            groups.append((index, [paragraph]))
    return groups


def _sentences(text: str) -> list[str]:
    """Split text to embed, since one vector blurs a long paragraph. A short sentence stays with its neighbour."""
    found: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        if found and min(len(sentence), len(found[-1])) < _SHORT_SENTENCE:
            found[-1] += " " + sentence
        else:
            found.append(sentence)
    return found
