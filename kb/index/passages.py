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
from kb.memo import Memo, name_of
from kb.model import Document, Entry, Game, Paragraph, Passage, Subject
from kb.model.search_index import SearchIndex, VersionIndex
from kb.text.languages import stem
from kb.text.normalise import fold
from kb.text.numerals import arabic_forms
from kb.text.styled import Styled

_SHORT = 200  # characters: a lead-in or an answer below this says too little alone
_SHORT_SENTENCE = 60
_MOST_NAMED = 3  # subjects or owners whose words go into a heading. More would match any query
_RULING_NUMBER = re.compile(r"(?:^|(?<=· ))(?:[A-Z][A-Za-z]{0,3}\.? )?[\w#-]*\d[\w.-]*(?= ·|$)")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z“\"])")


def build_index(game: Game, for_model: bool, memo: Memo) -> SearchIndex:
    versions = _searchable(game.documents)
    abbreviations = {k: v for d in versions if d.latest for k, v in memo.on_version(_glossary_of, d).items()}
    aliases, subjects = synonyms(game, abbreviations), memo.call("", _by_id, game.subjects)
    bearing_on_all = memo.same("indexing", (game.synonyms, abbreviations, for_model))

    def indexed(version: Document) -> tuple[tuple[Passage, ...], Vocabulary]:
        indexer, name = _Indexer(subjects, aliases, version.language, for_model), name_of(version)
        with_named = [(entry, named_by(_subjects_in(entry))) for entry in version.entries]
        found = memo.of(version).each(
            name, indexer.indexed, with_named, lambda: (bearing_on_all, version.language), lambda pair: pair[0].id
        )
        in_headings = dict(own.heading_words for own in found).values()
        cases = memo.of(version).call(name, cases_in, [text for own in found for text in own.texts], version.language)
        vocabulary = vocabulary_of(version.language, chain(*in_headings, *(own.words for own in found)), cases)
        return tuple(passage for own in found for passage in own.passages), vocabulary

    def named_by(ids: Iterable[str]) -> list[Subject]:
        named = list(filter(None, map(subjects.get, ids)))
        return named + [subjects[owner] for own in named for owner in own.owners]

    def what_indexing_reads(version: Document) -> object:
        return bearing_on_all, memo.on_version(named_in, version, reads=lambda: of_subjects)

    def named_in(version: Document) -> list[Subject]:
        return named_by(memo.on_version(_subjects_named, version))

    indexes, vocabularies, of_subjects = [], [], memo.same("subjects", game.subjects)
    by_document: dict[str, list[tuple[Passage, ...]]] = defaultdict(list)
    # Replaced versions too, for a search "as of" an earlier day.
    for version, topics in zip(versions, topic_uses(versions, of_subjects, memo), strict=True):
        passages, words = memo.on_version(indexed, version, reads=partial(what_indexing_reads, version))
        indexes.append(VersionIndex(passages, topics))
        by_document[version.key].append(passages)
        vocabularies.append(words)
    vocabularies.append(memo.using(_words_of_names, of_subjects, game.synonyms, versions[0].language))
    holding = memo.total("terms", (memo.call(key, _rulings_by_term, own) for key, own in by_document.items()))
    return SearchIndex(tuple(indexes), holding, words_of(vocabularies, memo))


def _glossary_of(version: Document) -> dict[str, str]:
    return glossary(version.entries)


def _by_id(subjects: Sequence[Subject]) -> dict[str, Subject]:
    return {subject.id: subject for subject in subjects}


def _searchable(versions: Sequence[Document]) -> Sequence[Document]:
    """No search finds a withdrawn version, and so none should suggest its words. An index can't be empty."""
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
    """Of one document. A ruling counts once, however many of its versions hold the term."""
    terms: dict[str, set[str]] = defaultdict(set)
    for passage in chain(*versions):
        terms[passage.ruling].update(passage.heading.split(), passage.body.split())
    return Counter(chain.from_iterable(terms.values()))


class _Indexed(NamedTuple):
    """One entry."""

    passages: list[Passage]
    words: list[str]
    heading_words: tuple[str, list[str]]  # after the heading, since a version counts them once
    texts: list[str]  # of its paragraphs


