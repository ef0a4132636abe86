"""Choose the label and date of a reissue: a new version that was downloaded from a followed address."""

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
    date_is_fetched: bool  # the date comes from the day of the download, and not from the cover


def as_reissue(document: Document, history: History) -> Reissue:
    """Use the cover's label and date only if they are new, since publishers often change a FAQ but not its cover.

    The version always gets a date, since an undated one would count at every event, however early its cut-off.
    """
    standing = [version.description for version in in_order(history) if version.state == "standing"]
    known_days = [description.date for description in standing if description.date]
    # It can't be older than the last check, which did not find it.
    check = Following(history).last_check()
    earliest = max([*known_days, check.day if check else ""])
    has_own_date = document.date is not None and document.date >= earliest
    date = document.date if has_own_date else max([today(), *known_days])

    label = document.version
    used = {name for version in history.versions for name in (version.description.version, *version.pins)}
    # Versions with the same date, or none, are ordered by label. A lower label would leave the old version in force.
    rival_labels = [old.version for old in standing if old.version and old.date in (None, date)]
    if label and (label in used or any(natural_order(rival) > natural_order(label) for rival in rival_labels)):
        label = None
    return Reissue(replace(document, version=label, date=date), not has_own_date)
