"""The ways in which one card's name is written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from kb.text.normalise import MOST_NAMES, name_key, words

_ARTICLE_LAST = re.compile(r"(.+), (The|An?|Le|La|Les|L'|Der|Die|Das|El|Los|Las|Il)", re.IGNORECASE)
_PLUS = re.compile(r"(?<=[^\W\d])\s?\+(?![\w+])|(?<=[^\W\d])\+{2,}")
_GREEK = re.compile(r"(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ωά-ώ])")
_LEADING_TAGS = re.compile(r"[^\w\[]{0,4}(?:\[[^\[\]]{1,20}\] )+(?=\w)")  # "◆ [Reaction] Parry"
_FEWEST_INITIALS = 3


def spoken(name: str) -> str:
    """ "Barrens, The" is "The Barrens"."""
    found = _ARTICLE_LAST.fullmatch(name)
    return f"{found[2]} {found[1]}".replace("' ", "'", found[2].endswith("'")) if found else name


@lru_cache(maxsize=MOST_NAMES)
def subject_key(name: str) -> str:
    """As `name_key`, and also the same for "&" and "and". "Strike" and "Strike+" have different keys."""
    return name_key(spoken(name).replace("&", " and ")) + "+" * "".join(_PLUS.findall(name)).count("+")


def spellings(name: str) -> Iterator[str]:
    """The other ways in which documents write it."""
    if " & " in name:
        yield name.replace(" & ", " and ")
    if tags := _LEADING_TAGS.match(name):
        yield name[tags.end() :]


@lru_cache(maxsize=MOST_NAMES)
def with_greek_spelled(name: str) -> str:
    """ "Engine Ω" is typed "Engine omega". A word in Greek stays as it is."""
    return " ".join(_GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", name).split())


@lru_cache(maxsize=MOST_NAMES)
def initials(name: str) -> str:
    """Of a name of three words or more, or nothing."""
    found = words(re.sub(r"['’]\w+|\(.*\)", "", name))
    is_long = len(found) >= _FEWEST_INITIALS and all(word.isalpha() for word in found)
    return "".join(word[0] for word in found) if is_long else ""
