"""The label and date of a version that has taken another's place at its address."""

from dataclasses import dataclass, replace

from kb.library.following import Following
from kb.library.history import History
from kb.model import Document
from kb.pipeline.dating import in_order
from kb.text.dates import today
from kb.text.normalise import natural_order


@dataclass(frozen=True)
class Reissue:
    document: Document
    date_is_fetched: bool


def as_reissue(document: Document, history: History) -> Reissue:
    """Publishers often change a FAQ and leave its cover alone, so the cover counts only where it is news.

    The version always gets a date, since an undated one would count at every event, however early its cut-off.
    """
    standing = [version.description for version in in_order(history) if version.state == "standing"]
    known_days = [said.date for said in standing if said.date]
    # On the day of the last check it was not yet there.
    check = Following(history).last_check()
    earliest = max([*known_days, check.day if check else ""])
    has_own_date = document.date is not None and document.date >= earliest
    date = document.date if has_own_date else max([today(), *known_days])

    label = document.version
    used = {own for version in history.versions for own in (version.description.version, *version.pins)}
    # On one day, or with none, labels give the order, and a lower one would leave the old version in force.
    rivals = [said.version for said in standing if said.version and said.date in (None, date)]
    if label and (label in used or any(natural_order(rival) > natural_order(label) for rival in rivals)):
        label = None
    return Reissue(replace(document, version=label, date=date), not has_own_date)
