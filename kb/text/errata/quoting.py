"""Separate an erratum's instructions from the wordings that it quotes, or introduces with a colon."""

import re

from kb.text.errata.cues import QUOTE, find_cues
from kb.text.styled import Styled

TEXT_LABEL = re.compile(  # "New text:", "[OLD WORDING]"
    r"""\[? (?: (?P<new>new|updated|revised|corrected|errata|current) | (?P<old>old|original|previous|printed) )
    [ ] (?:text|wording|rule) (?: \] | : | $ ) :? [ ]?""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SHORT_LABEL = re.compile(
    r"""(?: ^ | (?<=[.”"][ ]) )  # at the start of a line or a sentence
    (?: (?P<new>New|Now|After|With|To|Should[ ]read) | (?P<old>Old|Was|Before|Replace|Change|From) ) : \s""",
    re.MULTILINE | re.VERBOSE,
)
# Text in any kind of quotation marks. A mark after a digit means inches, if a later mark closes the quotation.
# Apostrophes and one level of nested quotation are allowed inside.
_QUOTATION = re.compile(
    r"""“ (?: [^“”] | “[^“”]*” | (?<=\d) ” (?=[^“]*”) )++ ”
    | « [^»]+ » | „ [^“]+ “
    | (?<!\w) " (?: [^"] | (?<=\d) " (?="|[^"]*[^\s"(]"(?!\w)) )++ "
    | (?<!\w) ‘ (?: [^‘’] | ‘[^‘’]*’ | ’(?=\w) | (?<=s) ’ (?=[^‘]*’(?!\w)) )++ ’
    | (?<!\w) ' (?: [^'\n] | '(?=\w) )++ '""",
    re.VERBOSE,
)
_BEFORE_WORDING = re.compile(
    r""":\s* | \n
    | (?<=should[ ]read) ,?[ ] (?=[A-Z]) | (?<=should[ ]say) ,?[ ] (?=[A-Z])  # these need no colon before a capital
    """,
    re.VERBOSE,
)
_LAST_SENTENCE = re.compile(r"(?:[^.!\n]|[.!](?! [A-Z]))*$")
_ENDS_IN_CONNECTIVE = re.compile(r"\b(?:to|with|by|reads?|says?|be|becomes|replaces\b.*)\W{0,2}$", re.IGNORECASE)
_VERBS = {"add", "delete", "replace", "should", "reads"}
OPENING_MARKS = "“‘\"«„'"


def labelled_texts(text: Styled) -> tuple[Styled | None, Styled | None]:
    """The old and the new wording, where they have labels such as "Old text:" and "New text:"."""
    labels = [label for label in TEXT_LABEL.finditer(text.text) if text.text[: label.start()][-1:] in ("", "\n")]
    short = list(_SHORT_LABEL.finditer(text.text))
    labels = labels or (short if sorted(str(label.lastgroup) for label in short) == ["new", "old"] else [])
    ends = [*(label.start() for label in labels[1:]), len(text)]
    found = {label.lastgroup: unquoted(text[label.end() : end]) for label, end in zip(labels, ends, strict=False)}
    return found.get("old"), found.get("new")


def unquoted(wording: Styled) -> Styled:
    """Remove the quotation marks around a wording."""
    wording = wording.strip()
    if not wording.text.startswith(tuple(OPENING_MARKS)):
        return wording
    whole = _QUOTATION.match(wording.text)
    if whole is None:  # it was never closed
        return wording[1:].strip()
    return wording[1 : whole.end() - 1].strip() if wording.text[whole.end() :] in ("", ".") else wording


def split_quotations(text: Styled) -> tuple[str, list[Styled]]:
    """The erratum's text with `QUOTE` in place of each wording, and a list of the wordings."""
    spans = [match.span() for match in _QUOTATION.finditer(text.text)] or _emphasised(text)
    masked = text.text
    for start, end in spans:
        masked = masked[:start] + QUOTE + "\0" * (end - start - 1) + masked[end:]
    wording_start = next(
        (m.end() for m in _BEFORE_WORDING.finditer(masked) if _introduces_wording(masked, m.start(), m.end())), None
    )
    if wording_start is not None:
        spans = [*(span for span in spans if span[1] <= wording_start), (wording_start, len(text))]
        masked = masked[:wording_start].rstrip(".\n ") + " " + QUOTE
    return masked.replace("\0", ""), [unquoted(text[start:end]) for start, end in spans]


def _emphasised(text: Styled) -> list[tuple[int, int]]:
    """The spans of two wordings in bold or italics, which some errata sheets use in place of quotation marks."""
    spans = [(start, end) for start, end, _ in text.runs() if start]
    return spans if len(spans) == 2 and not {":", "\n"} & set(text.text[spans[0][0] :]) else []


def _introduces_wording(masked: str, start: int, end: int) -> bool:
    """Whether all the text after the colon or line break at `start` is a wording without quotation marks."""
    sentence, rest = _LAST_SENTENCE.search(masked[:start].replace("\0", "")[-300:].rstrip(".")), masked[end:]
    before = {cue.kind for cue in find_cues(sentence[0] if sentence else "")}
    if not rest.strip() or before.isdisjoint(_VERBS):
        return False
    after = find_cues(rest.replace("\0", "").partition("\n")[0].partition(". ")[0][:300])
    kinds = {cue.kind for cue in after}
    if rest[0] == QUOTE and (len(after) < 2 or after[1].kind in ("stop", "filler", *_VERBS) or after[1].text.istitle()):
        return False
    expects_wording = bool(_ENDS_IN_CONNECTIVE.search(masked[:start])) or not before.isdisjoint(
        {"position", "quote", "new"}
    )
    if not expects_wording and ("add" not in before or not kinds.isdisjoint({"quote", "position"})):
        return False  # "Change: delete the last sentence."
    # With no colon, the next paragraph may be a remark.
    return masked[start] != "\n" or "new" in before or before.isdisjoint({"quote", "word", "name", "delete"})
