"""Convert the desk's form to an issued ruling, and a ruling back to the form's fields."""

import hashlib
import re
from collections.abc import Mapping

from kb.editing import issuing
from kb.editing.house import checked
from kb.errors import KbError
from kb.model import UNSTATED, Game, Subject, subject_names
from kb.model.kinds import CARD
from kb.model.settings import Settings
from kb.model.written import IssuedRuling
from kb.pipeline.load_event import ruling_id
from kb.pipeline.load_issued import issued_entry
from kb.store.book_queries import BookQueries
from kb.store.queries import Reader
from kb.store.ruling import Ruling
from kb.team.typed import markdown, one_line
from kb.text.dates import today
from kb.text.normalise import slug

KINDS = {
    "question": "A question and its answer",
    "statement": "A statement",
    "erratum": "An erratum",
    "legality": "A ban, restriction or release",
}
LONGEST_TEXT, LONGEST_LINE = 8000, 500
# For each kind of ruling, its text fields: the form's name -> the ruling's key, and the label.
_TEXT_FIELDS = {
    "question": {"question": ("question", "Question"), "answer": ("answer", "Answer")},
    "statement": {"text": ("text", "Statement")},
    "erratum": {"old": ("old", "Old wording"), "new": ("new", "New wording"), "note": ("text", "Explanation")},
    "legality": {"why": ("text", "Why")},
}
# `corrects` is the id of the ruling being corrected, and `base` its hash (`issuing.mark`) when the correction began.
# `answers` has the ids of the players' questions that the ruling answers.
FIELDS = (
    *("play", "kind", "question", "answer", "text", "old", "new", "note", "about", "rules", "source", "date"),
    *("overrides", "see", "reason", "withdrawn", "corrects", "base", "answers"),
    *("legality", "play_format", "limit", "why"),
)
_LONGEST_FORMAT = 100
_ID_LETTERS = "23456789bcdfghjkmnpqrstvwxz"

Fields = Mapping[str, str]


def fields_in(form: Fields) -> dict[str, str]:
    """The form's known, non-empty fields, with the browser's CRLF line breaks as LF."""
    return {name: form[name].replace("\r\n", "\n") for name in FIELDS if form.get(name)}


def game_of(fields: Fields) -> str:
    return fields.get("play", "").partition("/")[0]


def _split_list(text: str) -> list[str]:
    names = (" ".join(part.split()) for part in re.split("[;\n]", text))
    return list(dict.fromkeys(filter(None, names)))


def ruling_from(reader: Reader, fields: Fields, draft: str, corrected: IssuedRuling | None) -> IssuedRuling:
    """Validate the form and make its ruling. An unknown name, rule number or link is refused while it can be fixed."""
    reason = one_line(fields.get("reason", ""), "Reason", LONGEST_LINE)
    if corrected and fields.get("withdrawn"):
        return corrected.model_copy(update={"withdrawn": True, "reason": reason or None})
    if not game_of(fields):
        raise KbError("Game: choose the game and edition that it is for.")
    game = reader.catalogue.game(game_of(fields))
    edition = game.edition(fields["play"].partition("/")[2]).name
    about = _subjects(reader, game, fields)
    values = {
        **_texts(fields),
        **(_legality(reader, game, fields, about) if fields.get("kind") == "legality" else {}),
        **_signature(reader.catalogue.settings, game.id, corrected),
        "id": corrected.id if corrected else _new_id(game.id, about, draft),
        "game": game.id,
        "edition": edition if edition != UNSTATED else None,
        "date": fields.get("date") or today(),
        "about": about,
        "rules": _rules(reader, game, fields),
        "source": one_line(fields.get("source", ""), "Source", LONGEST_LINE),
        "overrides": _replaced_ids(reader, game, fields.get("overrides", "")),
        "see": fields.get("see", "").split(),
        "reason": reason if corrected else None,
    }
    if fields.get("kind") == "erratum" and not (about or values["rules"]):
        raise KbError("An erratum needs the card or the rule that it changes. Name it under About or Rules.")
    ruling = checked(IssuedRuling, values)
    if ruling.id in ruling.overrides:
        raise KbError("Replaces: a ruling can’t replace itself.")
    if not issued_entry(ruling).paragraphs:
        raise KbError("It has no words that a reader would see.")
    return ruling


def check_is_correction(ruling: IssuedRuling, corrected: IssuedRuling) -> None:
    if not ruling.reason:
        raise KbError("Reason: tell readers why it is corrected or withdrawn.")
    if ruling != corrected and ruling.model_copy(update={"reason": corrected.reason}) == corrected:
        raise KbError("Nothing but the reason has changed.")


def _texts(fields: Fields) -> dict[str, str]:
    kind = fields.get("kind", "question")
    if kind not in KINDS:
        raise KbError("Choose what kind of ruling it is.")
    texts = {
        key: markdown(fields.get(name, ""), label, LONGEST_TEXT) for name, (key, label) in _TEXT_FIELDS[kind].items()
    }
    if kind == "erratum":
        if not (texts["old"] or texts["new"]):
            raise KbError("An erratum needs its old wording, its new wording, or both.")
    elif empty := [label for key, label in _TEXT_FIELDS[kind].values() if not texts[key]]:
        raise KbError(f"{empty[0]}: it is empty.")
    return texts


