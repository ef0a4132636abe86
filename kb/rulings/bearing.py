"""How an erratum relates to a ruling that it is shown with: applied to it, printed in it, or only about it."""

from typing import Literal

from kb.model import Placement
from kb.store.queries import Reader
from kb.store.ruling import Ruling

Bearing = Placement | Literal["related"]


def bearing(erratum: Ruling, ruling: Ruling) -> Bearing:
    """How the erratum relates to this version of the ruling. Its own `placement` is only about the latest one."""
    if any(made.erratum == erratum.id for made in ruling.entry.amendments):
        return "applied"
    if ruling.id not in erratum.entry.amends:
        return "related"
    return "printed" if erratum.entry.placement == "printed" and ruling.document.latest else "placed"


def is_older(reader: Reader, ruling: Ruling, erratum: Ruling) -> bool:
    """Whether the ruling was made before the erratum first came out in these words."""
    if not (ruling.date and erratum.date and ruling.date < erratum.date):
        return False
    alike = (version for version in reader.history(erratum.id) if version.entry.wording == erratum.entry.wording)
    return all(version.date and ruling.date < version.date for version in alike)
