"""The replies to `/ruling`. Each function yields possible messages, fullest first, and the first that fits is sent."""

from collections.abc import Iterator, Sequence

from kb.errors import KbError
from kb.model import Subject
from kb.model.subject_names import label
from kb.rulings import labels
from kb.rulings.annotated import InContext
from kb.rulings.naming import Naming
from kb.rulings.precedence import by_role, most_binding_first, with_holding_first
from kb.search.answer import Answer, answer
from kb.search.legality import LegalityGroup
from kb.search.query import LONGEST
from kb.store.former_texts import leads_to
from kb.web.discord import choices
from kb.web.discord.choices import MAX_LISTED, Pick, Suggestion
from kb.web.discord.embeds import ruling_embeds
from kb.web.discord.messages import MAX_EMBEDS, Embed, Message, as_typed, shortened
from kb.web.discord.play_context import PlayContext
from kb.web.render import forums
from kb.web.render.quotes import TOO_LONG

_MAX_WORDS, _MAX_NAME, _MAX_LINK = 200, 100, 500  # characters, so that a message's opening lines have room
_NO_MATCH_ADVICE = "The documents may still cover it in other words. Try other words, or check the rulebook."


def reply(play: PlayContext, text: str) -> Message:
    """Reply to what was typed, or to the value or name of the choice that was picked."""
    if not text or len(text) > LONGEST:
        raise KbError(f"Type a question, a name or a rule number, in at most {LONGEST} characters.")
    candidates = _candidates(play, choices.query_in(text))
    last_resort = Message(f"{TOO_LONG}\n<{play.urls.origin}>")
    return next((message for message in candidates if message.fits), last_resort)


def _candidates(play: PlayContext, text: str) -> Iterator[Message]:
    named = choices.with_name(play, text)
    if len(named) > 1:
        return _list([_heading(play, "More than one choice has that name")], named[:MAX_LISTED])
    pick = choices.picked(named[0].value if named else text)
    return _picked(play, pick) if pick else _searched(play, text)


def _picked(play: PlayContext, pick: Pick) -> Iterator[Message]:
    reader = play.reader
    if pick.kind == "subject":
        subject = reader.catalogue.subject(pick.id)
        if not (subject and play.has_game(subject.game)):
            raise KbError("That subject is not among this server's rulings. Ask again in words.")
        return _subject(play, subject)
    history = reader.history(leads_to(reader, pick.id) or pick.id)
    if not (history and play.has_game(history[-1].document.game)):
        raise KbError("That ruling is not among this server's rulings. Ask again in words.")
    if not (current := reader.current([history[-1].id])):
        raise KbError(f"That ruling does not count here now. Its page says why: {play.ruling_link(history[-1])}")
    return _ruling(play, play.in_context(current)[0], [_heading(play, "The ruling that was picked")])


def _searched(play: PlayContext, query: str) -> Iterator[Message]:
    found = answer(play.reader, play.request(query, MAX_LISTED))
    named = [] if choices.is_rule_number(found) else _subjects_named(play, query)
    asked = f"You asked: {as_typed(query, 2 * LONGEST)}"
    if found.from_lists and not named:
        return _from_lists(play, found.from_lists, [_heading(play, "From the ban lists"), asked], query)
    if len(named) == 1:
        return _subject(play, named[0], asked)
    if named:
        subjects = [choices.of_subject(play, subject) for subject in named[:MAX_LISTED]]
        opening = [_heading(play, "More than one thing has that name"), asked, _more(play, query)]
        return _list(opening, subjects)
    opening = [_heading(play, labels.CONFIDENCES[found.confidence]), asked, *_notices(play, found)]
    if found.confidence == "answer":
        return _ruling(play, found.hits[0], [*opening, _more(play, query)])
    hits = [choices.of_ruling(play, hit) for hit in found.hits]
    return _list([*opening, _more(play, query)], hits, "Nearest rulings" if found.confidence == "none" else "")


def _from_lists(
    play: PlayContext, groups: Sequence[LegalityGroup], opening: Sequence[str], query: str
) -> Iterator[Message]:
    """Replies from the ban lists. A list that is too long is cut, with a count of what is left out."""

    def lines_of(group: LegalityGroup, most: int) -> Iterator[str]:
        game = "" if play.game else f"{play.reader.catalogue.games[group.game].name}: "
        yield f"**{forums.discord(game + group.title)}**"
        for line in group.lines[:most]:
            yield forums.discord(f"{line.name}: {line.status.lower()}. {line.remarks if group.subject else ''}".strip())
        if left := len(group.lines[most:]):
            yield f"And {left} more."
        yield forums.discord(group.note) if group.lines else "No such card is on its list."

    for most in (200, 60, 40, 20, 10, 5, 0):
        yield _message([*opening, *(line for group in groups for line in lines_of(group, most)), _more(play, query)])


