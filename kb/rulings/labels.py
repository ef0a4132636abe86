"""The labels that describe a ruling or a document, in the same words on a page and in the terminal."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from kb.model import UNSTATED, Change, Document, Entry, Game
from kb.rulings.card_face import card_face
from kb.rulings.edition_status import Standing
from kb.store.catalogue import Catalogue
from kb.store.ruling import Ruling
from kb.text.normalise import fold

AUTHORITIES = {
    "official": "Official",
    "community": "Community, not official",
    "house": "House ruling",
    "digest": "Digest, not the original",
}
OPERATIONS = {
    "replace": "Replaces the rule",
    "replace-part": "Replaces part of the rule",
    "add": "Adds to the rules",
    "remove": "Removes the rule",
    "amend": "Amends the rule",
}
CONFIDENCES = {"answer": "Best match", "likely": "Likely rulings", "none": "No clear match"}
ENTRY_KINDS = {
    "question": "Questions",
    "clarification": "Clarifications",
    "erratum": "Errata",
    "rule": "Rules",
    "card": "Cards",
    "index": "Index terms",
    "term": "Glossary",
    "note": "Notes",
}

_MOST_NAMED = 3


def heading(ruling: Ruling) -> str:
    """A rule's number, the subject, and the sub-heading if the entry has one that says more."""
    entry = ruling.entry
    return f"{entry.number} {_name(ruling)}" if entry.kind == "rule" and entry.number else _name(ruling)


def _name(ruling: Ruling) -> str:
    entry, subject = ruling.entry, ruling.subject
    if entry.kind in ("index", "term"):
        return entry.title or ""
    if ruling.document.is_issued and (about := [named.name for named in entry.named] or _rule_names(entry)):
        more = f" and {len(about) - _MOST_NAMED} more" if len(about) > _MOST_NAMED else ""
        return ", ".join(about[:_MOST_NAMED]) + more
    last_heading = entry.headings[-1] if entry.headings else None
    if not subject:
        return last_heading.shown if last_heading else ruling.document.title
    return f"{subject.name}: {last_heading.shown}" if last_heading and last_heading.is_subheading else subject.name


def _rule_names(entry: Entry) -> list[str]:
    return [f"Rule {number}" for number in entry.rules]


def team(issued: Document) -> str:
    return issued.title + (" (community, not official)" if issued.is_unofficial else "")


def overriding(document: Document) -> tuple[str, str]:
    """For a ruling that this version overrides: the heading to show over it, and the label on its text."""
    if not document.is_issued:
        return "The ruling that it overrides", "Elsewhere"
    if document.is_coming:
        return "The ruling that it will replace", "Until then"
    if document.latest:
        return "The ruling that it replaces", "Replaced"
    return "A ruling that this text named as replaced", "That ruling"


def edition(game: str, name: str) -> str:
    return game if name == UNSTATED else f"{game} {name}"


def date(dated: Document | Ruling) -> str:
    document = dated.document if isinstance(dated, Ruling) else dated
    if document.is_issued:
        return _issued_on(document)
    if isinstance(dated, Ruling):
        return day(dated.entry.date) if dated.entry.date else date(dated.document)
    if dated.is_coming and dated.first_day:
        return f"from {day(dated.first_day)}"
    written = day(dated.date) if dated.date else "undated"
    if dated.arrived:
        return f"{written}, added {day(dated.arrived)}"
    return f"fetched {written}" if dated.date_is_fetched else written


def _issued_on(document: Document) -> str:
    written = day(document.date or document.seen)
    if document.is_coming:
        return f"from {written}"
    return f"{written}, corrected {day(document.arrived)}" if document.arrived else written


@lru_cache(maxsize=1024)
def day(iso: str) -> str:
    parsed = datetime.date.fromisoformat(iso)
    return f"{parsed.day} {parsed:%B %Y}"


def title(document: Document) -> str:
    return document.title + (f", version {document.version}" if document.version else "")


def source(ruling: Ruling, catalogue: Catalogue) -> str:
    document = ruling.document
    played = edition(catalogue.games[document.game].name, ruling.entry.edition)
    return " · ".join([played, title(document), date(ruling), AUTHORITIES[document.authority]])


def places(ruling: Ruling) -> list[str]:
    """Where the ruling is found: the rulebook's pages, its page of a PDF, its rules, and the source that it gives."""
    entry, found = ruling.entry, []
    if entry.pages:
        runs = ", ".join(written for _, written in pages(entry.pages))
        found.append(f"{'pp.' if len(entry.pages) > 1 else 'p.'} {runs}")
    if entry.page:
        found.append(f"PDF page {entry.page}")
    if entry.named and entry.rules:  # otherwise its heading has them
        found.append(", ".join(_rule_names(entry)))
    if entry.citation:
        found.append(f"{'Restates the original at' if ruling.document.restates else 'Source:'} {entry.citation}")
    return found


def standing(stands: Standing) -> str | None:
    if stands.is_later:
        return f"From a later edition than {stands.played}"
    if stands.newer:
        return f"Changed in {stands.newer[0].entry.edition}"
    return f"Not confirmed for {stands.played}" if stands.value == "unconfirmed" else None


