"""Turn the form that an editor sent about one entry or heading into a fix."""

from collections.abc import Mapping

from kb.editing.fixes import KINDS, AnyFix, Fix, OtherName
from kb.editing.preview import PreviewContents, PreviewRow
from kb.editing.quoting import Quote, quote
from kb.errors import KbError
from kb.model import GAME_LISTS, Document, Subject
from kb.model.subject_names import Names
from kb.text.decode import tidy
from kb.text.normalise import name_key, slug

LEVELS = ("1", "2", "3", "4", "5", "6")


def fix_from(fields: Mapping[str, str], row: PreviewRow, document: Document, reading: PreviewContents) -> AnyFix:
    kind = fields.get("fix", "")
    values = {name: " ".join(tidy(value).split()) for name, value in fields.items()}
    if kind == "name":
        return _other_name(subject_of(row, reading), values.get("name", ""), reading)
    place, same_style = _place(row, document, values.get("paragraph", "0")), bool(values.get("same_style"))
    match kind:
        case "level" if values.get("level") in ("none", *LEVELS):
            return Fix(kind, place, values["level"], same_style=same_style)
        case "names" | "lists" if row.heading:
            return Fix(kind, place, _subject_kind(values.get("subject_kind", "")), same_style=same_style)
        case "kind" if row.entry and values.get("kind") in KINDS:
            return Fix(kind, place, values["kind"])
        case "subject" if row.entry:
            return Fix(kind, place, _name(values.get("subject", "")), values.get("subject_kind", ""))
        case "split" | "join" | "omit" if row.entry:
            return Fix(kind, place)
        case "question":
            return Fix(kind, place)
    raise KbError("Choose one of the fixes on the page.")


def subject_of(row: PreviewRow, reading: PreviewContents) -> Subject | None:
    if row.heading:
        return Names(reading.subjects.values()).only(row.heading.name)
    return reading.subjects.get(row.entry.main_subject or "") if row.entry else None


def _place(row: PreviewRow, document: Document, paragraph: str) -> Quote:
    if row.heading:
        return quote(document, row.line, row.heading.printed)
    paragraphs = {str(at): item for at, item in enumerate(row.entry.paragraphs if row.entry else ())}
    if paragraph not in paragraphs:
        raise KbError("Choose one of the entry’s paragraphs.")
    return quote(document, paragraphs[paragraph].line, paragraphs[paragraph].content.text)


def _other_name(subject: Subject | None, name: str, reading: PreviewContents) -> OtherName:
    if not subject:
        raise KbError("Set its subject first.")
    if subject in Names(reading.subjects.values()).all(_name(name)):
        raise KbError(f"{subject.name} already has that name.")
    return OtherName(subject, name)


def _name(name: str) -> str:
    if not name_key(name):
        raise KbError("Give the subject a name.")
    return name


def _subject_kind(name: str) -> str:
    if not name_key(name) or slug(name) in GAME_LISTS:
        raise KbError("Say what kind of thing it is, as in “card” or “skill”.")
    return slug(name)