def _subjects_named(play: PlayContext, query: str) -> list[Subject]:
    """The subjects with exactly this name. One with no entry of its own is left out, since a search serves better."""
    reader = play.reader
    named = [(game, subject) for game in play.games for subject in reader.catalogue.names[game.id].all(query)]
    return [subject for game, subject in named if Naming(reader, game, play.edition).own(subject)]


def _notices(play: PlayContext, found: Answer) -> Iterator[str]:
    if found.repaired:
        yield f"Searched for: {as_typed(found.repaired, _MAX_WORDS)}"
    if found.missing and found.confidence == "likely":
        yield f"**Not in the first:** {as_typed(', '.join(found.missing), _MAX_WORDS)}"
    if found.confidence == "answer" and found.hits[0].ruling.entry.kind == "question":
        whose = "the rules team’s" if found.hits[0].ruling.document.is_issued else "the document’s"
        yield f"The answer below is to {whose} question, which may differ from yours."
    if found.confidence == "none":
        yield _NO_MATCH_ADVICE
    if play.reader.catalogue.unembedded.intersection(found.rankings):
        yield "Searching by words alone for now, so try the document’s own words."


def _ruling(play: PlayContext, item: InContext, opening: Sequence[str]) -> Iterator[Message]:
    yield _message(opening, ruling_embeds(play, [item], with_background=True))
    yield _message(opening, ruling_embeds(play, [item]))
    holding_first = play.in_context(with_holding_first(play.reader, [item]))
    titles = [choices.of_ruling(play, other) for other in holding_first]
    yield _message(opening, choices.listed(titles, TOO_LONG))
    yield _message([*opening, TOO_LONG, f"<{play.ruling_link(item.ruling)}>"])


def _list(opening: Sequence[str], offered: Sequence[Suggestion], heading: str = "") -> Iterator[Message]:
    for count in range(len(offered), -1, -1):
        yield _message(opening, choices.listed(offered[:count], heading), offered[:count])


def _subject(play: PlayContext, subject: Subject, asked: str = "") -> Iterator[Message]:
    """Replies about a subject: the texts that its page leads with, and the titles of the next few rulings."""
    reader = play.reader
    naming = Naming(reader, reader.catalogue.games[subject.game], play.edition)
    its_own, elsewhere = play.in_context(most_binding_first(reader, naming.own(subject))), naming.elsewhere(subject)
    errata = [item for item in its_own if item.ruling.entry.kind == "erratum"]
    definitions, rules, rulings = by_role(reader, [item for item in its_own if item.ruling.entry.kind != "erratum"])
    in_order = [*definitions, *errata, *rules, *rulings, *play.in_context(elsewhere[:MAX_LISTED])]
    # An erratum under the same name may change a card's text, even if we could not place it there.
    lead = [*definitions, *errata] or in_order[: min(1, len(its_own))]
    tally = labels.tally(item.ruling for item in its_own) or "No ruling of its own"
    opening = [
        _heading(play, label(subject)),
        asked,
        "The name is unverified: no document here confirms it." if subject.unverified else "",
        f"{tally}; named in {labels.count(len(elsewhere), 'other ruling')}. [See all](<{play.subject_link(subject)}>)",
    ]
    if len(lead) <= MAX_EMBEDS:
        embeds = ruling_embeds(play, lead)
        following = [choices.of_ruling(play, item) for item in in_order[len(lead) :][:MAX_LISTED]]
        for count in range(len(following), -1, -1):
            yield _message(opening, [*embeds, *choices.listed(following[:count], "More on it")], following[:count])
    yield from _list(opening, [choices.of_ruling(play, item) for item in in_order[:MAX_LISTED]], TOO_LONG)


def _heading(play: PlayContext, title: str) -> str:
    return f"**{forums.discord(shortened(title, _MAX_NAME))}** · {forums.discord(shortened(play.name, _MAX_NAME))}"


def _more(play: PlayContext, query: str) -> str:
    link = play.search_link(query)
    return f"[All results on the site](<{link}>)" if len(link) <= _MAX_LINK else ""


def _message(opening: Sequence[str], embeds: Sequence[Embed] = (), offered: Sequence[Suggestion] = ()) -> Message:
    return Message("\n".join(filter(None, opening)), embeds, choices.buttons(offered))
