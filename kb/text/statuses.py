"""The words by which lists say that a card is banned, restricted or legal, in several languages."""

import re
from typing import Literal, NamedTuple

from kb.text.normalise import fold

Word = Literal["banned", "restricted", "legal", "released"]

# These are about legality wherever they stand.
_PLAIN: dict[Word, str] = {
    "banned": "ban bans banned banlist banlists banni bannie bannis bannies gebannt gebannte bannliste baneada "
    "baneadas banida banidas bandita bandite 禁止 禁止カード",
    "restricted": "restricted restreinte restreintes restringida restringidas restrita restritas "
    "制限 制限カード 準制限",
    "legal": "legal",
    "released": "unbanned unban unbans unrestricted unsuspended",
}
# These are also in the names of cards, sets and keywords.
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
_STATUSES = {word: status for table in (_PLAIN, _LOOSE) for status, own in table.items() for word in own.split()}
_PLAIN_WORDS = frozenset(word for own in _PLAIN.values() for word in own.split())
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEMI = re.compile(r"(semi)[-_ ]?(?=l)", re.IGNORECASE)
_INITIALS = re.compile(r"[a-z]{2}|[a-z][b-df-hj-np-tv-xz]{2}")
_LONGEST = 200  # characters


class Label(NamedTuple):
    status: Word | None  # None for "not legal", which is no ban: the card may never have been in the format
    rest: str  # its other words, such as a format's name
    is_plain: bool
    term: str  # the list's own word, if that says more than the status does


def status_label(text: str) -> Label | None:
    """What a field's name, a value or a heading says. None unless it has words of exactly one status."""
    found = _WORD.findall(_SEMI.sub(r"\1", _HUMP.sub(" ", text))) if len(text) <= _LONGEST else []
    folded = list(map(fold, found))
    telling = [word for word in folded if word in _STATUSES]
    # In "Unlimited: banned" and "banned in Limited", the looser word is the format.
    telling = [word for word in telling if word in _PLAIN_WORDS] or telling
    if len({_STATUSES[word] for word in telling}) != 1:
        return None
    status: Word | None = _STATUSES[telling[0]]
    if not _NEGATIONS.isdisjoint(folded):
        status = None if status == "legal" else "released"
    said = {*telling, *_FILLER, *_NEGATIONS, "longer"}
    rest = " ".join(word for word, own in zip(found, folded, strict=True) if own not in said)
    is_usual = telling[0] in _USUAL or status in ("legal", "released")
    term = "" if is_usual else telling[0].replace("semi", "semi-").capitalize()
    return Label(status, rest, telling[0] in _PLAIN_WORDS, term)


def only_status(value: str) -> Label | None:
    """For a value that says nothing else."""
    label = status_label(value)
    return label if label and not label.rest else None


def speaks_of_bans(text: str) -> bool:
    found = map(fold, _WORD.findall(_HUMP.sub(" ", text)))
    return any(word in _PLAIN_WORDS or word in ("forbidden", "suspended", "legality") for word in found)


def format_name(text: str) -> str:
    """ "classic_constructed" is "Classic Constructed", and "tcg" is "TCG". A person's spelling stays."""
    found = [word for word in _WORD.findall(_HUMP.sub(" ", text)) if fold(word) not in _FILLER]
    if " " in text and not text.islower():
        return " ".join(text.split())
    return " ".join(word.upper() if _INITIALS.fullmatch(word) else word[0].upper() + word[1:] for word in found)


def copies_allowed(count: int, allows_four: bool) -> tuple[Word, str]:
    """Three is the whole allowance, unless the list allows four of some card."""
    if count <= 0:
        return "banned", ""
    return "restricted" if count < 3 + allows_four else "legal", f"At most {count} {'copy' if count == 1 else 'copies'}"
