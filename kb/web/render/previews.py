"""The preview that a forum or chat shows under a pasted link. A question may be cut short, but never an answer."""

from kb.rulings import labels
from kb.rulings.annotated import InContext
from kb.rulings.bearing import bearing
from kb.store.catalogue import Catalogue
from kb.web.request import LinkPreview

# The tighter of Discourse's and Discord's limits. Counting bytes satisfies both.
TITLE_LIMIT, DESCRIPTION_LIMIT = 70, 250
_LEAST_QUESTION, _TEAM = 60, 40  # bytes


def cut(text: str, limit: int) -> str:
    text = " ".join(text.split())
    if len(text.encode()) <= limit:
        return text
    return text.encode()[: limit - 3].decode(errors="ignore").rsplit(" ", 1)[0] + "…"


def preview(title: str, text: str, source: str, path: str) -> LinkPreview:
    """Make a preview that shows `text` whole, or else says that it is too long."""
    whole = " ".join(f"{text} ({source})".split())
    fits = len(whole.encode()) <= DESCRIPTION_LIMIT
    return LinkPreview(
        cut(title, TITLE_LIMIT),
        whole if fits else cut(f"Too long to preview whole: open the link. ({source})", DESCRIPTION_LIMIT),
        path,
    )


def of_ruling(shown: InContext, catalogue: Catalogue, path: str) -> LinkPreview:
    ruling, entry = shown.ruling, shown.ruling.entry
    document, later = ruling.document, [*shown.standing.newer, *shown.standing.to_come]
    authority = {"official": "official" if document.is_issued else None, "house": "house ruling"}
    marks = [
        labels.edition(catalogue.games[document.game].name, entry.edition),
        labels.date(ruling),
        cut(document.title, _TEAM) if document.is_issued else None,
        authority.get(document.authority, document.authority),
        cut(f"only at {document.title}", TITLE_LIMIT) if document.event else None,
        entry.status if entry.status in ("superseded", "withdrawn", "coming") else None,
        "departs from the official text" if shown.contradicted else None,
        f"changes on {labels.day(entry.changes_on)}" if entry.changes_on else None,
        "amended by us from its errata" if entry.amended else None,
        "an erratum is not official" if entry.amended and any(e.document.is_unofficial for e in shown.errata) else None,
        "see erratum" if any(bearing(e, ruling) in ("placed", "related") for e in shown.errata) else None,
        f"changed in {later[0].entry.edition}" if later else None,
        f"not confirmed for {shown.standing.played}" if shown.standing.value == "unconfirmed" else None,
        "see caveat" if entry.caveats else None,
    ]
    source = ", ".join(filter(None, marks))
    question, answer = labels.question_text(entry), labels.answer_text(entry)
    heading = "House ruling, " * (document.authority == "house") + labels.heading(ruling)
    if shown.replacements:  # give no answer, since at a glance it would be taken for the current one
        team = cut(labels.team(shown.replacements[0].document), TITLE_LIMIT)
        text = f"Replaced by a ruling of {team}: open the link."
        return preview(f"{heading}: {question}" if question else heading, text, source, path)
    if not answer:
        return preview(heading, labels.whole_text(entry), source, path)
    room = DESCRIPTION_LIMIT - len(f"Q:  A: {answer} ({source})".encode())
    # An answer never stands without its question. If both can't fit, the preview says that it is too long.
    asked = cut(question, max(room, _LEAST_QUESTION))
    return preview(f"{heading}: {question}", f"Q: {asked} A: {answer}", source, path)
