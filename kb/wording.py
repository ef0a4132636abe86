"""How a ruling is described in words, the same on a page and in the terminal."""

import datetime

from kb.model import UNSTATED, Document, Entry
from kb.store.catalogue import Catalogue
from kb.store.reader import Ruling

AUTHORITIES = {"official": "Official", "community": "Community, not official", "house": "House ruling", "digest": "Digest, not the original"}
OPERATIONS = {"replace": "Replaces the rule", "replace-part": "Replaces part of the rule", "add": "Adds to the rules", "remove": "Removes the rule", "amend": "Amends the rule"}
ENTRY_KINDS = {"question": "Questions", "clarification": "Clarifications", "erratum": "Errata", "rule": "Rules", "index": "Index terms", "term": "Glossary", "note": "Notes"}


def heading(ruling: Ruling) -> str:
    """The subject, and the sub-heading if the entry has one that says more."""
    entry, subject = ruling.entry, ruling.subject
    if entry.kind in ("index", "term"):
        return entry.title or ""
    own = entry.headings[-1] if entry.headings else None
    if not subject:
        return own.shown if own else ruling.document.title
    return f"{subject.name}: {own.shown}" if own and own.is_subheading else subject.name


def edition(game: str, name: str) -> str:
    return game if name == UNSTATED else f"{game} {name}"


def date(document: Document) -> str:
    if not document.date:
        return "undated"
    day = datetime.date.fromisoformat(document.date)
    return f"{day.day} {day:%B %Y}"


def title(document: Document) -> str:
    return document.title + (f", version {document.version}" if document.version else "")


def source(ruling: Ruling, catalogue: Catalogue) -> str:
    document = ruling.document
    played = edition(catalogue.games[document.game].name, ruling.entry.edition)
    return " · ".join([played, title(document), date(document), AUTHORITIES[document.authority]])


def standing(value: str | None, played: str | None) -> str | None:
    return {"unconfirmed": f"Not confirmed for {played}", "changed": f"Changed in {played}"}.get(value or "")


def whole_text(entry: Entry) -> str:
    """The repaired reading, with Q and A marked."""
    lines, role = [], "body"
    for paragraph in entry.paragraphs:
        opening = {"question": "Q:", "answer": "A:"}.get(paragraph.role, "") if paragraph.role != role else ""
        lines.append(" ".join(filter(None, (opening, paragraph.marker, paragraph.shown.text))))
        role = paragraph.role
    return "\n".join(lines)
