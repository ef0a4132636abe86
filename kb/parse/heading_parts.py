"""Take a heading apart: its number, its pages, its name, and the subjects and owners it names."""

import re
from collections.abc import Sequence

from kb.model import Block, Heading, Named
from kb.parse.errata import HEADING_VERB
from kb.parse.vocabulary import HEADING_NUMBER
from kb.text import page_refs
from kb.text.rule_numbers import OPENING
from kb.text.sentences import FUNCTION_WORDS

_OWNED = re.compile(r"(?P<name>[^()]+?) \((?P<owners>[^()]+)\)(?:/|$)")
_CODE = re.compile(r"[A-Z#]{0,5}[- ]?\d[\d-]*[A-Za-z]?")  # a card's code: "AB1-016"
_LONGEST = 300  # characters of a name; a table may give any cell as a heading
_ROMAN = re.compile(r"[IVX]+\b")
_COUNT = re.compile(r"(?:\d{1,2}(?:[-–]\d{1,2}|\+)?|\(\d(?: \d)+\)) (?=[^\W\d_])")  # "2 ", "0-2 ", "4+ ", "(1 2) "
_FEWEST_COUNTS = 4
_QUOTED = re.compile(r"[“\"«‘] ?([^“”\"«»]+?) ?[”\"»’]")


def have_counts(headings: Sequence[Block]) -> bool:
    """Whether the numbers before headings are quantities or die rolls, as in "0-2 Ogres", and not section numbers."""
    return sum(bool(_COUNT.match(block.text)) and not block.settled for block in headings) >= _FEWEST_COUNTS


def heading(block: Block, has_counts: bool = False) -> Heading:
    name, number, cited = block.text[:_LONGEST], "", list[int]()
    if block.found_as == "code" and not page_refs.ENDS_HEADING.search(name):
        return Heading(name, name, block.line)
    if match := (OPENING if block.number else HEADING_NUMBER).match(name):
        name, number = name[match.end() :], match["number"]
    elif has_counts and (match := _COUNT.match(name)):
        name = name[match.end() :]
    if match := page_refs.OPENS_HEADING.match(name) or page_refs.OPENS_HEADING.fullmatch(name + ":"):
        name, cited = name[match.end() :], page_refs.expand(match["numbers"])
        name = name[verb.end() :] if (verb := HEADING_VERB.match(name)) else name
    elif match := page_refs.ENDS_HEADING.search(name):
        name, cited = name[: match.start()], page_refs.expand(match["numbers"])
    name = name.strip(" :")
    if cited and (match := _QUOTED.fullmatch(name)):
        name = match[1]
    # The full stop of "R.A.M." belongs to it.
    name = name if re.search(r"\.\w\.$", name) else name.removesuffix(".")
    return Heading(
        block.text.strip(" :"), _recased(name) or block.text.strip(" :,–-"), block.line, number, tuple(cited)
    )


def _recased(name: str) -> str:
    """Put a name that is all in capitals into title case. Any other name only gets a first capital."""
    if not name.isupper() or sum(map(str.isalpha, name)) <= 3 or re.search(r"\.\w\.", name):
        return name[:1].upper() + name[1:]

    def recase(word: re.Match[str]) -> str:
        bracketed = name[: word.start()].endswith("(") and len(word[0]) <= 3
        is_letter = len(word[0]) == 1 and not name[word.end() : word.end() + 2].strip().isalpha()  # "Appendix A"
        if bracketed or is_letter or _ROMAN.fullmatch(word[0]) or word[0] == "FAQ":
            return word[0]
        return word[0].lower() if word.start() and word[0].lower() in FUNCTION_WORDS else word[0].capitalize()

    return re.sub(r"[^\W\d_]+(?:['’][^\W\d_]+)?", recase, name)


def subjects(name: str, kind: str, may_have_owners: bool) -> tuple[Named, ...]:
    """The subjects that a heading names. "Horn (Ada/Bo)" is one with two owners, and "Horn (Ada)/Drum (Bo)" is two."""
    if (coded := _OWNED.fullmatch(name)) and _CODE.fullmatch(coded["owners"]):
        return (Named(coded["name"].strip(), kind, codes=(coded["owners"],)),)
    owned = list(_OWNED.finditer(name)) if may_have_owners else []
    if not owned or "".join(match[0] for match in owned) != name:
        return (Named(name, kind),)
    return tuple(Named(match["name"].strip(), kind, _owners(match["owners"])) for match in owned)


def _owners(bracketed: str) -> tuple[str, ...]:
    """The owners in a heading's brackets, leaving out card codes."""
    return tuple(owner.strip() for owner in bracketed.split("/") if not _CODE.fullmatch(owner.strip()))
