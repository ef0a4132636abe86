"""A BattleScribe catalogue or game system: its units, its profiles of each type, and its rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kb.model.kinds import CARD, UNIT
from kb.model.lists import FieldRole
from kb.read.lists.records import Record, Table

ROOTS = ("catalogue", "gameSystem")
_NAME, _TYPE, _SKILLS = "name", "type", "has"
_ROLES: dict[str, FieldRole] = {_NAME: "name", _TYPE: "type", _SKILLS: "skills"}
_UNITS = ("unit", "model")
_NOTHING = ("", "-", "–")


def battlescribe_tables(root: Element) -> list[Table]:
    """What an option changes in a profile is not applied: each is given as it stands."""
    catalogue = _Catalogue(root)
    tables: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for parent in root.iter():
        is_unit = parent.tag == "selectionEntry" and parent.get("type") in _UNITS
        own = catalogue.own_profile(parent) if is_unit else None
        if is_unit and (unit := catalogue.unit(parent, own)):
            tables[unit.values[_TYPE][0], UNIT].append(unit)
        for element in (*parent.iterfind("profiles/profile"), *parent.iterfind("rules/rule")):
            if element not in catalogue.unit_profiles:
                record = catalogue.record(element, parent)
                tables[record.values[_TYPE][0], CARD].append(record)
    for element in (*root.iterfind("sharedProfiles/profile"), *root.iterfind("sharedRules/rule")):
        if element not in catalogue.unit_profiles:
            record = catalogue.record(element, root)
            tables[record.values[_TYPE][0], CARD].append(record)
    return [Table(records, name, roles=_ROLES, subject_kind=kind) for (name, kind), records in tables.items()]


class _Catalogue:
    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter() if "id" in element.attrib}
        units = (entry for entry in root.iter("selectionEntry") if entry.get("type") in _UNITS)
        self.unit_profiles = {self.own_profile(entry) for entry in units}

    def own_profile(self, unit: Element) -> Element | None:
        """The one that has the unit's name, and so its stats."""
        linked = (self._by_id.get(link.get("targetId")) for link in unit.iterfind("infoLinks/infoLink"))
        profiles = (*unit.iterfind("profiles/profile"), *(p for p in linked if p is not None and p.tag == "profile"))
        return next((profile for profile in profiles if _name(profile).lower() == _name(unit).lower()), None)

    def unit(self, entry: Element, profile: Element | None) -> Record | None:
        skills = tuple(name for name in dict.fromkeys(self._belongings(entry, {entry})) if name != _name(entry))
        if profile is None and not skills:
            return None
        record = self.record(profile, entry) if profile is not None else Record({_TYPE: ("Unit",), **_costs(entry)})
        record.values |= {_NAME: (_name(entry),), **({_SKILLS: skills} if skills else {})}
        return record

    def record(self, element: Element, entry: Element) -> Record:
        """Of a profile or a rule. It has the costs of the entry that is named for it."""
        type_name = element.get("typeName") or element.get("profileTypeName")
        kind = self._by_id.get(element.get("typeId") or element.get("profileTypeId"))
        type_name = (type_name or (_name(kind) if kind is not None else element.tag.capitalize())).strip()
        found = {
            _NAME: _name(element),
            _TYPE: type_name or "Profile",
            "Description": element.findtext("description", ""),
        }
        for value in element.iterfind("characteristics/characteristic"):
            found[_name(value)] = value.text or value.get("value", "")
        book = self._by_id.get(element.get("publicationId"))
        found |= {"Book": element.get("book", "") if book is None else _name(book), "Page": element.get("page", "")}
        values = {name: (value.strip(),) for name, value in found.items() if value.strip() not in _NOTHING}
        return Record(values | (_costs(entry) if _name(entry).lower() == _name(element).lower() else {}))

    def _belongings(self, entry: Element, seen: set[Element]) -> Iterator[str]:
        """The names of its rules and profiles, and of those of what it must take. Its options are not among them."""
        for element in (*entry.iterfind("profiles/profile"), *entry.iterfind("rules/rule")):
            yield _name(element)
        inner = [*entry.iterfind("infoGroups/infoGroup")]
        for link in entry.iterfind("infoLinks/infoLink"):
            target = self._by_id.get(link.get("targetId"), link)  # it may be in the game system's file
            if target.tag == "infoGroup":
                inner.append(target)
            elif _name(target):
                yield _name(target)
        for child in (*entry.iterfind("selectionEntries/selectionEntry"), *entry.iterfind("entryLinks/entryLink")):
            if _is_required(child):
                inner.append(self._by_id.get(child.get("targetId"), child))
        for element in (element for element in inner if element not in seen and len(seen) < 200):
            seen.add(element)
            yield from self._belongings(element, seen)


def _name(element: Element) -> str:
    return " ".join(element.get("name", "").split())


def _is_required(entry: Element) -> bool:
    least = (rule.get("value", "") for rule in entry.iterfind("constraints/constraint") if rule.get("type") == "min")
    return any(re.match("[1-9]", value) for value in least)


def _costs(entry: Element) -> dict[str, tuple[str, ...]]:
    costs = ((_name(cost), cost.get("value", "0").removesuffix(".0")) for cost in entry.iterfind("costs/cost"))
    return {name: (value,) for name, value in costs if name and value != "0"}
