"""The choices that a user can pick from, in autocomplete or in a reply's list. No choice shows an answer."""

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
from kb.web.discord.play_context import PlayContext
from kb.web.render import forums

MAX_LISTED = MAX_BUTTONS
_MAX_RULES = 15  # with the subjects and the search itself, still under Discord's 25
_MAX_TITLE, _MAX_SOURCE = 300, 200
# A choice's value is a page's path, so it stays valid as long as a link does. Buttons in old messages rely on that.
_VALUE = re.compile(r"/(?P<page>[rs])/(?P<id>[\w-]+)")
_SEARCH_FOR, _ALL_ON = "Search for: ", "All on "
_MARKS = re.compile(r"^\[.*?\] ")  # at the start of a choice's name
_NUMBER = re.compile(r"\S*\d\S*")
_CUT_WORD = re.compile(r"\w*…$")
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


def of_ruling(play: PlayContext, item: InContext) -> Suggestion:
    ruling, catalogue = item.ruling, play.reader.catalogue
    marks = [mark.text for mark in warnings.marks(play.reader, item)]
    if reach := labels.reach(ruling):
        marks.insert(0, reach.rstrip("."))
    if ruling.document.is_unofficial:
        marks.append(labels.AUTHORITIES["community"])
    game = labels.edition(catalogue.games[ruling.document.game].name, ruling.entry.edition)
    source = labels.source(ruling, catalogue)
    return Suggestion(f"/r/{ruling.id}", labels.title_of(ruling), marks, game, source, play.ruling_link(ruling))


def of_subject(play: PlayContext, subject: Subject) -> Suggestion:
    game = play.reader.catalogue.games[subject.game].name
    return Suggestion(f"/s/{subject.id}", _ALL_ON + label(subject), (), game, game, play.subject_link(subject))


def is_rule_number(found: Answer) -> bool:
    return any(ranking.cited is not None for ranking in found.rankings.values())


def autocomplete(play: PlayContext, typed: str) -> list[Json]:
    """The choices for what is being typed.

    Enter picks the first, so that is always the plain search. If the text is too long for a choice, there are none.
    """
    if not typed or picked(typed) or forums.discord_length(typed) > MAX_VALUE:
        return []
    subjects, questions = suggest(play.reader, play.request(typed))
    choices = [of_subject(play, subject) for subject, _ in subjects]
    choices += [of_ruling(play, item) for item in _numbered(play, typed) or questions]
    offered = [{"name": _name(play, choice), "value": choice.value} for choice in choices if choice.can_be_picked]
    # Discord may send this choice's name instead of its value, so the name must hold the whole query.
    name = _SEARCH_FOR + typed if forums.discord_length(_SEARCH_FOR + typed) <= MAX_VALUE else typed
    return [{"name": shortened(name, MAX_VALUE) or _SEARCH_FOR, "value": typed}, *offered]


def query_in(text: str) -> str:
    """The query in a command's text, without the "Search for: " of the first choice's name."""
    query = shortened(text, forums.discord_length(text))
    while query.startswith(_SEARCH_FOR):
        query = query.removeprefix(_SEARCH_FOR)
    return query or text


def with_name(play: PlayContext, text: str) -> list[Suggestion]:
    """The choices with this name. After a paste or a change of channel, Discord sends a name instead of a value."""
    if forums.discord_length(text) > MAX_VALUE:
        return []
    title = _MARKS.sub("", text)
    subjects = [subject for game in play.games for subject in game.subjects] if title.startswith(_ALL_ON) else []
    candidates = [of_subject(play, subject) for subject in subjects]
    candidates += [of_ruling(play, item) for item in _titled_like(play, title)]
    return list({choice.value: choice for choice in candidates if _name(play, choice) == text}.values())


def _titled_like(play: PlayContext, title: str) -> list[InContext]:
    """The rulings that may have this title.

    A rule's title has its number. A question's has a colon after its heading, unless the title was cut short.
    """
    found = [item for number in _NUMBER.findall(title)[:1] for item in _numbered(play, number)]
    if (": " in title or title.endswith("…")) and (query := " ".join(words(_CUT_WORD.sub("", title)))):
        request = replace(play.request(query, _MAX_CANDIDATES), kind="question")
        found += answer(play.reader, request, by_meaning=False).hits
    return found


def _numbered(play: PlayContext, typed: str) -> list[InContext]:
    if not (cited(typed) and any(map(str.isdigit, typed))):
        return []
    found = answer(play.reader, play.request(typed, _MAX_RULES), by_meaning=False)
    return found.hits if is_rule_number(found) else []


def _name(play: PlayContext, choice: Suggestion) -> str:
    """A choice's name in autocomplete. The warning marks come first, since the end may be cut off."""
    marks = list(choice.marks)
    if not play.game or (not play.edition and len(play.game.editions) > 1):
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