def _legality(reader: Reader, game: Game, fields: Fields, about: list[str]) -> dict[str, str]:
    status, named = fields.get("legality", ""), reader.catalogue.names[game.id].all
    if status not in ("banned", "restricted", "released"):
        raise KbError("Choose whether the cards are banned, restricted or released.")
    if not about or any(named(name)[0].kind != CARD for name in about):
        raise KbError("About: name the cards, and only cards.")
    limit = one_line(fields.get("limit", ""), "Limit", LONGEST_LINE) if status == "restricted" else ""
    if status == "restricted" and not limit:
        raise KbError("Limit: say what the restriction allows.")
    typed = one_line(fields.get("play_format", ""), "Format", _LONGEST_FORMAT)
    played = game.legality.format_called(typed) or typed
    for name in about if status == "released" and not fields.get("corrects") else ():
        card, day = named(name)[0].id, fields.get("date", "")
        active_bans = (
            ban for ban in game.legality.limits if ban.subject == card and (not ban.until or ban.until > day)
        )
        if not any(not played or ban.format == played for ban in active_bans):
            where = f"the list of {played}. Leave Format empty to lift a ban that names none" if played else "any list"
            raise KbError(f"About: “{name}” is not on {where}.")
    return {"legality": status, "play_format": played, "limit": limit}


def _signature(settings: Settings, game: str, corrected: IssuedRuling | None) -> dict[str, str]:
    """The team and authority that sign the ruling. A correction keeps its own, unless the settings name a team."""
    team = settings.team_of(game)
    if corrected and team == Settings().team:
        return {"team": corrected.team, "authority": corrected.authority}
    return {"team": team.name, "authority": team.authority}


def _subjects(reader: Reader, game: Game, fields: Fields) -> list[str]:
    names = _split_list(fields.get("about", ""))
    for name in names:
        found = reader.catalogue.names[game.id].all(name)
        if len(found) > 1:
            raise KbError(f"About: “{name}” may be {' or '.join(map(subject_names.label, found[:5]))}. Say which.")
        if not found:
            raise KbError(f"About: {game.name} has no card or subject called “{name}”. Put a semicolon between names.")
    return names


def _rules(reader: Reader, game: Game, fields: Fields) -> list[str]:
    numbers = _split_list(fields.get("rules", "").replace(",", ";"))
    for number in numbers:
        if not BookQueries(reader).with_number(game.id, number):
            raise KbError(f"Rules: no rulebook of {game.name} has a rule {number}.")
    return numbers


def _replaced_ids(reader: Reader, game: Game, links: str) -> list[str]:
    ids = list(dict.fromkeys(ruling_id(link) for link in re.findall(r"[^\s,;]+", links)))
    for wanted in ids:
        documents = [ruling.document for ruling in reader.history(reader.redirect(wanted) or wanted)]
        if not any(document.game == game.id and not document.event for document in documents):
            raise KbError(f"Replaces: {game.name} has no standing ruling {wanted}. Paste the link from its page.")
    return ids


def _new_id(game: str, about: list[str], draft: str) -> str:
    """Make a ruling's id. It ends in six letters and a document entry's id in four, so the two never clash."""
    name = slug(about[0].partition(" (")[0]).split("-")[:3] if about else ["ruling"]
    letters = (_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in hashlib.sha256(draft.encode()).digest()[:6])
    return "-".join([game, *name, "".join(letters)])


def name_of(reader: Reader, subject: Subject) -> str:
    """The simplest unambiguous name of a subject. It has no semicolon, since that separates names in the form."""
    for name in (subject.name, subject_names.label(subject)):
        if ";" not in name and reader.catalogue.names[subject.game].only(name) == subject:
            return name
    return subject.id


def to_correct(ruling: IssuedRuling) -> dict[str, str]:
    """The form's fields for a correction of this ruling."""
    kind = "erratum" if ruling.is_erratum else "question" if ruling.question else "statement"
    kind = "legality" if ruling.legality else kind
    return {
        **{name: value for name in ("legality", "play_format", "limit") if (value := getattr(ruling, name))},
        **{name: getattr(ruling, key) or "" for name, (key, _) in _TEXT_FIELDS[kind].items()},
        "play": f"{ruling.game}/{ruling.edition or UNSTATED}",
        "kind": kind,
        "about": "; ".join(ruling.about),
        "rules": "; ".join(ruling.rules),
        "source": ruling.source or "",
        "date": ruling.date,
        "overrides": " ".join(ruling.overrides),
        "see": " ".join(ruling.see),
        "corrects": ruling.id,
        "base": issuing.mark(ruling),
    }


def to_replace(reader: Reader, ruling: Ruling) -> dict[str, str]:
    """The form's fields for a new ruling that replaces this one, on the same subjects."""
    return {
        "play": f"{ruling.document.game}/{ruling.entry.edition}",
        "question": _escaped(ruling, "question"),
        "about": "; ".join(name_of(reader, subject) for subject in ruling.subjects),
        "overrides": ruling.id,
    }


def to_raise(reader: Reader, call: Ruling) -> dict[str, str]:
    """The form's fields for issuing an event's call as a ruling for everyone."""
    overridden = [other.id for other in reader.current(call.entry.overrides) if not other.document.event]
    return {
        **to_replace(reader, call),
        "kind": "question" if call.entry.kind == "question" else "statement",
        "answer": _escaped(call, "answer"),
        "text": _escaped(call, "body"),
        "source": f"First called at {call.document.title}",
        "overrides": " ".join(overridden),
    }


def as_markdown(plain: str) -> str:
    """Escape plain text as Markdown, so that 2*D6*3 stays as it was typed."""
    return re.sub(r"[\\*_~<\[]|^[#>]", r"\\\g<0>", plain, flags=re.MULTILINE)


def _escaped(ruling: Ruling, role: str) -> str:
    paragraphs = (paragraph for paragraph in ruling.entry.paragraphs if paragraph.role == role)
    return "\n\n".join(as_markdown(paragraph.shown.text) for paragraph in paragraphs)
