"""All that a browser needs to search one game, and to put together the pages that depend on a question.

The terms are those that the build made, so a phone indexes nothing.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from kb.briefing import contents
from kb.briefing.numbering import source_key
from kb.index.terms import subject_term
from kb.model import Game, subject_names
from kb.model.entries import DEFINING_KINDS
from kb.rulings import labels
from kb.rulings.annotated import InContext, in_context, passage
from kb.rulings.card_fields import card_fields
from kb.rulings.naming import topic_relations
from kb.rulings.precedence import with_holding_first
from kb.search.answer import repeats
from kb.search.corpus import Corpus, corpus_of
from kb.search.english import english_words
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.text.languages import COMPOUNDING, ENGLISH, stem, stop_words
from kb.web.copies.legality_data import legality_data
from kb.web.copies.packing import Lines
from kb.web.copies.search_rules import packed_words, search_rules
from kb.web.playing import play_choices
from kb.web.render import templating
from kb.web.request import Page, Request, RequestContext
from kb.web.urls import Urls
from kb.web.views.search import suggestion


def search_data(reader: Reader, urls: Urls, game: Game) -> dict[str, object]:
    corpus, lines = corpus_of(reader, game.id), Lines()
    rulings = {ruling.number: ruling for document in game.documents for ruling in reader.of_document(document)}
    # Entries go by their place in the game, which is short, and the same however the database came to be.
    places = {number: place for place, number in enumerate(rulings, 1)}
    topics, of_cards = topic_relations(reader, game), card_fields(reader, game.id)
    return {
        "game": {
            "id": game.id,
            "name": game.name,
            "editions": [edition.name for edition in game.editions],
            "kinds": list(game.kinds),
            "ownerKind": game.owner_kind,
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
        "entries": {places[key]: _entry(ruling, urls, topics.get(key, {})) for key, ruling in rulings.items()},
        "tables": _tables(reader, urls, game.id, lines, places),
        "coming": {day: _tables(reader.later(day), urls, game.id, lines, places) for day in game.coming_days},
        "lines": lines.as_json(),
        "passages": [
            [places[entry], *passage(rulings[entry].entry, paragraph)]
            for entry, paragraph in zip(corpus.entries.tolist(), corpus.paragraphs.tolist(), strict=True)
        ],
        "asked": corpus.asked,
        "definitions": list(corpus.definitions.items()),
        "numbered": [(rule.parts, places[rule.entry]) for rule in corpus.numbered],
        "repeats": [(places[entry], places[same[0]]) for entry, same in corpus.repeats.items()],
        "index": _index(corpus),
        **_vocabulary(corpus),
        "rules": search_rules(game, of_cards),
        "cardFields": [
            (name, [(value, sorted(places[entry] for entry in cards)) for value, cards in field.cards.items()])
            for name, field in of_cards.items()
        ],
        "english": packed_words(english_words()) if ENGLISH in corpus.languages else "",
    }


def _entry(ruling: Ruling, urls: Urls, topics: dict[str, str]) -> dict[str, object]:
    entry = ruling.entry
    return {
        "id": entry.id,
        "kind": entry.kind,
        "edition": entry.edition,
        "document": source_key(ruling.document),
        "under": entry.subjects,
        "mentions": list(dict.fromkeys(subject for _, subject in entry.mentions)),
        "topics": topics,
        "pages": entry.pages,
        "title": labels.title_of(ruling),
        "url": urls.link_to(ruling),
    }


def _tables(reader: Reader, urls: Urls, game_id: str, lines: Lines, places: Mapping[int, int]) -> dict[str, object]:
    """The data for each table, that is, each choice of edition and event. The key "" is for no choice."""
    game = reader.catalogue.games[game_id]
    rulings = [ruling for document in game.documents for ruling in reader.of_document(document)]
    return {
        name: _in_play(
            reader.at(None, event.event_address if event else None), urls, game, edition, rulings, lines, places
        )
        for name, (edition, event) in {"": (None, None), **play_choices(game)}.items()
    }


def _in_play(
    reader: Reader,
    urls: Urls,
    game: Game,
    edition: str | None,
    rulings: Sequence[Ruling],
    lines: Lines,
    places: Mapping[int, int],
) -> dict[str, object]:
    """The entries in force for one edition and event, rendered as they are shown there."""
    context, in_force = RequestContext(Request(urls), reader, urls), set(reader.in_force)
    rulings_in_force = [ruling for ruling in rulings if reader.catalogue.number_of(ruling.document) in in_force]

    def html(item: InContext, best_match: bool) -> list[int]:
        values = {"item": item, "best_match": best_match, "repeats": repeats(reader, item.ruling)}
        return lines.pack(templating.render(Page("fragment.html", values, dict), context))

    def shown(item: InContext) -> dict[str, object]:
        if item.standing.is_unremarkable:  # and so the same in every edition that has nothing to say of it
            return reader.once(("shown", item.ruling.number), lambda: rendered(item))
        return rendered(item)

    def rendered(item: InContext) -> dict[str, object]:
        listed = html(item, best_match=False)
        return {
            "html": listed,
            "card": html(item, best_match=True) if _can_be_best_match(item.ruling) else listed,
            "order": [places[ruling.number] for ruling in with_holding_first(reader, [item])],
            "errata": [places[erratum.number] for erratum in item.errata],
            "newer": [places[ruling.number] for ruling in item.standing.newer],
            "suggestion": suggestion(reader, item),
            "elsewhere": reader.is_for_elsewhere(item.ruling),
        }

    only = edition or (game.editions[0].name if len(game.editions) == 1 else None)
    return {
        "entries": {
            places[item.ruling.number]: shown(item)
            for item in in_context(reader, rulings_in_force, edition)
            if not item.standing.is_later
        },
        "general": [places[ruling.number] for ruling in contents.general_changes(reader, game, only)] if only else [],
        "house": [places[ruling.number] for ruling in rulings_in_force if reader.is_at(ruling.document)],
        **legality_data(reader, urls, game),
    }


def _can_be_best_match(ruling: Ruling) -> bool:
    """A browser has no model, so its best match is only ever a number's entry, or a named card or term."""
    return bool(ruling.entry.number) or ruling.entry.kind in DEFINING_KINDS


