"""Take a heading apart: its number, its pages, its name, and the subjects and owners it names."""

import re

from kb.model import Block, Heading, Named
from kb.parse.errata import HEADING_VERB
from kb.parse.vocabulary import FUNCTION_WORDS, HEADING_NUMBER
from kb.text import page_refs

_OWNED = re.compile(r"(?P<name>[^()]+?) \((?P<owners>[^()]+)\)(?:/|$)")
_LONGEST = 300  # characters of a name; a table may give any cell as a heading
_ROMAN = re.compile(r"[IVX]+\b")


def heading(block: Block) -> Heading:
    name, number, cited = block.text[:_LONGEST], "", list[int]()
    if match := HEADING_NUMBER.match(name):
        name, number = name[match.end() :], match["number"]
    if match := page_refs.OPENS_HEADING.match(name):
        name, cited = name[match.end() :], page_refs.expand(match["numbers"])
        name = name[verb.end() :] if (verb := HEADING_VERB.match(name)) else name
    elif match := page_refs.ENDS_HEADING.search(name):
        name, cited = name[: match.start()], page_refs.expand(match["numbers"])
    name = name.strip(" :")
    # The full stop of "R.A.M." belongs to it.
    name = name if re.search(r"\.\w\.$", name) else name.removesuffix(".")
    return Heading(
        block.text.strip(" :"), _recased(name) or block.text.strip(" :,–-"), block.line, number, tuple(cited)
    )


def _recased(name: str) -> str:
    """Headings in capitals get title case, and one that lost its first capital gets it back."""
    if not name.isupper() or sum(map(str.isalpha, name)) <= 3 or re.search(r"\.\w\.", name):
        return name[:1].upper() + name[1:]

    def recase(word: re.Match[str]) -> str:
        bracketed = name[: word.start()].endswith("(") and len(word[0]) <= 3
        if bracketed or _ROMAN.fullmatch(word[0]) or word[0] == "FAQ":
            return word[0]
        return word[0].lower() if word.start() and word[0].lower() in FUNCTION_WORDS else word[0].capitalize()

    return re.sub(r"[^\W\d_]+(?:['’][^\W\d_]+)?", recase, name)


def subjects(name: str, kind: str, may_have_owners: bool) -> tuple[Named, ...]:
    """ "Horn (Ada/Bo)" is one thing with two owners; "Horn (Ada)/Drum (Bo)" is two things."""
    owned = list(_OWNED.finditer(name)) if may_have_owners else []
    if not owned or "".join(match[0] for match in owned) != name:
        return (Named(name, kind),)
    return tuple(
        Named(m["name"].strip(), kind, tuple(owner.strip() for owner in m["owners"].split("/"))) for m in owned
    )
