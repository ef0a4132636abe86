"""The live preview beside the desk's form: the ruling as it will appear, similar rulings, and name completion."""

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
    """Validate the form and make its ruling. Unless `is_final`, a correction may have no reason, or be out of date."""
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
    """The values for `preview.html`."""
    shown, preview_error = None, None
    try:
        shown = _as_it_will_appear(task.reader, checked_ruling(task, fields, draft))
    except KbError as error:
        preview_error = str(error)
    words = " ".join(fields.get(name, "") for name in ("question", "text", "old", "new")).strip()
    game, _, edition = fields.get("play", "").partition("/")
    found = nearest(task.reader, words or fields.get("about", ""), game, edition)
    replaced = [task.reader.history(ruling) for ruling in shown.entry.overrides] if shown else []
    return {
        "shown": shown,
        "preview_error": preview_error,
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
    """The passages that an erratum would be placed on, as they would then read, each with whether it would change."""
    game, entry = erratum.document.game, erratum.entry
    rules = [rule for number in entry.rules for rule in BookQueries(reader).with_number(game, number)]
    under = (text for subject in entry.subjects for text in reader.of_subject(subject, "under"))
    found = {
        text.id: text
        for text in (*rules, *under)
        if text.entry.kind in PASSAGE_KINDS
        and text.entry.edition == entry.edition
        and reader.catalogue.is_book(text.document)
    }
    changed: dict[str, Entry] = {}
    targets = ErratumTargets((text.document, [text.entry]) for text in found.values())
    targets.settle(replace(entry, amends=tuple(rule.id for rule in rules)), erratum.document.first_day, changed)
    amended = (found[ruling] for ruling in changed[entry.id].amends)
    return [(replace(text, entry=changed.get(text.id, text.entry)), text.id in changed) for text in amended]


def nearest(reader: Reader, words: str, game: str, edition: str) -> list[InContext]:
    """Search for similar rulings. Those not yet in force are included, since the team must not contradict them."""
    known = reader.catalogue.games.get(game)
    if not (known and words.strip()):
        return []
    played = edition if any(other.name == edition for other in known.editions) else None
    with_coming = reader.at(max(known.coming_days, default=None), None)
    return answer(with_coming, SearchRequest(words[:LONGEST], game, played, limit=_MOST_SIMILAR)).hits


def while_typing(task: Task) -> Page:
    fields = ruling_form.fields_in(task.form.fields)
    if game := ruling_form.game_of(fields):
        task.require(DRAFT, game)
    return task.page("preview", **values(task, fields, ""))


def names(task: Task) -> Response:
    """Autocomplete: the subjects' names, or the rule numbers, that begin with what was typed."""
    game, typed = task.catalogue.game(task.context.get("game") or ""), task.context.get("q") or ""
    if task.context.get("of") == "rules":
        books = (d for d in game.publications if d.latest and task.catalogue.is_book(d))
        numbers = (number for book in books for number in BookQueries(task.reader).numbers(book))
        found = [number for number in dict.fromkeys(numbers) if typed and number.lower().startswith(typed.lower())]
    else:
        subjects = (subject for subject, _ in matching_subjects(task.reader, [game], typed, _MOST_NAMES))
        found = [ruling_form.name_of(task.reader, subject) for subject in subjects]
    return Response(json.dumps(found[:_MOST_NAMES]), content_type="application/json")
