"""What a reader may pick: while typing, or from a list in a reply. No choice gives an answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from kb.model import Subject
from kb.model.subject_names import label
from kb.rulings import labels, warnings
from kb.rulings.annotated import InContext
from kb.search.answer import Answer, answer
from kb.search.rule_numbers import cited
from kb.search.suggest import suggest
from kb.text.normalise import words
from kb.web.discord.messages import MAX_BUTTONS, MAX_VALUE, Button, Embed, Json, embeds_of, shortened
from kb.web.discord.table import PlayContext
from kb.web.render import forums

MAX_LISTED = MAX_BUTTONS
_MAX_RULES = 15  # with the subjects and the search itself, still under Discord's 25
_MAX_TITLE, _MAX_SOURCE = 300, 200
# A value is the path of a page, so it lasts as long as a link does. Buttons in old messages rely on that.
_VALUE = re.compile(r"/(?P<page>[rs])/(?P<id>[\w-]+)")
_SEARCH_FOR, _ALL_ON = "Search for: ", "All on "
_MARKS, _NUMBER, _CUT_WORD = re.compile(r"^\[.*?\] "), re.compile(r"\S*\d\S*"), re.compile(r"\w*…$")
_MAX_CANDIDATES = 25  # rulings among which a choice's name is looked for


class Pick(NamedTuple):
    kind: Literal["ruling", "subject"]
    id: str


@dataclass(frozen=True)
class Suggestion:
    value: str
    title: str
    marks: Sequence[str]
    game: str
    source: str
    link: str

    @property
    def can_be_picked(self) -> bool:
        return forums.discord_length(self.value) <= MAX_VALUE


def picked(text: str) -> Pick | None:
    if match := _VALUE.fullmatch(text):
        return Pick("ruling" if match["page"] == "r" else "subject", match["id"])
    return None


def of_ruling(table: PlayContext, item: InContext) -> Suggestion:
    ruling, catalogue = item.ruling, table.reader.catalogue
    marks = [mark.text for mark in warnings.marks(table.reader, item)]
    if reach := labels.reach(ruling):
        marks.insert(0, reach.rstrip("."))
    if ruling.document.is_unofficial:
        marks.append(labels.AUTHORITIES["community"])
    game = labels.edition(catalogue.games[ruling.document.game].name, ruling.entry.edition)
    source = labels.source(ruling, catalogue)
    return Suggestion(f"/r/{ruling.id}", labels.title_of(ruling), marks, game, source, table.ruling_link(ruling))


def of_subject(table: PlayContext, subject: Subject) -> Suggestion:
    game = table.reader.catalogue.games[subject.game].name
    return Suggestion(f"/s/{subject.id}", _ALL_ON + label(subject), (), game, game, table.subject_link(subject))


def is_rule_number(found: Answer) -> bool:
    return any(ranking.cited is not None for ranking in found.rankings.values())


def autocomplete(table: PlayContext, typed: str) -> list[Json]:
    """Enter takes the first choice. So that is the search itself, or there are none if it is too long to be one."""
    if not typed or picked(typed) or forums.discord_length(typed) > MAX_VALUE:
        return []
    subjects, questions = suggest(table.reader, table.request(typed))
    choices = [of_subject(table, subject) for subject, _ in subjects]
    choices += [of_ruling(table, item) for item in _numbered(table, typed) or questions]
    offered = [{"name": _name(table, choice), "value": choice.value} for choice in choices if choice.can_be_picked]
    # Its name may be sent in place of its value, so it must have every word.
    name = _SEARCH_FOR + typed if forums.discord_length(_SEARCH_FOR + typed) <= MAX_VALUE else typed
    return [{"name": shortened(name, MAX_VALUE) or _SEARCH_FOR, "value": typed}, *offered]


def query_in(text: str) -> str:
    """What to search for, whether this is the first choice's name or its value."""
    query = shortened(text, forums.discord_length(text))
    while query.startswith(_SEARCH_FOR):
        query = query.removeprefix(_SEARCH_FOR)
    return query or text


def with_name(table: PlayContext, text: str) -> list[Suggestion]:
    """After a paste or a change of channel, Discord sends a choice's name in place of its value."""
    if forums.discord_length(text) > MAX_VALUE:
        return []
    title = _MARKS.sub("", text)
    subjects = [subject for game in table.games for subject in game.subjects] if title.startswith(_ALL_ON) else []
    candidates = [of_subject(table, subject) for subject in subjects]
    candidates += [of_ruling(table, item) for item in _titled_like(table, title)]
    return list({choice.value: choice for choice in candidates if _name(table, choice) == text}.values())


def _titled_like(table: PlayContext, title: str) -> list[InContext]:
    """A rule's title has its number, and a question's has a colon after its heading, unless that was cut off."""
    found = [item for number in _NUMBER.findall(title)[:1] for item in _numbered(table, number)]
    if (": " in title or title.endswith("…")) and (query := " ".join(words(_CUT_WORD.sub("", title)))):
        request = replace(table.request(query, _MAX_CANDIDATES), kind="question")
        found += answer(table.reader, request, by_meaning=False).hits
    return found


def _numbered(table: PlayContext, typed: str) -> list[InContext]:
    if not (cited(typed) and any(map(str.isdigit, typed))):
        return []
    found = answer(table.reader, table.request(typed, _MAX_RULES), by_meaning=False)
    return found.hits if is_rule_number(found) else []


def _name(table: PlayContext, choice: Suggestion) -> str:
    """The marks come first, since the end may be cut off."""
    marks = list(choice.marks)
    if not table.game or (not table.edition and len(table.game.editions) > 1):
        marks.insert(0, choice.game)
    opening = f"[{', '.join(marks)}] " if marks else ""
    return shortened(opening + choice.title, MAX_VALUE)


def listed(choices: Sequence[Suggestion], heading: str = "") -> list[Embed]:
    rows = [f"**{heading}**"] if heading else []
    for number, choice in enumerate(choices, 1):
        title = forums.discord(shortened(choice.title, _MAX_TITLE))
        marks = [f"**{forums.discord(shortened(mark, _MAX_SOURCE))}**" for mark in choice.marks]
        source = forums.discord(shortened(choice.source, _MAX_SOURCE))
        rows.append(f"**{number}.** {title}\n" + " · ".join([*marks, source, f"[Open]({choice.link})"]))
    return embeds_of("\n\n".join(rows)) if choices else []


def buttons(choices: Sequence[Suggestion]) -> list[Button]:
    return [Button(f"Show {at}", choice.value) for at, choice in enumerate(choices, 1) if choice.can_be_picked]
