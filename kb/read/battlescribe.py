"""Read a BattleScribe catalogue or game system into tables: its units, its profiles of each type, and its rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from kb.model.kinds import CARD, UNIT
from kb.model.lists import FieldRole
from kb.read.lists.records import Record, Table

_NAME, _TYPE, _SKILLS, _PROFILE = "name", "type", "has", "profile"
_ROLES: dict[str, FieldRole] = {_NAME: "name", _TYPE: "type", _SKILLS: "skills", _PROFILE: "other name"}
_UNIT_TYPES = ("unit", "model")
_PROFILES_AND_RULES = ("profiles/profile", "rules/rule", "sharedProfiles/profile", "sharedRules/rule")
_BLANKS = ("", "-", "–")
_MOST_NESTED_ENTRIES = 200  # entries that are searched for one unit's skills


def is_battlescribe(root: Element) -> bool:
    return root.tag in ("catalogue", "gameSystem") and "battleScribeVersion" in root.attrib


def battlescribe_tables(root: Element) -> list[Table]:
    """One table for each type of unit, profile and rule. Options' changes to a profile are not applied."""
    catalogue = _CatalogueReader(root)
    units: dict[str, list[Record]] = defaultdict(list)  # by type
    others: dict[str, list[Record]] = defaultdict(list)  # by type
    for entry in catalogue.unit_profiles:
        if unit := catalogue.unit(entry):
            units[unit.values[_TYPE][0]].append(unit)
    taken = set(catalogue.unit_profiles.values())
    for parent in root.iter():
        for element in chain.from_iterable(map(parent.iterfind, _PROFILES_AND_RULES)):
            if element not in taken:
                record = catalogue.record(element, parent)
                others[record.values[_TYPE][0]].append(record)
    return [
        *(Table(records, f"{name} (units)", roles=_ROLES, subject_kind=UNIT) for name, records in units.items()),
        *(Table(records, name, roles=_ROLES, subject_kind=CARD) for name, records in others.items()),
    ]


class _CatalogueReader:
    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in root.iter() if "id" in element.attrib}
        units = [entry for entry in root.iter("selectionEntry") if entry.get("type") in _UNIT_TYPES]
        named = {unit: [p for p in self._profiles(unit) if _name(p).lower() == _name(unit).lower()] for unit in units}
        types = {*_UNIT_TYPES, *(self._type(profiles[0]).lower() for profiles in named.values() if profiles)}
        # A unit's stats are in the profile that has its name, or else in its only profile of a type that units use.
        self.unit_profiles: dict[Element, Element | None] = {}
        for unit in units:
            typed = [profile for profile in self._profiles(unit) if self._type(profile).lower() in types]
            self.unit_profiles[unit] = next(iter(named[unit] or (typed if len(typed) == 1 else ())), None)

    def unit(self, entry: Element) -> Record | None:
        profile = self.unit_profiles[entry]
        unit_name, profile_name = _name(entry), "" if profile is None else _name(profile)
        names = dict.fromkeys(self._skill_names(entry, {entry}))
        skills = tuple(name for name in names if name not in (unit_name, profile_name))
        if profile is None and not skills:
            return None
        values = {_NAME: (unit_name,), _TYPE: ("Unit",)} if profile is None else self._values(profile)
        values |= {_NAME: (unit_name,), **_costs(entry)}
        if profile_name.lower() not in ("", unit_name.lower()):
            values[_PROFILE] = (profile_name,)
        if skills:
            values[_SKILLS] = skills
        return Record(values)

    def record(self, element: Element, parent: Element) -> Record:
        """The record of a profile or rule, with the costs of a parent of the same name, or else its unit's name."""
        values = self._values(element)
        if _name(parent).lower() == _name(element).lower():
            values |= _costs(parent)
        elif parent in self.unit_profiles and element.tag == "profile":
            values["Unit"] = (_name(parent),)
        return Record(values)

    def _values(self, element: Element) -> dict[str, tuple[str, ...]]:
        found = {_NAME: _name(element), _TYPE: self._type(element), "Description": element.findtext("description", "")}
        for value in element.iterfind("characteristics/characteristic"):
            found[_name(value)] = value.text or value.get("value", "")
        book = self._by_id.get(element.get("publicationId"))
        found |= {"Book": element.get("book", "") if book is None else _name(book), "Page": element.get("page", "")}
        return {name: (value.strip(),) for name, value in found.items() if value.strip() not in _BLANKS}

    def _type(self, element: Element) -> str:
        known = self._by_id.get(element.get("typeId") or element.get("profileTypeId"))
        stated = element.get("typeName") or element.get("profileTypeName") or ("" if known is None else _name(known))
        return stated.strip(" -–") or element.tag.capitalize()

    def _profiles(self, unit: Element) -> list[Element]:
        linked = (self._by_id.get(link.get("targetId"), link) for link in unit.iterfind("infoLinks/infoLink"))
        return [*unit.iterfind("profiles/profile"), *(target for target in linked if target.tag == "profile")]

    def _skill_names(self, entry: Element, seen: set[Element]) -> Iterator[str]:
        """The names of the rules and profiles of an entry, and of the entries that it must take (not its options)."""
        # A link's target may be in the game system's file. Then the link stands in, since it has the same name.
        linked = [self._by_id.get(link.get("targetId"), link) for link in entry.iterfind("infoLinks/infoLink")]
        direct = (*entry.iterfind("profiles/profile"), *entry.iterfind("rules/rule"), *linked)
        yield from (_name(element) for element in direct if element.tag != "infoGroup" and _name(element))
        inner = [*entry.iterfind("infoGroups/infoGroup"), *(target for target in linked if target.tag == "infoGroup")]
        for child in (*entry.iterfind("selectionEntries/selectionEntry"), *entry.iterfind("entryLinks/entryLink")):
            target = self._by_id.get(child.get("targetId"), child)
            if _is_required(child) or _is_required(target):
                inner.append(target)
        for element in (element for element in inner if element not in seen and len(seen) < _MOST_NESTED_ENTRIES):
            seen.add(element)
            yield from self._skill_names(element, seen)


def _name(element: Element) -> str:
    return " ".join(element.get("name", "").split())


def _is_required(entry: Element) -> bool:
    least = (rule.get("value", "") for rule in entry.iterfind("constraints/constraint") if rule.get("type") == "min")
    return any(re.match("[1-9]", value) for value in least)


def _costs(entry: Element) -> dict[str, tuple[str, ...]]:
    costs = ((_name(cost), cost.get("value", "0").removesuffix(".0")) for cost in entry.iterfind("costs/cost"))
    return {name: (value,) for name, value in costs if name and value != "0"}