def change(row: Change, of_editions: bool) -> str:
    if row.reversed:
        return "The answer flipped"
    if row.type == "changed" and not of_editions and len(row.old) != len(row.new):
        return "Split" if len(row.new) > len(row.old) else "Merged"
    return "Same words" if of_editions and row.type == "moved" else row.type.replace("-", " ").capitalize()


def changes(rows: Sequence[Change]) -> str:
    flipped = sum(row.reversed for row in rows)
    return count(len(rows), "change") + (f", {count(flipped, 'answer')} flipped" if flipped else "")


def whole_text(entry: Entry) -> str:
    """The entry as plain text, with repairs and errata applied, Q and A marked, and a card's values first."""
    lines, role = [], "body"
    for paragraph in entry.paragraphs_now:
        opening = {"question": "Q:", "answer": "A:"}.get(paragraph.role, "") if paragraph.role != role else ""
        text = answer_text(entry) if paragraph.role == "answer" and is_bare_verdict(entry) else paragraph.shown.text
        lines.append(" ".join(filter(None, (opening, paragraph.marker, text))))
        role = paragraph.role
    if entry.kind == "card" and (values := card_face(entry).line):
        lines.insert(0, values)
    return "\n".join(lines)


def printed_text(entry: Entry) -> str:
    """Like `whole_text`, but without errata applied."""
    return whole_text(replace(entry, amendments=()))


def amended_lines(entry: Entry) -> tuple[str, str]:
    """The lines that errata took out of the entry, and those that they put in."""
    printed, now = printed_text(entry).split("\n"), whole_text(entry).split("\n")
    taken_out, put_in = [line for line in printed if line not in now], [line for line in now if line not in printed]
    return "\n".join(taken_out), "\n".join(put_in)


def answer_text(entry: Entry) -> str:
    """The entry's repaired answer, on one line. A lone "Not." is how machines translate "Non.", and becomes "No."."""
    text = " ".join(paragraph.shown.text for paragraph in entry.paragraphs if paragraph.role == "answer")
    return "No." if entry.verdict == "no" and text.rstrip(". ").lower() == "not" else text


def is_bare_verdict(entry: Entry) -> bool:
    """Whether the answer is a Yes or No and nothing more."""
    return answer_text(entry).rstrip(". ").lower() == entry.verdict


def question_text(entry: Entry) -> str:
    return " ".join(paragraph.shown.text for paragraph in entry.paragraphs if paragraph.role == "question")


def title_of(ruling: Ruling) -> str:
    """One line that stands for a ruling in a list. It never gives the answer."""
    entry = ruling.entry
    name = f"House ruling, {heading(ruling)}" if ruling.document.authority == "house" else heading(ruling)
    if entry.kind == "question":
        return f"{name}: {question_text(entry)}"
    if ruling.document.is_issued:  # a subject may have several, and they have no heading
        return f"{name} ({entry.kind} of {day(ruling.date or ruling.document.seen)})"
    return name if entry.kind == "rule" and entry.number else f"{name} ({entry.number or entry.kind})"


def version(document: Document) -> str:
    if document.is_issued:
        return f"the text of {day(document.first_day or document.seen)}"
    if document.version:
        return f"version {document.version}"
    return f"the copy of {day(document.date) if document.date else document.seen}"


def status(entry: Entry) -> str | None:
    sentences = {
        "superseded": "From a version that has been replaced.",
        "withdrawn": "Withdrawn.",
        "coming": "Not yet in force.",
    }
    return sentences.get(entry.status)


def reach(ruling: Ruling) -> str | None:
    """For an event's call, the sentence that says where it applies."""
    return f"Applies only at {ruling.document.title}." if ruling.document.event else None


def terms_of(event: Document, game: Game) -> str:
    """What an event plays by: its edition, its format and the last day of its documents."""
    cut_off = event.event and event.event.cut_off
    played = f", {event.event.play_format}" if event.event and event.event.play_format else ""
    return edition(game.name, event.edition) + played + (f", documents up to {day(cut_off)}" if cut_off else "")


def kind(name: str) -> str:
    return name.replace("-", " ")


def count(number: int, noun: str) -> str:
    plural = {"erratum": "errata", "entry": "entries"}.get(noun, f"{noun}s")
    return f"{number:,} {noun if number == 1 else plural}"


def tally(rulings: Iterable[Ruling]) -> str:
    kinds = Counter(ruling.entry.kind for ruling in rulings)
    return ", ".join(count(number, "index term" if name == "index" else name) for name, number in kinds.most_common())


def pages(numbers: Sequence[int]) -> list[tuple[int, str]]:
    """Each run of consecutive pages: its first page, and the run written as "17–19"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return [(run[0], f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0])) for run in runs]


def alphabetical(name: str) -> str:
    """The key by which a name is sorted."""
    return fold(name).lstrip("\"'([ ")


def initial(name: str) -> str:
    letter = alphabetical(name)[:1].upper()
    return letter if letter.isalpha() else "#"


def whole_texts(rulings: Iterable[Ruling], as_printed: bool = False) -> str:
    """The rulings as plain text. Compare two versions `as_printed`, since only a book's latest has errata applied."""
    return "\n".join((printed_text if as_printed else whole_text)(ruling.entry) for ruling in rulings)
