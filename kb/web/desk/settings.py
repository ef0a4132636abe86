"""The owner's settings: how the team signs its rulings, whether players may ask, and the Discord channel."""

from kb.editing import issuing
from kb.editing.house import checked
from kb.errors import KbError
from kb.model.settings import Settings, Signature
from kb.team import webhook
from kb.team.typed import one_line
from kb.web.desk.announcing import all_news
from kb.web.request import Page, Response
from kb.web.task import Task, seen

_LONGEST_NAME = 100


def show(task: Task, problem: object = None) -> Page:
    held = task.library.settings()
    typed = task.form.fields if problem and "name" in task.form.fields else _as_fields(held)
    hook, shown_with = webhook.find(task.store), task.field("seen") or seen(*_described(held).values())
    return task.page(
        "settings",
        problem,
        typed=typed,
        shown_with=shown_with,
        is_connected=hook is not None,
        failure=hook and hook.failure,
        is_secure=task.desk.is_secure,
        done=task.context.get("done"),
    )


def change(task: Task) -> Page | Response:
    held = task.library.settings()
    try:
        if "webhook" in task.form.fields:
            _change_webhook(task)
        elif told := task.changed_meanwhile(_described(held), task.request.urls.path("desk", "settings")):
            return told
        else:
            issuing.set_settings(task.own_library(), _from_form(task, held))
            task.log("Changed the settings")
            task.desk.watcher.refresh()
    except KbError as error:
        return show(task, error)
    return task.go("settings", done="saved")


def _change_webhook(task: Task) -> None:
    if task.field("disconnect"):
        webhook.disconnect(task.store)
        task.log("Disconnected the Discord channel")
    elif task.desk.is_secure:
        webhook.connect(task.store, task.field("webhook"), (item.key for item in all_news(task.reader)))
        task.log("Connected a Discord channel")
    else:
        raise KbError("Links on Discord need the site’s public address. Start the server with --public-url.")


def _as_fields(held: Settings) -> dict[str, str]:
    fields = {"asking": "on" * held.asking, "ask_address": held.ask_address or ""}
    for suffix, team in {"": held.team, **{f"-{game}": own for game, own in held.teams.items()}}.items():
        fields |= {f"name{suffix}": team.name, f"authority{suffix}": team.authority}
    return fields


def _described(held: Settings) -> dict[str, object]:
    teams = {"Team": held.team, **{f"Team of {game}": own for game, own in held.teams.items()}}
    signed = {label: f"{team.name} ({team.authority})" for label, team in teams.items()}
    return {**signed, "Players may ask": "yes" if held.asking else "no", "Address for questions": held.ask_address}


def _from_form(task: Task, held: Settings) -> Settings:
    def signature(suffix: str) -> Signature:
        name = one_line(task.field(f"name{suffix}"), "Name", _LONGEST_NAME)
        return checked(Signature, {"name": name, "authority": task.field(f"authority{suffix}")})

    teams = {game: team for game, team in held.teams.items() if f"name-{game}" not in task.form.fields}
    teams |= {game: signature(f"-{game}") for game in task.catalogue.games if task.field(f"name-{game}").strip()}
    said = {"team": signature(""), "teams": teams, "asking": bool(task.field("asking"))}
    return checked(Settings, {**said, "ask_address": task.field("ask_address").strip()})
