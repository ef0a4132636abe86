"""A ruling's page, at its permanent address."""

from dataclasses import dataclass, replace

from kb.model.pins import split_pin
from kb.rulings.annotated import InContext, in_context, in_play
from kb.rulings.bearing import bearing
from kb.rulings.news import NewsItem, history_of
from kb.rulings.precedence import holding_instead
from kb.rulings.splits import split_notes, successors, version_changes
from kb.search.suggest import related
from kb.store.book_queries import BookQueries, Surroundings
from kb.store.former_texts import former_text, leads_to
from kb.store.queries import Reader, newest_published
from kb.store.ruling import Ruling
from kb.web.render import previews, qr, quotes
from kb.web.render.news import news_view
from kb.web.request import NotFoundError, Page, RequestContext, Response, redirect
from kb.web.team import at_event

_MOST_ON_A_RULE = 10  # shown whole; the rest are named


@dataclass(frozen=True)
class _Version:
    """The version of a ruling that an address shows, and the facts about it that are the same in every edition."""

    found: Ruling
    history: list[Ruling]
    path: str
    parts: list[str]  # the ids of the rulings that it was split into
    split_into: list[Ruling]
    related: list[Ruling]
    around: Surroundings | None
    steps: list[NewsItem]  # of an issued ruling
    values: dict[str, object]  # the template's values that follow from these


def ruling(context: RequestContext) -> Page | Response:
    reader, urls, address = context.reader, context.urls, context.request.parts["ruling"]
    version = reader.once(("ruling at", address), lambda: _version_at(context, address))
    if isinstance(version, str):
        kept = {name: context.get(name) for name in ("edition", "event")}
        return redirect(urls.path("r", version + ".json" * context.request.as_json, **kept))
    found, around, steps = version.found, version.around, version.steps
    (viewed,) = in_context(reader, [found], context.playing(reader.catalogue.games[found.document.game]))
    notes = split_notes(version.split_into)
    whole = [*quotes.parts_of(viewed, reader, notes), *quotes.sub_rule_parts(viewed, reader)]
    quoted = quotes.Quotes(quotes.joined(whole), urls.absolute(version.path))
    instead = holding_instead(reader, viewed)
    holding = in_context(reader, instead, viewed.standing.played) if instead else []
    placed = [erratum for erratum in viewed.errata if bearing(erratum, found) == "placed"]
    at = at_event.on_ruling(context, found.id)
    references = reader.once(("references", found.key), lambda: _references(reader, viewed))
    values = {
        **version.values,
        "at_event": at,
        "own": viewed,
        "holding": holding,
        "placed": placed,
        "is_pair": bool((viewed.standing.newer and not holding) or placed or found.entry.amends),
        "on_the_rule": _on_the_rule(reader, viewed, references["cited_by"]),
        **references,
        **_in_its_book(reader, viewed, around),
        "preview": previews.of_ruling(viewed, reader.catalogue, version.path),
        "quotes": quoted,
    }

    def data() -> dict[str, object]:
        return {
            **viewed.as_json(),
            "url": urls.absolute(version.path),
            "history": list(map(_history_json, version.history)),
            "withdrawal": next(
                ({"day": step.day, "reason": step.reason} for step in steps[-1:] if step.what == "withdrawn"), None
            ),
            "corrected_to": found.corrected_to and f"{found.corrected_to.id}@{found.corrected_to.pin}",
            "parts": version.parts,
            "related": [other.id for other in version.related],
            "quotes": quoted.texts,
            "parent": around.parent.id if around and around.parent else None,
            "sub_rules": [rule.id for rule in around.sub_rules] if around else [],
            "cited_by": [other.id for other in _citing(reader, viewed)],
        }

    return Page("ruling.html", values, data, headers=at_event.headers(at))


