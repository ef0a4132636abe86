"""The owner's settings: the site's name and look, how the team signs, whether players may ask, and Discord."""

from kb.editing import issuing, logo
from kb.editing.house import checked
from kb.errors import KbError
from kb.model.settings import LONGEST_NAME, LONGEST_TEXT, Settings, Signature
from kb.team import webhook
from kb.team.typed import one_line, paragraphs
from kb.web.desk.announcing import all_news
from kb.web.request import Page, Response
from kb.web.task import Task, seen

_LONGEST_NAME = 100


def show(task: Task, problem: object = None) -> Page:
    current = task.library.settings()
    sent = task.form.fields if problem else {}
    typed = {**_as_fields(current), **({"asking": ""} if "name" in sent else {}), **sent}
    hook = webhook.find(task.store)
    shown_with = {"team": seen(*_team_described(current).values()), "site": seen(*_site_described(current).values())}
    if "seen" in sent:
        shown_with["site" if "site_name" in sent else "team"] = sent["seen"]
    return task.page(
        "settings",
        problem,
        typed=typed,
        shown_with=shown_with,
        has_logo=bool(current.logo),
        is_connected=hook is not None,
        failure=hook and hook.failure,
        is_secure=task.desk.is_secure,
        done=task.context.get("done"),
    )


def change(task: Task) -> Page | Response:
    current, back = task.library.settings(), task.request.urls.path("desk", "settings")
    described, from_form = (
        (_site_described, _site_from_form) if "site_name" in task.form.fields else (_team_described, _team_from_form)
    )
    try:
        if "webhook" in task.form.fields:
            _change_webhook(task)
        elif "logo_action" in task.form.fields:
            _change_logo(task)
        elif conflict := task.changed_meanwhile(described(current), back):
            return conflict
        else:
            issuing.set_settings(task.own_library(), checked(Settings, {**dict(current), **from_form(task, current)}))
            task.log("Changed the settings")
            task.desk.watcher.refresh()
    except KbError as error:
        return show(task, error)
    return task.go("settings", done="saved")


def _change_logo(task: Task) -> None:
    if task.field("logo_action") == "remove":
        logo.remove_logo(task.own_library())
        task.log("Removed the logo")
    elif task.form.content:
        logo.set_logo(task.own_library(), task.form.content)
        task.log("Changed the logo")
    else:
        raise KbError("Choose the logo’s file first.")
    task.desk.watcher.refresh()


def _change_webhook(task: Task) -> None:
    if task.field("disconnect"):
        webhook.disconnect(task.store)
        task.log("Disconnected the Discord channel")
    elif task.desk.is_secure:
        webhook.connect(task.store, task.field("webhook"), (item.key for item in all_news(task.reader)))
        task.log("Connected a Discord channel")
    else:
        raise KbError("Links on Discord need the site’s public address. Start the server with --public-url.")


def _as_fields(current: Settings) -> dict[str, str]:
    fields = {
        "site_name": current.name,
        "colour": current.colour or "",
        "welcome": current.welcome or "",
        "links": "\n".join(f"{link.label} {link.address}" for link in current.links),
        "credits": current.credits or "",
        "picture_hosts": " ".join(current.picture_hosts),
        "asking": "on" * current.asking,
        "ask_address": current.ask_address or "",
    }
    for suffix, team in {
        "": current.team,
        **{f"-{game}": signature for game, signature in current.teams.items()},
    }.items():
        fields |= {f"name{suffix}": team.name, f"authority{suffix}": team.authority}
    return fields


def _team_described(current: Settings) -> dict[str, object]:
    """The team form's settings by label, for detecting and showing an edit conflict."""
    teams = {"Team": current.team, **{f"Team of {game}": signature for game, signature in current.teams.items()}}
    signed = {label: f"{team.name} ({team.authority})" for label, team in teams.items()}
    return {
        **signed,
        "Players may ask": "yes" if current.asking else "no",
        "Address for questions": current.ask_address,
    }


def _site_described(current: Settings) -> dict[str, object]:
    """The same for the site form."""
    fields = _as_fields(current)
    names = ("site_name", "colour", "welcome", "links", "credits", "picture_hosts")
    return {name.replace("_", " ").capitalize(): fields[name] for name in names}


def _site_from_form(task: Task, current: Settings) -> dict[str, object]:
    lines = paragraphs(task.field("links"), "Links", 10 * LONGEST_TEXT).splitlines()
    if unnamed := next((line for line in lines if " " not in line), None):
        raise KbError(f"Links: write each link’s words and then its address, unlike “{unnamed}”.")
    return {
        "name": one_line(task.field("site_name"), "Name", LONGEST_NAME),
        "colour": task.field("colour").strip(),
        "welcome": paragraphs(task.field("welcome"), "Welcome", LONGEST_TEXT),
        "links": [{"label": label, "address": address} for label, address in (line.rsplit(" ", 1) for line in lines)],
        "credits": paragraphs(task.field("credits"), "Credits", LONGEST_TEXT),
        "picture_hosts": task.field("picture_hosts").replace(",", " ").split(),
    }


def _team_from_form(task: Task, current: Settings) -> dict[str, object]:
    def signature(suffix: str) -> Signature:
        name = one_line(task.field(f"name{suffix}"), "Name", _LONGEST_NAME)
        return checked(Signature, {"name": name, "authority": task.field(f"authority{suffix}")})

    teams = {game: team for game, team in current.teams.items() if f"name-{game}" not in task.form.fields}
    teams |= {game: signature(f"-{game}") for game in task.catalogue.games if task.field(f"name-{game}").strip()}
    fields = {"team": signature(""), "teams": teams, "asking": bool(task.field("asking"))}
    return {**fields, "ask_address": task.field("ask_address").strip()}
