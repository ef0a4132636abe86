"""All that a browser needs to search one game, and to put together the pages that depend on a question.

The terms are those that the build made, in MiniSearch's stored form, so a phone indexes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

from kb.briefing import armies, contents
from kb.index.terms import stem, subject_term
from kb.model import Game, subject_names
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context, passage
from kb.search import query
from kb.search.answer import MOST_RESULTS, in_order_of_force
from kb.search.corpus import Corpus, corpus_of
from kb.search.understand import ASKING
from kb.search.weights import LIMITS, WORDS_ALONE
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.normalise import STOP_WORDS
from kb.web.copies.lines import Lines
from kb.web.playing import play_choices
from kb.web.render import templating
from kb.web.request import Page, Request, RequestContext
from kb.web.urls import Urls


def search_data(reader: Reader, urls: Urls, game: Game) -> dict[str, object]:
    corpus, lines = corpus_of(reader, game.id), Lines()
    rulings = {ruling.number: ruling for document in game.documents for ruling in reader.of_document(document)}
    played = {"": (None, None), **play_choices(game)}
    return {
        "game": {
            "id": game.id,
            "name": game.name,
            "editions": [edition.name for edition in game.editions],
            "kinds": list(game.kinds),
        },
        "subjects": [
            {
                **{name: getattr(subject, name) for name in ("id", "name", "kind", "names", "owners")},
                "label": subject_names.label(subject),
                "term": subject_term(subject.id),
                "url": urls.subject(subject.id),
            }
            for subject in game.subjects
        ],
        "entries": {number: _entry(ruling, urls) for number, ruling in rulings.items()},
        "tables": {
            name: _in_play(replace(reader, event=event), urls, game, edition, list(rulings.values()), lines)
            for name, (edition, event) in played.items()
        },
        "lines": lines.as_json(),
        "passages": [
            [entry, *passage(rulings[entry].entry, paragraph)]
            for entry, paragraph in zip(corpus.entries.tolist(), corpus.paragraphs.tolist(), strict=True)
        ],
        "questionLengths": corpus.question_lengths.tolist(),
        "index": _index(corpus.texts),
        **_vocabulary(corpus),
        "rules": _RULES,
    }


# What the scripts share with the server, so that it is stated once.
_RULES = {
    "weights": asdict(WORDS_ALONE),
    "limits": asdict(LIMITS),
    "stopWords": sorted(STOP_WORDS),
    "asking": sorted(ASKING),
    "filler": sorted(armies.FILLER),
    "confidences": labels.CONFIDENCES,
    "kinds": labels.ENTRY_KINDS,
    "most": {
        "query": query.LONGEST,
        "results": MOST_RESULTS,
        "characters": armies.MOST_CHARACTERS,
        "items": armies.MOST_ITEMS,
        "rulings": contents.MOST_RULINGS,
    },
}


def _entry(ruling: Ruling, urls: Urls) -> dict[str, object]:
    entry = ruling.entry
    return {
        "id": entry.id,
        "kind": entry.kind,
        "edition": entry.edition,
        "under": entry.subjects,
        "mentions": list(dict.fromkeys(subject for _, subject in entry.mentions)),
        "pages": entry.pages,
        "title": labels.title_of(ruling),
        "url": urls.link_to(ruling),
    }


def _in_play(
    reader: Reader, urls: Urls, game: Game, edition: str | None, rulings: Sequence[Ruling], lines: Lines
) -> dict[str, object]:
    """The entries that count at one table, as they are shown there."""
    context, in_force = RequestContext(Request(urls), reader, urls), set(reader.in_force)
    counting = [ruling for ruling in rulings if reader.catalogue.number_of(ruling.document) in in_force]

    def html(item: InContext, card: bool) -> list[int]:
        return lines.pack(templating.render(Page("fragment.html", {"item": item, "card": card}, dict), context))

    def shown(item: InContext) -> dict[str, object]:
        return {
            "html": html(item, card=False),
            "card": html(item, card=True),
            "order": [ruling.number for ruling in in_order_of_force(reader, [item])],
            "elsewhere": reader.is_for_elsewhere(item.ruling),
        }

    only = edition or (game.editions[0].name if len(game.editions) == 1 else None)
    return {
        "entries": {
            item.ruling.number: shown(item)
            for item in in_context(reader, counting, edition)
            if not item.standing.is_later
        },
        "general": [ruling.number for ruling in contents.general_changes(reader, game, only)] if only else [],
        "house": [ruling.number for ruling in counting if reader.is_at(ruling.document)],
    }


def _vocabulary(corpus: Corpus) -> dict[str, object]:
    return {
        "size": corpus.size,
        "holding": list(corpus.holding.items()),
        "words": [(word, stem(word)) for word in corpus.by_frequency],
        "names": corpus.names.as_json(),
        "synonyms": corpus.synonyms.as_json(),
    }


def _index(texts: Sequence[str]) -> dict[str, object]:
    """MiniSearch's serialisation, version 2. Field 0 is the whole passage, and field 1 its heading."""
    postings: dict[str, dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    lengths = []
    for row, text in enumerate(texts):
        heading, body = (part.split() for part in text.split("|"))
        lengths.append([len(heading) + len(body), len(heading)])
        for field, terms in enumerate((heading + body, heading)):
            for term, count in Counter(terms).items():
                postings[term][field][row] = count
    return {
        "serializationVersion": 2,
        "documentCount": len(texts),
        "nextId": len(texts),
        "documentIds": {row: row for row in range(len(texts))},
        "fieldIds": {"all": 0, "heading": 1},
        "fieldLength": dict(enumerate(lengths)),
        "averageFieldLength": [sum(column) / len(texts) or 1 for column in zip(*lengths, strict=True)],
        "storedFields": {},
        "index": list(postings.items()),
    }
