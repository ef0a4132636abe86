"""A player's pages: ask the rules team, and read the answer at a private link."""

from kb.errors import KbError
from kb.rulings.annotated import InContext, in_context
from kb.rulings.precedence import holding_instead
from kb.store.queries import newest_published
from kb.team import asking
from kb.team.asking import PlayerQuestion, QueueFullError
from kb.team.store import StoreError
from kb.web.request import NotFoundError, Page, Response
from kb.web.task import Task, see_other

# The cookie holds a player's private links. Its path is /ask, so the rest of the site can still be cached for them.
_COOKIE, _COOKIE_DAYS, _MOST_REMEMBERED = "asked", 400, 20


def _takes_questions(task: Task) -> bool:
    return task.catalogue.settings.asking and task.desk.is_staffed


def _remembered_links(task: Task) -> list[str]:
    links = task.form.cookies.get(_COOKIE, "").split(".")
    return [link for link in links if link.replace("-", "").replace("_", "").isalnum()]


def form(task: Task, problem: object = None) -> Page:
    earlier = {
        link: asked
        for link in _remembered_links(task)[:_MOST_REMEMBERED]
        if (asked := asking.at_link(task.store, link))
    }
    if not (_takes_questions(task) or earlier):
        raise NotFoundError("This site takes no questions.")
    games = [game for game in task.catalogue.games.values() if not game.is_withdrawn]
    game, edition = task.context.remembered()
    if asked_for := task.context.get("game"):
        game, edition = asked_for, task.context.get("edition")
    choices = (f"{g.id}/{edition or g.playable_editions[-1].name}" for g in games if g.id == game or len(games) == 1)
    return task.page(
        "ask",
        problem,
        is_on=_takes_questions(task),
        games=games,
        play=task.field("play") or next(choices, ""),
        question=task.field("question") or (task.context.get("q") or "")[: asking.LONGEST_QUESTION],
        key=asking.new_key(),
        earlier=earlier,
        longest=asking.LONGEST_QUESTION,
        kept_days=asking.KEPT_DAYS,
    )


def ask(task: Task) -> Page | Response:
    if not _takes_questions(task):
        raise NotFoundError("This site takes no questions.")
    game, _, edition = task.field("play").partition("/")
    try:
        if not game:
            raise KbError("Choose the game that you are playing.")
        edition = task.catalogue.game(game).edition(edition).name
        question = asking.checked(task.field("question"))
        link = asking.link_for(task.field("key"), game, question)
        if not asking.at_link(task.store, link):
            asking.ask(task.store, link, game, edition, question)
            task.count_attempt()
    except StoreError:
        raise
    except KbError as error:
        page = form(task, error)
        return Page(page.template, page.values, dict, 429 if isinstance(error, QueueFullError) else 400)
    here, remembered = (
        task.request.urls.path("ask"),
        list(dict.fromkeys([link, *_remembered_links(task)]))[:_MOST_REMEMBERED],
    )
    cookie = (
        f"{_COOKIE}={'.'.join(remembered)}; Max-Age={_COOKIE_DAYS * 24 * 3600}; Path={here}; HttpOnly; SameSite=Lax"
    )
    return see_other(f"{here}/{link}", cookie + "; Secure" * task.desk.is_secure)


def answer(task: Task) -> Page:
    link = task.request.parts["link"]
    if not (asked := asking.at_link(task.store, link)):
        raise NotFoundError(
            f"There is no question at this link. One is deleted {asking.KEPT_DAYS} days after it is closed."
        )
    address = task.request.urls.absolute(task.request.urls.path("ask", link))
    return task.page(
        "answer", asked=asked, rulings=_answer_rulings(task, asked), address=address, kept_days=asking.KEPT_DAYS
    )


def _answer_rulings(task: Task, asked: PlayerQuestion) -> list[InContext]:
    """The current text of the ruling that answered a question, preceded by any that has since replaced it."""
    reader, wanted = task.reader, asked.ruling or ""
    if not (history := reader.history(reader.redirect(wanted) or wanted)):
        return []
    editions = reader.catalogue.games[history[-1].document.game].editions
    played = asked.edition if any(edition.name == asked.edition for edition in editions) else None
    (item,) = in_context(reader, [newest_published(history)], played)
    return [*in_context(reader, holding_instead(reader, item), played), item]
