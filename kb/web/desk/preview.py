"""What stands beside the form while someone types: the ruling as it will appear, those like it, and names to pick."""

import json
from dataclasses import replace

from kb.editing import issuing
from kb.editing.issuing import RulingChangedError
from kb.errors import KbError
from kb.library.issued import IssuedVersion
from kb.link.errata.issued import ErratumTargets
from kb.model import Entry
from kb.model.entries import PASSAGE_KINDS
from kb.model.written import IssuedRuling
from kb.pipeline.load_issued import issued_documents
from kb.rulings.annotated import InContext
from kb.search.answer import SearchRequest, answer
from kb.search.query import LONGEST
from kb.search.suggest import matching_subjects
from kb.store.book_queries import BookQueries
from kb.store.queries import Reader, newest_published
from kb.store.ruling import Ruling
from kb.team import ruling_form
from kb.team.roles import DRAFT
from kb.team.ruling_form import Fields
from kb.text.dates import today
from kb.web.request import Page, Response
from kb.web.task import Task

_MOST_SIMILAR, _MOST_NAMES = 4, 8


def checked_ruling(task: Task, fields: Fields, draft: str, is_final: bool = False) -> IssuedRuling:
    """Until it `is_final`, a correction may lack its reason, and be out of date."""
    corrected = issuing.find(task.library, fields["corrects"])[0] if fields.get("corrects") else None
    if corrected and corrected.game != ruling_form.game_of(fields):
        raise KbError("Game: a correction can’t move a ruling to another game.")
    ruling = ruling_form.ruling_from(task.reader, fields, draft, corrected)
    if corrected and is_final:
        if issuing.mark(corrected) != fields.get("base"):
            raise RulingChangedError(corrected)
        ruling_form.check_is_correction(ruling, corrected)
    return ruling


def values(task: Task, fields: Fields, draft: str) -> dict[str, object]:
    """For `preview.html`."""
    shown, lacks = None, None
    try:
        shown = _as_it_will_appear(task.reader, checked_ruling(task, fields, draft))
    except KbError as error:
        lacks = str(error)
    words = " ".join(fields.get(name, "") for name in ("question", "text", "old", "new")).strip()
    found = nearest(task.reader, words or fields.get("about", ""), *fields.get("play", "/").partition("/")[::2])
    replaced = [task.reader.history(ruling) for ruling in shown.entry.overrides] if shown else []
    return {
        "shown": shown,
        "lacks": lacks,
        "passages": _passages(task.reader, shown) if shown and shown.entry.kind == "erratum" else [],
        "replaced": [newest_published(history) for history in replaced if history],
        "similar": [item for item in found if item.ruling.id != fields.get("corrects")],
    }


def _as_it_will_appear(reader: Reader, ruling: IssuedRuling) -> Ruling:
    version = IssuedVersion(recorded=today(), ruling=ruling.model_copy(update={"withdrawn": False}))
    (document,) = issued_documents([version], is_present=True)
    subjects = tuple(filter(None, map(reader.catalogue.names[ruling.game].only, ruling.about)))
    entry = replace(document.entries[0], subjects=tuple(subject.id for subject in subjects))
    return Ruling(0, entry, replace(document, is_coming=ruling.date > today()), subjects)


def _passages(reader: Reader, erratum: Ruling) -> list[tuple[Ruling, bool]]:
    """Those that it would be placed on, as they would then read. Each says whether its words would be changed."""
    game, entry = erratum.document.game, erratum.entry
    rules = [rule for number in entry.rules for rule in BookQueries(reader).with_number(game, number)]
    under = (own for subject in entry.subjects for own in reader.of_subject(subject, "under"))
    found = {
        own.id: own
        for own in (*rules, *under)
        if own.entry.kind in PASSAGE_KINDS
        and own.entry.edition == entry.edition
        and reader.catalogue.is_book(own.document)
    }
    changed: dict[str, Entry] = {}
    targets = ErratumTargets((own.document, [own.entry]) for own in found.values())
    targets.settle(replace(entry, amends=tuple(rule.id for rule in rules)), erratum.document.first_day, changed)
    return [
        (replace(found[own], entry=changed.get(own, found[own].entry)), own in changed)
        for own in changed[entry.id].amends
    ]


def nearest(reader: Reader, words: str, game: str, edition: str) -> list[InContext]:
    """With the rulings that are still coming, which the team must not contradict either."""
    known = reader.catalogue.games.get(game)
    if not (known and words.strip()):
        return []
    played = edition if any(own.name == edition for own in known.editions) else None
    in_the_end = reader.at(max(known.coming_days, default=None), None)
    return answer(in_the_end, SearchRequest(words[:LONGEST], game, played, limit=_MOST_SIMILAR)).hits


def while_typing(task: Task) -> Page:
    fields = ruling_form.fields_in(task.form.fields)
    if game := ruling_form.game_of(fields):
        task.require(DRAFT, game)
    return task.page("preview", **values(task, fields, ""))


def names(task: Task) -> Response:
    """The subjects, or the rule numbers, that begin as what is being typed."""
    game, typed = task.catalogue.game(task.context.get("game") or ""), task.context.get("q") or ""
    if task.context.get("of") == "rules":
        books = (d for d in game.publications if d.latest and task.catalogue.is_book(d))
        numbers = (number for book in books for number in BookQueries(task.reader).numbers(book))
        found = [number for number in dict.fromkeys(numbers) if typed and number.lower().startswith(typed.lower())]
    else:
        subjects = (subject for subject, _ in matching_subjects(task.reader, [game], typed, _MOST_NAMES))
        found = [ruling_form.name_of(task.reader, subject) for subject in subjects]
    return Response(json.dumps(found[:_MOST_NAMES]), content_type="application/json")
