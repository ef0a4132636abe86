"""Normalise a card's name, and list the other ways in which it is written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from kb.text.normalise import MOST_NAMES, name_key, words

_ARTICLE_LAST = re.compile(r"(?P<name>.+), (?P<article>The|An?|Le|La|Les|L'|Der|Die|Das|El|Los|Las|Il)", re.IGNORECASE)
_PLUS = re.compile(
    r"""(?<=[^\W\d]) \s? \+ (?![\w+])  # "Strike+", but not "Strike +1"
    | (?<=[^\W\d]) \+{2,}              # "Strike++"
    """,
    re.VERBOSE,
)
_GREEK = re.compile(r"(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ωά-ώ])")  # a Greek letter that stands alone
_LEADING_TAGS = re.compile(r"[^\w\[]{0,4}(?:\[[^\[\]]{1,20}\] )+(?=\w)")  # "◆ [Reaction] Parry"
_FEWEST_INITIALS = 3


def spoken(name: str) -> str:
    """Move a trailing article to the front: "Barrens, The" becomes "The Barrens"."""
    found = _ARTICLE_LAST.fullmatch(name)
    if not found:
        return name
    article = found["article"]
    return f"{article} {found['name']}".replace("' ", "'", article.endswith("'"))


@lru_cache(maxsize=MOST_NAMES)
def subject_key(name: str) -> str:
    """Like `name_key`, but "&" equals "and", and "Strike" differs from "Strike+"."""
    return name_key(spoken(name).replace("&", " and ")) + "+" * "".join(_PLUS.findall(name)).count("+")


def spellings(name: str) -> Iterator[str]:
    """Other spellings of a name: with "and" for "&", and without its leading tags."""
    if " & " in name:
        yield name.replace(" & ", " and ")
    if tags := _LEADING_TAGS.match(name):
        yield name[tags.end() :]


@lru_cache(maxsize=MOST_NAMES)
def with_greek_spelled(name: str) -> str:
    """Spell out single Greek letters, as people type them: "Engine Ω" becomes "Engine omega"."""
    return " ".join(_GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", name).split())


@lru_cache(maxsize=MOST_NAMES)
def initials(name: str) -> str:
    """The initials of a name of three words or more. Empty for a shorter name."""
    found = words(re.sub(r"['’]\w+|\(.*\)", "", name))
    is_long = len(found) >= _FEWEST_INITIALS and all(word.isalpha() for word in found)
    return "".join(word[0] for word in found) if is_long else ""
