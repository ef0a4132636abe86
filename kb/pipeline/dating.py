"""The order of a document's versions, and the day from which each counts."""

from kb.history.versions import oldest_first
from kb.library.history import History, Version
from kb.text.dates import today


def in_order(history: History) -> list[Version]:
    """A document's versions: first those taken off the site, then the others from oldest to newest."""
    if history.is_event:
        return list(history.versions)
    ordered = oldest_first(history.versions, lambda version: version.description)
    standing = [version for version in ordered if version.state == "standing"]
    present = [version for version in standing if version.is_present]
    # A file that is put back takes the place of what overwrote it.
    newest = oldest_first(present, lambda version: version.description)[-1:]
    return [*(v for v in ordered if v not in standing), *(v for v in standing if v not in newest), *newest]


def arrival_days(history: History) -> dict[Version, str]:
    """The later versions that count from the day that they arrived, because they have no believable date.

    A date is believable if it is later than those of the versions before, or an editor has given it. Publishers often
    change a FAQ and leave its cover alone, and that must not change the answer at a past event.
    """
    standing = [version for version in history.versions if version.state == "standing"]
    if history.is_event or len(standing) < 2:
        return {}
    ordered = oldest_first(standing, lambda version: version.description)
    if in_order(history)[-1] is standing[-1]:  # it has replaced the others, whatever its cover says
        ordered.sort(key=lambda version: version is standing[-1])
    days, last_date = {}, ordered[0].description.date or ""
    for version in ordered[1:]:
        date, arrived = version.description.date or "", version.arrived or today()
        is_believable = date > last_date or bool(date and version.corrected.date)
        if not is_believable and arrived > date:
            days[version] = arrived
        last_date = max(last_date, date)
    return days


def version_on(history: History, day: str | None) -> Version | None:
    """The version that is in force on `day`, or today if that is None."""
    arrivals = arrival_days(history)
    standing = [version for version in in_order(history) if version.state == "standing" and history.is_present]
    have_come = [v for v in standing if (arrivals.get(v) or v.description.date or "") <= (day or today())]
    return have_come[-1] if have_come else None