def _vocabulary(corpus: Corpus) -> dict[str, object]:
    return {
        "size": corpus.size,
        "holding": sorted(corpus.entry_counts.items()),
        "words": [(word, stem(word)) for word in corpus.by_frequency],
        "languages": [_language(corpus, language) for language in corpus.languages],
        "wordLanguages": list(corpus.word_languages.items()),
        "nameWords": sorted(corpus.name_words),
        "topics": sorted(corpus.topics),
        "names": corpus.names.as_json(),
        "synonyms": corpus.synonyms.as_json(),
    }


def _language(corpus: Corpus, language: str) -> dict[str, object]:
    """A browser has only an English stemmer, so it is sent the stems of the other languages."""
    words = [] if language == ENGLISH else dict.fromkeys([*corpus.by_frequency, *sorted(stop_words(language))])
    return {
        "code": language,
        "stopWords": sorted(stop_words(language)),
        "commonTerms": sorted(corpus.common_terms(language)),
        "stems": [(word, stem(word, language)) for word in words],
        "isCompounding": language in COMPOUNDING,
    }


def _index(corpus: Corpus) -> dict[str, object]:
    passages = Counter(term for text in corpus.texts for term in set(text.split()))
    return {
        "texts": corpus.texts,
        "lengths": corpus.postings.lengths.tolist(),
        "idf": [(term, corpus.postings.inverse_frequency(passages[term])) for term in sorted(corpus.entry_counts)],
        "averageLength": corpus.postings.average_length,
    }
