"""Cut a game's entries into passages, and turn each into search terms and texts to embed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from kb.index.aliases import Aliases, glossary, synonyms
from kb.index.terms import subject_term, words_in
from kb.index.topics import Topics
from kb.index.vocabulary import Vocabulary
from kb.model import Entry, Game, Paragraph, Passage, SearchIndex
from kb.model.passages import TopicUse
from kb.text.languages import stem
from kb.text.normalise import fold
from kb.text.numerals import arabic_forms

_SHORT = 200  # characters: a lead-in or an answer below this says too little alone
_SHORT_SENTENCE = 60
_MOST_NAMED = 3  # subjects or owners whose words go into a heading. More would match any query
_RULING_NUMBER = re.compile(r"(?:^|(?<=· ))(?:[A-Z][A-Za-z]{0,3}\.? )?[\w#-]*\d[\w.-]*(?= ·|$)")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z“\"])")


def build_index(game: Game, for_model: bool) -> SearchIndex:
    abbreviations = glossary(entry for d in game.documents if d.latest for entry in d.entries)
    aliases, vocabulary = synonyms(game, abbreviations), Vocabulary()
    languages = dict.fromkeys(document.language for document in game.documents)
    indexers = {language: _Indexer(game, aliases, vocabulary, language, for_model) for language in languages}
    passages: list[Passage] = []
    terms: dict[str, set[str]] = defaultdict(set)
    # Replaced versions too, for a search "as of" an earlier day.
    for position, document in enumerate(game.documents):
        for entry in document.entries:
            for passage in indexers[document.language].passages(position, entry):
                passages.append(passage)
                terms[passage.ruling].update(passage.heading.split(), passage.body.split())
    for name in chain(*(subject.names for subject in game.subjects), *game.synonyms):
        vocabulary.add(words_in(name)[0], game.documents[0].language)
    holding = Counter(chain.from_iterable(terms.values()))
    return SearchIndex(tuple(passages), holding, tuple(vocabulary.words()), tuple(_topic_uses(game)))


def _topic_uses(game: Game) -> Iterator[TopicUse]:
    topics = {language: Topics(game, language) for language in {document.language for document in game.documents}}
    for position, document in enumerate(game.documents):
        for entry in document.entries:
            for topic, relation in topics[document.language].of(entry).items():
                yield TopicUse(position, entry.id, topic, relation)


class _Indexer:
    """For the documents of one language."""

    def __init__(self, game: Game, aliases: Aliases, vocabulary: Vocabulary, language: str, for_model: bool) -> None:
        self._aliases = aliases
        self._vocabulary = vocabulary
        self._language = language
        self._for_model = for_model
        self._subjects = {subject.id: subject for subject in game.subjects}
        self._headings: dict[str, list[str]] = {}

    def passages(self, document: int, entry: Entry) -> Iterator[Passage]:
        subjects = [self._subjects[subject] for subject in entry.subjects]
        names = [subject.name for subject in subjects[: 1 if subjects[_MOST_NAMED:] else None]]
        if subjects and entry.headings and not subjects[0].owners and fold(entry.headings[-1].shown) != fold(names[0]):
            names.append(entry.headings[-1].shown)
        names += [entry.title] if entry.kind == "term" and entry.title else []
        owners = [owner for subject in subjects for owner in subject.owners]
        label = ", ".join(names)
        about = ", ".join([label, *(self._subjects[owner].name for owner in owners if not owners[_MOST_NAMED:])])
        if about not in self._headings:
            self._headings[about] = list(dict.fromkeys(self._terms(about)))
        heading = " ".join([*self._headings[about], *map(subject_term, (*entry.subjects, *owners))])
        for first, paragraphs in _with_amended(entry):
            asked = [term for p in paragraphs if p.role == "question" for term in self._paragraph_terms(p)]
            body = asked + [term for p in paragraphs if p.role != "question" for term in self._paragraph_terms(p)]
            body += self._terms(entry.number) if entry.number and not first else []
            body += [] if first else [term for text in _beside_the_text(entry) for term in self._terms(text)]
            texts = self._texts_to_embed(label, paragraphs) if self._for_model else [""]
            yield Passage(document, entry.id, first, heading, " ".join(body), len(asked), texts[0], tuple(texts[1:]))

    def _texts_to_embed(self, label: str, paragraphs: list[Paragraph]) -> list[str]:
        """The whole, and then its question or its sentences, each after its subject."""
        question = " ".join(self._plainly(p) for p in paragraphs if p.role == "question")
        rest = " ".join(self._plainly(p) for p in paragraphs if p.role != "question")
        texts = (f"{question} {rest}".strip(), *([question] if question else _sentences(rest)))
        return [self._aliases.in_usual_words(f"{label}. {text}".removeprefix(". ")) for text in texts]

    def _paragraph_terms(self, paragraph: Paragraph) -> list[str]:
        self._vocabulary.note_capitals(paragraph.shown.text, self._language)
        found = self._terms(paragraph.shown.text)
        if paragraph.reading:
            # Someone who has the document open types its own words.
            found += sorted(set(self._terms(paragraph.content.text)) - set(found))
        return [*found, *(subject_term(link.target) for link in paragraph.links if link.kind == "subject")]

    def _terms(self, text: str) -> list[str]:
        """The words in order, so that phrases can be found, and after them what they also stand for."""
        found, joined = words_in(text)
        self._vocabulary.add(found + joined, self._language)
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