def _version_at(context: RequestContext, address: str) -> _Version | str:
    """The version that ID or ID@PIN shows, or else the id that it redirects to."""
    reader, urls = context.reader, context.urls
    ruling_id, _, pinned = address.partition("@")
    history = reader.history(ruling_id)
    former = former_text(reader, ruling_id, pinned)
    if not former and (target := _leads_to(reader, ruling_id, pinned, history)):
        return target
    found = former or _version(context, history, pinned)
    game, newest = reader.catalogue.games[found.document.game], newest_published(history or [found])
    # A link that follows the latest version has no date in it. One that shows an older version is pinned to it.
    plain = replace(urls, as_of=None)
    name = f"{found.id}@{found.pin}" if pinned or found is not newest else found.id
    events = version_changes(reader, found.id)
    to_come = {(document.key, document.address) for document in game.documents if document.is_coming}
    parts = successors(found.id, (event for event in events if (event.document, event.new) not in to_come))
    split_into, alike = reader.current(parts), related(reader, found, 5)
    steps = history_of(reader, found) if found.document.is_issued else []
    coming = (r for r in history if r.document.is_coming and r.document.first_day == found.entry.changes_on)
    values: dict[str, object] = {
        "game": game,
        "history": history,
        "newest": newest,
        "coming": next(coming, None),
        "events": events,
        "split_into": split_into,
        "steps": [news_view(reader, urls, step) for step in steps],
        "coming_instead": [r for r in reader.coming_instead(found.id) if reader.is_too_late(r.document)],
        "related": alike,
        "code": plain.ruling(name, "qr.svg"),
        "pinned_link": urls.absolute(plain.ruling(f"{found.id}@{found.entry.since or found.pin}")),
    }
    around = BookQueries(reader).surroundings(found)
    return _Version(found, history, plain.ruling(name), parts, split_into, alike, around, steps, values)


def _history_json(version: Ruling) -> dict[str, object]:
    document = version.document
    data: dict[str, object] = {
        "version": document.label,
        "pin": version.pin,
        "date": version.date,
        "text": version.entry.text,
    }
    return {**data, "counts_from": document.first_day, "reason": document.reason} if document.is_issued else data


def _on_the_rule(reader: Reader, viewed: InContext, citing: list[Ruling]) -> list[InContext]:
    """The issued rulings that are about a rule, or cite it, newest first."""
    issued = [other for other in citing if other.document.is_issued and viewed.ruling.entry.number]
    newest_first = sorted(issued, key=lambda other: other.date or "", reverse=True)
    shown = in_play(reader, newest_first, viewed.standing.played) if issued else []
    return [item for item in shown if not item.replacements][:_MOST_ON_A_RULE]


def _leads_to(reader: Reader, ruling_id: str, pinned: str, history: list[Ruling]) -> str | None:
    """The id that an address redirects to, if any.

    An entry that was merged into another in one version may still exist in the others.
    """
    if not pinned:
        return leads_to(reader, ruling_id)
    return reader.redirect(f"{ruling_id}@{split_pin(pinned)[0]}") or (None if history else reader.redirect(ruling_id))


def _references(reader: Reader, viewed: InContext) -> dict[str, list[Ruling]]:
    entry = viewed.ruling.entry
    others = [other for other in reader.current(entry.see) if other.id not in (entry.id, *entry.overrides)]
    bears_on = entry.bears_on if entry.kind == "erratum" else ()
    return {
        "passages": [other for other in others if other.id in entry.amends],
        "borne_on": [other for other in others if other.id in bears_on and other.id not in entry.amends],
        "see": [other for other in others if other.id not in bears_on],
        "cited_by": _citing(reader, viewed),
    }


def _citing(reader: Reader, viewed: InContext) -> list[Ruling]:
    """The entries that cite this one. Those of other documents come before the book's own cross-references."""
    shown = {viewed.ruling.id, *(other.id for other in (*viewed.errata, *viewed.house_rulings, *viewed.replacements))}
    citing = (other for other in reader.pointing_at([viewed.ruling.id]) if other.id not in shown)
    return sorted(citing, key=lambda other: other.document is viewed.ruling.document)


def _in_its_book(reader: Reader, viewed: InContext, around: Surroundings | None) -> dict[str, object]:
    played = viewed.standing.played
    return {
        "around": around,
        "parent": in_context(reader, [around.parent], played)[0] if around and around.parent else None,
        "sub_rules": in_context(reader, around.sub_rules, played) if around else [],
    }


def code(context: RequestContext) -> Response:
    ruling_id, _, pinned = context.request.parts["ruling"].partition("@")
    reader, urls = context.reader, context.urls
    found = former_text(reader, ruling_id, pinned) or _version(context, reader.history(ruling_id), pinned)
    return qr.code(urls.absolute(urls.pinned(found) if pinned else urls.ruling(found.id)))


def _version(context: RequestContext, history: list[Ruling], pinned: str) -> Ruling:
    if not history:
        raise NotFoundError(
            "This library has no ruling at that address. It may be in a document that has not been added here."
        )
    if not pinned:
        published = [found for found in history if not found.document.withdrawn]
        if history[-1].document.is_issued and not published:
            return history[-1]
        published = published or history
        by_then = [found for found in published if not context.reader.is_too_late(found.document)]
        return by_then[-1] if by_then else published[0]
    if found := context.reader.pinned(history, pinned):
        return found
    raise NotFoundError(
        f"This ruling is not in version {pinned}. It is in: {', '.join(r.document.label for r in history)}."
    )
