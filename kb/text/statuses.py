"""Recognise the words that say a card is banned, restricted or legal, in several languages."""

import re
from typing import Literal, NamedTuple

from kb.text.normalise import WORD, fold

Word = Literal["banned", "restricted", "legal", "released"]

# Words that always refer to legality.
_PLAIN: dict[Word, str] = {
    "banned": "ban bans banned banlist banlists banni bannie bannis bannies gebannt gebannte bannliste baneada "
    "baneadas banida banidas bandita bandite 禁止 禁止カード",
    "restricted": "restricted restreinte restreintes restringida restringidas restrita restritas "
    "制限 制限カード 準制限",
    "legal": "legal",
    "released": "unbanned unban unbans unrestricted unsuspended",
}
# Words that may refer to legality, but also occur in the names of cards, sets and keywords.
_LOOSE: dict[Word, str] = {
    "banned": "forbidden prohibited suspended interdit interdite interdites verboten verbotene prohibida prohibidas "
    "proibida proibidas vietata vietate",
    "restricted": "limited semilimited limitee limitees limitiert limitierte eingeschrankt eingeschrankte limitada "
    "limitadas limitata limitate",
    "legal": "unlimited allowed",
    "released": "lifted",
}
_FILLER = frozenset(
    "card cards list lists is are the in for of from following these and a id ids code codes name names info "
    "status legality legalities format formats currently now new newly date start since on year play tournament "
    "carte cartes karte karten carta cartas liste lista".split()
)
_NEGATIONS = frozenset("not no non never".split())
_USUAL = ("ban", "bans", "banned", "banlist", "restricted", "legal")
_STATUSES = {word: status for table in (_PLAIN, _LOOSE) for status, listed in table.items() for word in listed.split()}
_PLAIN_WORDS = frozenset(word for listed in _PLAIN.values() for word in listed.split())
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEMI = re.compile(r"(semi)[-_ ]?(?=l)", re.IGNORECASE)
_INITIALS = re.compile(r"[a-z]{2}|[a-z][b-df-hj-np-tv-xz]{2}")
_LONGEST = 200  # characters


class Label(NamedTuple):
    status: Word | None  # None for "not legal", which is no ban: the card may never have been in the format
    rest: str  # its other words, such as a format's name
    is_plain: bool  # the status comes from a word in `_PLAIN`
    term: str  # the list's own word, if that says more than the status does


def status_label(text: str) -> Label | None:
    """Read the status in a field's name, a value or a heading. None unless its words give exactly one status."""
    found = WORD.findall(_SEMI.sub(r"\1", _CAMEL_CASE_JOINT.sub(" ", text))) if len(text) <= _LONGEST else []
    folded = list(map(fold, found))
    status_words = [word for word in folded if word in _STATUSES]
    # In "Unlimited: banned" and "banned in Limited", the looser word is the format.
    status_words = [word for word in status_words if word in _PLAIN_WORDS] or status_words
    if len({_STATUSES[word] for word in status_words}) != 1:
        return None
    status: Word | None = _STATUSES[status_words[0]]
    if not _NEGATIONS.isdisjoint(folded):
        status = None if status == "legal" else "released"
    known = {*status_words, *_FILLER, *_NEGATIONS, "longer"}
    rest = " ".join(word for word, key in zip(found, folded, strict=True) if key not in known)
    is_usual = status_words[0] in _USUAL or status in ("legal", "released")
    term = "" if is_usual else status_words[0].replace("semi", "semi-").capitalize()
    return Label(status, rest, status_words[0] in _PLAIN_WORDS, term)


def only_status(value: str) -> Label | None:
    """Like `status_label`, but None if the value has any other words."""
    label = status_label(value)
    return label if label and not label.rest else None


def speaks_of_bans(text: str) -> bool:
    found = map(fold, WORD.findall(_CAMEL_CASE_JOINT.sub(" ", text)))
    return any(word in _PLAIN_WORDS or word in ("forbidden", "suspended", "legality") for word in found)


def format_name(text: str) -> str:
    """A format's name for display: "classic_constructed" gives "Classic Constructed", and "tcg" gives "TCG".

    A name that already has spaces and capitals was written by a person, and stays as it is.
    """
    found = [word for word in WORD.findall(_CAMEL_CASE_JOINT.sub(" ", text)) if fold(word) not in _FILLER]
    if " " in text and not text.islower():
        return " ".join(text.split())
    return " ".join(word.upper() if _INITIALS.fullmatch(word) else word[0].upper() + word[1:] for word in found)


def copies_allowed(count: int, allows_four: bool) -> tuple[Word, str]:
    """The status and its detail for a limit on copies.

    Three is no restriction, unless the list allows four of some card.
    """
    if count <= 0:
        return "banned", ""
    return "restricted" if count < 3 + allows_four else "legal", f"At most {count} {'copy' if count == 1 else 'copies'}"
