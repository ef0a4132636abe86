"""Read an erratum as an edit that a program can make. One that is not wholly understood is no edit."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from kb.model import Entry
from kb.text.styled import Styled

Action = Literal["replace", "delete", "insert", "insert paragraph"]
Unit = Literal["words", "sentence", "paragraph", "bullet", "whole", "likeness"]

_QUOTED = re.compile(r"“(.+?)”(?![\"”])|«\s*(.+?)\s*»|(?<!\w)‘(.+?)’(?!\w)|(?<!\w)\"(.+?)\"(?!\")")
_OPENING_QUOTES, _CLOSING_QUOTES = '“‘"«', '”’"»'
_ORDINALS = {"first": 0, "initial": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5}
_ORDINALS |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "5th": 4, "6th": 5, "last": -1, "final": -1}
_COUNTS = {"": 1, "two": 2, "three": 3}

_ORDINAL = "|".join(_ORDINALS)
_PART = rf"(?P<ordinal>{_ORDINAL}) (?:(?P<count>two|three) )?(?P<unit>sentence|paragraph|bullet)s?"
_QUOTE = r"§(?P<old>\d+)"
_SENTENCE = rf"sentence (?:(?:beginning|starting|that begins|that starts)(?: with)? )?{_QUOTE}"
_NEW = r"(?: §(?P<new>\d+))?"
_REPLACE, _WITH = "(?:replace|change|amend|reword)", "(?:with|by|to read|to|as follows)"
_DELETE, _ADD = "(?:delete|remove|strike)", "(?:add|insert|append)(?: (?:sentences?|text|words))?"
_READS = "should (?:now |instead )?(?:read|say)(?: as follows)?"
# In order: the first that matches the whole order decides.
_FORMS: list[tuple[Action, Unit, str]] = [
    ("replace", "words", rf"{_REPLACE} (?:words? |phrase )?{_QUOTE} {_WITH}{_NEW}"),
    ("replace", "words", rf"(?:words? |phrase )?{_QUOTE} {_READS}{_NEW}"),
    ("replace", "sentence", rf"{_REPLACE} {_SENTENCE} {_WITH}{_NEW}"),
    ("replace", "sentence", rf"{_SENTENCE} (?:{_READS}|is replaced {_WITH}){_NEW}"),
    ("replace", "sentence", rf"{_REPLACE} {_PART} {_WITH}{_NEW}"),
    ("replace", "sentence", rf"{_PART} {_READS}{_NEW}"),
    (
        "replace",
        "whole",
        rf"{_REPLACE}(?: (?:entirety|(?:entire |whole )?(?:rule|entry|description|text)))? {_WITH}{_NEW}",
    ),
    ("replace", "likeness", rf"(?:{_READS}|{_REPLACE} (?:paragraph|sentence) {_WITH}){_NEW}"),
    ("delete", "words", rf"{_DELETE} (?:words? |phrase )?{_QUOTE}"),
    ("delete", "sentence", rf"{_DELETE} {_SENTENCE}"),
    ("delete", "sentence", rf"{_DELETE} {_PART}"),
    (
        "insert paragraph",
        "whole",
        rf"(?:add|insert) (?:additional )?(?:paragraphs?|(?:special )?rule)(?: (?:to|at) end)?{_NEW}",
    ),
    ("insert paragraph", "sentence", rf"(?:add|insert) (?:sentence as )?paragraphs? after {_PART}{_NEW}"),
    ("insert", "sentence", rf"after {_SENTENCE},? {_ADD}{_NEW}"),
    ("insert", "sentence", rf"{_ADD} after {_SENTENCE}{_NEW}"),
    ("insert", "sentence", rf"after {_PART},? {_ADD}{_NEW}"),
    ("insert", "sentence", rf"{_ADD} (?:after|(?:to|at) end of) {_PART}{_NEW}"),
    ("insert", "whole", rf"{_ADD}(?: (?:to|at) end)?{_NEW}"),
]
_PATTERNS = [(action, unit, re.compile(form)) for action, unit, form in _FORMS]
_FILLER = re.compile(
    r" (?:of|in) (?:this|the) (?:section|rule|entry|description|ability|card)\b|\b(?:the|an?|following|new|existing) "
    r"|(?<=bullet) points?"
)
_BEFORE = re.compile(rf"(?:in|under) (?:(?P<ordinal>{_ORDINAL}) (?P<unit>sentence|paragraph)|(?P<label>[^,§]+)), ")
_AFTER = re.compile(rf"(?<=sentence|entences) (?:of|in) (?P<ordinal>{_ORDINAL}) (?P<unit>paragraph)")
_NAMED_PART = re.compile(
    r"(?:(?<=end)|(?<=sentence)|(?<=paragraph)) of (?P<label>[^§,]+) (?:rule|section|ability)\b"
    r"|(?<=replace) (?!entire|whole)(?P<whole>[^§,]+?) (?:special )?(?:rule|ability)(?= with)"
)
_LOCATOR = re.compile(r" \(§(\d+)\)")


@dataclass(frozen=True)
class Edit:
    action: Action
    unit: Unit  # "likeness" is whichever part the new wording resembles
    new: tuple[Styled, ...] = ()  # its paragraphs
    quote: str = ""  # the words, or how the sentence or paragraph begins
    index: int | None = None  # from 0, or from -1 at the end
    count: int = 1
    paragraph: int | None = None  # this and the next two narrow where to look
    sentence: int | None = None
    label: str = ""


@dataclass(frozen=True)
class Order:
    """An erratum, taken apart."""

    quotes: tuple[str, ...]  # those in its order
    wording: str  # the new one
    label: str  # the part of the rule that it names
    edit: Edit | None


def read_order(erratum: Entry) -> Order:
    if erratum.old_wording and erratum.new_wording and not _QUOTED.search(erratum.paragraphs[0].content.text):
        new = tuple(map(Styled.of, erratum.new_wording.split("\n")))
        edit = Edit("replace", "words", new, erratum.old_wording) if erratum.operation == "replace" else None
        return Order((erratum.old_wording,), erratum.new_wording, "", edit)
    sentence, quotes, new = _split(erratum)
    edit, label = _edit(sentence, quotes, new)
    wording = "\n".join(part.text for part in (edit.new if edit else new)) or erratum.new_wording or ""
    is_prose = all(paragraph.shape == "paragraph" for paragraph in erratum.paragraphs)
    has_gaps = bool(re.search(r"…|\.\.\.", wording))
    return Order(quotes, wording, label, edit if is_prose and not has_gaps else None)


def _split(erratum: Entry) -> tuple[str, tuple[str, ...], tuple[Styled, ...]]:
    """The order with "§0" for its first quotation, the quotations, and the wording after its colon."""
    first, *others = (paragraph.content for paragraph in erratum.paragraphs)
    masked = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), first.text)
    end = masked.find(":") if ":" in masked else len(masked)
    quotes: list[str] = []

    def numbered(quoted: re.Match[str]) -> str:
        quotes.append(next(filter(None, quoted.groups())))
        return f"§{len(quotes) - 1}"

    sentence = _QUOTED.sub(numbered, first.text[:end]).lower().strip(" .")
    new = [part for part in (first[end + 1 :].strip(), *others) if part.text]
    return sentence, tuple(quotes), _unquoted(new)


def _unquoted(parts: list[Styled]) -> tuple[Styled, ...]:
    """Whatever follows the closing quotation mark is a remark, and no part of the wording."""
    if not parts or parts[0].text[0] not in _OPENING_QUOTES:
        return tuple(parts)
    closer = _CLOSING_QUOTES[_OPENING_QUOTES.index(parts[0].text[0])]
    parts = [parts[0][1:].strip(), *parts[1:]]
    last = next((at for at, part in enumerate(parts) if part.text.removesuffix(".").endswith(closer)), None)
    if last is None:
        return tuple(parts)
    return (*parts[:last], parts[last][: parts[last].text.rindex(closer)].strip())


def _edit(sentence: str, quotes: tuple[str, ...], new: tuple[Styled, ...]) -> tuple[Edit | None, str]:
    sentence = _FILLER.sub("", sentence.removesuffix(" the following"))
    scope = Edit("replace", "whole")
    if locator := _LOCATOR.search(sentence):
        scope = replace(scope, quote=quotes[int(locator[1])])
        sentence = sentence.replace(locator[0], "")
    for found in (_BEFORE.match(sentence), _AFTER.search(sentence)):
        if found:
            scope = _narrowed(scope, found)
            sentence = sentence.replace(found[0], "")
    if part := _NAMED_PART.search(sentence):
        scope = replace(scope, label=(part["label"] or part["whole"]).removesuffix(" special"))
        sentence = sentence.replace(part[0], "")
    for action, unit, pattern in _PATTERNS:
        if form := pattern.fullmatch(sentence):
            return _from_form(replace(scope, action=action, unit=unit), form.groupdict(), quotes, new), scope.label
    return None, scope.label


def _narrowed(edit: Edit, found: re.Match[str]) -> Edit:
    if not found["ordinal"]:
        return replace(edit, label=re.sub(r" (?:special )?(?:rule|section|entry|ability)$", "", found["label"]))
    index = _ORDINALS[found["ordinal"]]
    return replace(edit, paragraph=index) if found["unit"] == "paragraph" else replace(edit, sentence=index)


def _from_form(edit: Edit, form: dict[str, str], quotes: tuple[str, ...], new: tuple[Styled, ...]) -> Edit | None:
    if form.get("new"):
        if new:  # more follows, which may be another order
            return None
        new = (Styled.of(quotes[int(form["new"])]),)
    if bool(new) == (edit.action == "delete"):
        return None
    if form.get("old"):
        edit = replace(edit, quote=quotes[int(form["old"])])
    if ordinal := form.get("ordinal"):
        count = _COUNTS[form["count"] or ""]
        units: dict[str, Unit] = {"sentence": "sentence", "paragraph": "paragraph", "bullet": "bullet"}
        index = -count if _ORDINALS[ordinal] < 0 else _ORDINALS[ordinal]
        edit = replace(edit, unit=units[form["unit"]], index=index, count=count)
    return replace(edit, new=new)