class _Indexer:
    """For one version of a document."""

    def __init__(self, subjects: Mapping[str, Subject], aliases: Aliases, language: str, for_model: bool) -> None:
        self._words: list[str] = []  # this and `_texts` are of the entry in hand
        self._texts: list[str] = []
        self._aliases = aliases
        self._language = language
        self._for_model = for_model
        self._subjects = subjects
        self._headings: dict[str, tuple[list[str], list[str]]] = {}  # the terms and the words of each

    def indexed(self, with_named: tuple[Entry, Sequence[Subject]]) -> _Indexed:
        """It reads no subjects but those given with the entry."""
        entry = with_named[0]
        subjects = [self._subjects[subject] for subject in entry.subjects]
        names = [subject.name for subject in subjects[: 1 if subjects[_MOST_NAMED:] else None]]
        if subjects and entry.headings and not subjects[0].owners and fold(entry.headings[-1].shown) != fold(names[0]):
            names.append(entry.headings[-1].shown)
        names += [entry.title] if entry.kind == "term" and entry.title else []
        owners = [owner for subject in subjects for owner in subject.owners]
        label = ", ".join(names)
        about = ", ".join([label, *(self._subjects[owner].name for owner in owners if not owners[_MOST_NAMED:])])
        if about not in self._headings:
            self._words = []
            self._headings[about] = list(dict.fromkeys(self._terms(about))), self._words
        terms, heading_words = self._headings[about]
        heading = " ".join([*terms, *map(subject_term, (*entry.subjects, *owners))])
        self._words, self._texts = [], []
        return _Indexed(list(self._passages(entry, label, heading)), self._words, (about, heading_words), self._texts)

    def _passages(self, entry: Entry, label: str, heading: str) -> Iterator[Passage]:
        for first, paragraphs in _with_amended(entry):
            asked = [term for p in paragraphs if p.role == "question" for term in self._paragraph_terms(p)]
            body = asked + [term for p in paragraphs if p.role != "question" for term in self._paragraph_terms(p)]
            body += self._terms(entry.number) if entry.number and not first else []
            body += [] if first else [term for text in _beside_the_text(entry) for term in self._terms(text)]
            texts = self._texts_to_embed(label, paragraphs) if self._for_model else [""]
            yield Passage(entry.id, first, heading, " ".join(body), len(asked), texts[0], tuple(texts[1:]))
        for question in entry.also_asked:
            terms = self._terms(question)
            texts = self._texts_to_embed(label, [Paragraph(Styled.of(question), 1, 1, "question")])
            meaning = texts[0] if self._for_model else ""
            yield Passage(entry.id, -1, heading, " ".join(terms), len(terms), meaning, (meaning,) if meaning else ())

    def _texts_to_embed(self, label: str, paragraphs: list[Paragraph]) -> list[str]:
        """The whole, and then its question or its sentences, each after its subject."""
        question = " ".join(self._plainly(p) for p in paragraphs if p.role == "question")
        rest = " ".join(self._plainly(p) for p in paragraphs if p.role != "question")
        texts = (f"{question} {rest}".strip(), *([question] if question else _sentences(rest)))
        return [self._aliases.in_usual_words(f"{label}. {text}".removeprefix(". ")) for text in texts]

    def _paragraph_terms(self, paragraph: Paragraph) -> list[str]:
        self._texts.append(paragraph.shown.text)
        found = self._terms(paragraph.shown.text)
        if paragraph.reading:
            # Someone who has the document open types its own words.
            found += sorted(set(self._terms(paragraph.content.text)) - set(found))
        return [*found, *(subject_term(link.target) for link in paragraph.links if link.kind == "subject")]

    def _terms(self, text: str) -> list[str]:
        """The words in order, so that phrases can be found, and after them what they also stand for."""
        found, joined = words_in(text)
        self._words += found + joined
        return [
            *(stem(word, self._language) for word in found + joined),
            *arabic_forms(text),
            *(alias.term for _, _, aliases in self._aliases.find(found) for alias in aliases),
        ]

    def _plainly(self, paragraph: Paragraph) -> str:
        """With the usual name for each odd one: the model can't know that they are the same."""
        text = paragraph.shown.text
        for link in reversed(paragraph.links):
            if link.kind == "subject" and not text[link.start : link.end].islower():
                text = text[: link.start] + self._subjects[link.target].name.removesuffix("/X") + text[link.end :]
        return text


def _beside_the_text(entry: Entry) -> Iterator[str]:
    """A card's values, and a ruling's own number. Every card has a cost, so only a table of stats gives "cost"."""
    for label, value in entry.fields:
        yield f"{label} {value}" if entry.text == entry.title or not value[0].isdigit() else value
    yield from _RULING_NUMBER.findall(entry.citation or "")


def _with_amended(entry: Entry) -> list[tuple[int, list[Paragraph]]]:
    """The entry's groups of paragraphs, and then those that its errata have changed. A card is read as one."""
    if entry.kind == "card":
        return [(0, list(entry.paragraphs)), *([(-1, list(entry.amended))] if entry.amended else [])]
    printed = {paragraph.shown.text for paragraph in entry.paragraphs} if entry.amended else set()
    amended = [group for _, group in _groups(entry.amended or ()) if any(p.shown.text not in printed for p in group)]
    return [*_groups(entry.paragraphs), *((-1, group) for group in amended)]


def _groups(paragraphs: Sequence[Paragraph]) -> list[tuple[int, list[Paragraph]]]:
    """A question stays with the start of its answer, and a short lead-in with what it introduces."""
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
    """One vector blurs a long paragraph. A short sentence stays with the one before, as it says too little alone."""
    found: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        if found and min(len(sentence), len(found[-1])) < _SHORT_SENTENCE:
            found[-1] += " " + sentence
        else:
            found.append(sentence)
    return found
