"""The desk's routes, and the permission that each needs."""

from kb.team.roles import DRAFT, MANAGE_SITE, PUBLISH
from kb.web.desk import asking, drafting, overview, people, preview, queue, settings, signing_in
from kb.web.task import ANYONE, SIGNED_IN, Routes, Step
from kb.web.team.routes import EVENT

_DRAFT = r"^/desk/drafts/(?P<draft>[0-9a-f]{1,16})"
_JOIN = Step(signing_in.join, ANYONE, limit="guesses")
# Anyone may open an invitation: its code is the credential.
_INVITATION = {"GET": Step(signing_in.offer, ANYONE, limit="guesses"), "POST": _JOIN}

ROUTES: Routes = [
    (r"^/join/(?P<code>[^/]+)$", _INVITATION),
    (rf"{EVENT}/join/(?P<code>[^/]+)$", _INVITATION),
    (r"^/sign-in$", {"GET": Step(signing_in.ask_for_code, ANYONE), "POST": _JOIN}),
    (r"^/ask$", {"GET": Step(asking.form, ANYONE), "POST": Step(asking.ask, ANYONE, limit="questions")}),
    (r"^/ask/(?P<link>[\w-]+)$", {"GET": Step(asking.answer, ANYONE)}),
    (r"^/desk/?$", {"GET": Step(overview.home, DRAFT)}),
    (r"^/desk/log$", {"GET": Step(overview.log, PUBLISH)}),
    (r"^/desk/new$", {"GET": Step(drafting.new, DRAFT)}),
    (rf"{_DRAFT}$", {"GET": Step(drafting.show, DRAFT), "POST": Step(drafting.save, DRAFT)}),
    (rf"{_DRAFT}/publish$", {"POST": Step(drafting.publish, PUBLISH, "library")}),
    (r"^/desk/preview$", {"POST": Step(preview.while_typing, DRAFT, limit="typing")}),
    (r"^/desk/names\.json$", {"GET": Step(preview.names, DRAFT)}),
    (r"^/desk/questions$", {"GET": Step(queue.show, DRAFT), "POST": Step(queue.decide, PUBLISH, "library")}),
    (
        r"^/desk/also-asked/(?P<ruling>[a-z0-9-]+)$",
        {"GET": Step(queue.wordings, PUBLISH), "POST": Step(queue.reword, PUBLISH, "library")},
    ),
    (r"^/desk/account$", {"GET": Step(people.account, SIGNED_IN), "POST": Step(people.change_account, SIGNED_IN)}),
    (r"^/desk/people$", {"GET": Step(people.show, MANAGE_SITE), "POST": Step(people.change, MANAGE_SITE)}),
    (
        r"^/desk/settings$",
        {"GET": Step(settings.show, MANAGE_SITE), "POST": Step(settings.change, MANAGE_SITE, "library")},
    ),
]
