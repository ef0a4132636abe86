"""What the name of a field suggests, and how it is shown."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from kb.read.lists.records import KEY, KEY_CODE, VALUE

_FILLER = frozenset(
    "text wording html name title official full faq the of texte nom officiel officielle formulation de du la "
    "offizielle wortlaut der en fr english french german".split()
)
_ONLY_FOR_PROGRAMS = ("id", "ids", "code", "is")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_IN_BRACKETS = re.compile(r"\([^()]*\)")
_PATH_DOT = re.compile(r"(?<=\S)\.(?=\w\w)")
_ABBREVIATION = re.compile(r"[a-z]{2}|[b-df-hj-np-tv-xz]{3}")
_LONGEST_NAME = 60
_OWN_FIELDS = {KEY: "name", KEY_CODE: "code", VALUE: "", "#": "number"}


@cache
def _listed() -> dict[str, list[str]]:
    listed = yaml.safe_load(files(__package__).joinpath("field_names.yml").read_text("utf-8"))
    return {suggestion: names.split() for suggestion, names in listed.items()}


@cache
def _suggestions() -> dict[str, str]:
    return {name: suggestion for suggestion, names in _listed().items() if suggestion != "list" for name in names}


def _look_up(spelling: str) -> str:
    known = _suggestions()
    return known.get(spelling) or (known.get(spelling.removesuffix("s"), "") if len(spelling) > 3 else "")


@lru_cache(maxsize=4096)
def suggestion(name: str) -> str:
    """The key of `field_names.yml` that lists this whole name, or ""."""
    if name.strip() in _OWN_FIELDS:
        return _OWN_FIELDS[name.strip()]
    found = name_words(name)
    meaningful = [word for word in found if word not in _FILLER]
    spellings = ("".join(found), "".join(meaningful), *([] if meaningful else found))
    return next(filter(None, map(_look_up, spellings)), "")


@lru_cache(maxsize=4096)
def partial_suggestions(name: str) -> frozenset[str]:
    """The keys that the single words of a name suggest, as in "ruling date" and "updated_at"."""
    found = name_words(name)
    is_time = found[-1:] in (["at"], ["on"]) and found[0].endswith("ed")
    return frozenset(filter(None, [*(_look_up(word) for word in found if len(word) > 1), "date" if is_time else ""]))


def is_errata(name: str) -> bool:
    return "".join(name_words(name)) in ("errata", "erratum", "erratas", "correction", "corrections", "korrekturen")


def is_entry_kind(value: str) -> bool:
    """Whether a "Type" column's value says what kind of ruling the row is."""
    return is_errata(value) or "".join(name_words(value)) in ("faq", "qa", "question", "ruling", "clarification")


def is_container(name: str) -> bool:
    """Whether a key or a sheet's name only says that records follow."""
    found = name_words(name)
    if name == VALUE or "".join(found).removesuffix("s") in _listed()["list"]:
        return True
    return " " not in name and bool(found) and all(word.removesuffix("s") in _listed()["list"] for word in found)


@lru_cache(maxsize=4096)
def label(name: str) -> str:
    """A field's name for readers: "faction_id" is "Faction", and "plot.income" is "Plot (income)". Plain words stay."""
    *outer, last = _PATH_DOT.split(name.strip().rstrip(" :"))
    outer = [part for part in outer if not is_container(part)]
    if not outer:
        return _label(last)
    return f"{_label(outer[0])} ({' '.join(map(_label, [*outer[1:], last])).lower()})"


def _label(name: str) -> str:
    if name in (KEY, KEY_CODE, VALUE):
        return name.strip("()").capitalize()
    if _ABBREVIATION.fullmatch(name):
        return name.upper()
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", name).split()
    if " " in name or (name[:1].isupper() and len(spaced) == 1):
        return name[:1].upper() + name[1:]
    return " ".join([word for word in spaced if word.lower() not in _ONLY_FOR_PROGRAMS] or spaced).capitalize() or name


def stem(name: str) -> str:
    """A field's name without its closing number: "Text 2" is "Text"."""
    return name if name.startswith("Column ") else re.sub(r"[ _#-]*\d{1,2}$", "", name) or name


def name_words(name: str) -> list[str]:
    """The words of a name, in lower case and without accents: "cardText" has two."""
    if len(name) > _LONGEST_NAME:
        return []
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return [word.lower() for word in _WORD.findall(_IN_BRACKETS.sub(" ", letters))]
