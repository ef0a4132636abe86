"""What a column of a table holds, going by its name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from kb.errors import KbError

Cell = tuple[str, str]  # its column's name, and its text
Column = Literal[
    "question", "answer", "ruling", "text", "remark", "erratum", "old", "new",
    "subject", "title", "code", "section", "kind", "page", "date", "source", "number", "verified", "housekeeping",
    "other",
]  # fmt: skip

# Written without spaces, accents or the words of `_FILLER`. A plural in -s is found by itself.
_NAMES: dict[Column, str] = {
    "question": "question q query asked frage fragen",
    "answer": "answer a r response reply acceptedanswer reponse antwort antworten",
    "ruling": "ruling faq clarification decision precision eclaircissement arbitrage klarstellung klarstellungen "
    "entscheidung entscheidungen regelung regelungen",
    "text": "text body content html wording texte contenu inhalt",
    "remark": "comment note description detail explanation remark commentaire remarque explication kommentar "
    "anmerkung hinweis beschreibung erklarung erlauterung",
    "erratum": "erratum errata correction change amendment correctif modification korrektur korrekturen anderung "
    "anderungen berichtigung",
    "old": "old original before previous printed was replace ancien ancienne avant alt alter vorher bisher",
    "new": "new corrected revised updated after now shouldread replacement with replacewith nouveau nouvelle corrige "
    "apres neu neuer nachher korrigiert",
    "subject": "card cardtitle subject name carte sujet nom karte karten kartenname betreff",
    "title": "title topic keyword rule unit character item term heading titre theme motcle regle titel thema "
    "stichwort regel",
    "code": "cardnumber cardno cardid cardcode code oracleid carduuid cardslug numerocarte kartennummer",
    "section": "section subsection category categories subcategory chapter group set expansion categorie "
    "souscategorie rubrique chapitre extension abschnitt kategorie kategorien unterkategorie kapitel rubrik bereich",
    "kind": "type kind typ art",
    "page": "page p pg pagenumber pageno pageref pagereference rulebookpage seite seiten",
    "date": "date published lastupdated modified lastmodified created datum stand",
    "source": "source url link reference ref citation author lien auteur quelle autor",
    "housekeeping": "object uuid guid slug lang language locale",
    "number": "number num no nr n id numero nummer",
}
_COLUMNS = {name: column for column, names in _NAMES.items() for name in names.split()}
_FILLER = frozenset(
    "text wording html name title official full faq the of texte nom officiel officielle formulation de du la "
    "offizielle wortlaut der en fr english french german".split()
)
# In "ruling date" and "answer_url", the last word decides.
_ENDINGS: dict[str, Column] = {word: _COLUMNS[word] for word in "date source url link id number no".split()}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ASIDE = re.compile(r"\([^()]*\)")
_LONGEST_NAME = 60
_MOST_SHOWN = 8

WORDED: frozenset[Column] = frozenset({"question", "answer", "ruling", "text", "remark", "erratum", "old", "new"})
NAMING: frozenset[Column] = frozenset({"subject", "title", "code", "section"})
CITING: tuple[Column, ...] = ("code", "number", "date", "source")


@lru_cache(maxsize=4096)
def column(name: str) -> Column:
    if name.strip() == "#":
        return "number"
    found = name_words(name)
    if found == ["card", "text"]:  # what the card says is not its name, nor a ruling on it
        return "other"
    if found[-1:] in (["verified"], ["confirmed"]) or found == ["is", "official"]:
        return "verified"
    if found[-1:] in (["at"], ["on"]) and found[0].endswith("ed"):  # "updated_at"
        return "date"
    plain = [word for word in found if word not in _FILLER]
    for spelling in ("".join(found), "".join(plain), "" if plain else "".join(found[:1])):
        if known := _COLUMNS.get(spelling) or (len(spelling) > 3 and _COLUMNS.get(spelling.removesuffix("s"))):
            return known
    if found[:1] == ["date"]:
        return "date"
    return _ENDINGS.get(found[-1], "other") if found else "other"


def plain_name(name: str) -> str:
    return "".join(name_words(name))


def is_errata(name: str) -> bool:
    return plain_name(name) in ("errata", "erratum", "erratas", "correction", "corrections", "korrekturen")


def is_entry_kind(value: str) -> bool:
    """Whether a "Type" column's value says what kind of ruling the row is."""
    return is_errata(value) or plain_name(value) in ("faq", "qa", "question", "ruling", "clarification")


def is_container(name: str) -> bool:
    """Whether a key or a sheet's name only says that rulings follow."""
    return plain_name(name).removesuffix("s") in (
        "data item entrie entry record row result value list node edge field attribute payload response content card "
        "faq qa qanda question ruling clarification section subsection categorie topic children mainentity "
        "sheet table feuil feuille carte donnee tabelle blatt daten karten fragen"
    ).split()  # fmt: skip


def holds_rulings(columns: Iterable[Column]) -> bool:
    found = set(columns)
    is_pair = "answer" in found and not found.isdisjoint(("question", "title"))
    return is_pair or not found.isdisjoint(WORDED - {"question", "answer", "old"})


def unrecognised(names: Iterable[str]) -> KbError:
    shown = [f"“{name.strip()[:_LONGEST_NAME]}”" for name in dict.fromkeys(names) if name.strip()][:_MOST_SHOWN]
    return KbError(
        f"it has no column of rulings{' among ' + ', '.join(shown) if shown else ''}. "
        "Name the columns Question and Answer, or Ruling, or Erratum."
    )


def name_words(name: str) -> list[str]:
    if len(name) > _LONGEST_NAME:
        return []
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return [word.lower() for word in _WORD.findall(_ASIDE.sub(" ", letters))]
