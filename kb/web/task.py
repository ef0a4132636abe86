"""`Step`, a handler of the desk, the editing pages or the judges' pages, and `Task`, the request that it is given."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from kb.editing.issuing import own_library
from kb.editing.trial import Trial
from kb.editing.uploads import Uploads
from kb.errors import KbError
from kb.library.folder import Library
from kb.pipeline.build import stamp
from kb.pipeline.watch import Watcher
from kb.store.catalogue import Catalogue
from kb.store.queries import Reader
from kb.team import activity, people
from kb.team.store import TeamStore
from kb.team.typed import whole_number
from kb.text.fingerprint import short_hash
from kb.web.hosting.hall import Hall
from kb.web.request import Editor, Page, Request, RequestContext, Response
from kb.web.visitor import Visitor

ANYONE, SIGNED_IN = "anyone", "signed in"  # what a step may need, besides a permission
_MOST_TRIALS = 2


class RefusedError(KbError):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(headers or {})


@dataclass
class Desk:
    """The state that `kb serve` adds to plain Datasette so that people can write: the library, uploads and hall."""

    watcher: Watcher
    uploads: Uploads
    hall: Hall | None = None  # only with --edit
    is_secure: bool = False  # its public address is HTTPS
    _trials: list[tuple[object, Trial]] = field(default_factory=list)
    _had_team: bool = False

    @property
    def store(self) -> TeamStore:
        return TeamStore(self.watcher.folder)

    @property
    def is_staffed(self) -> bool:
        """Whether anyone can use the desk. Every page asks, so a yes is cached."""
        with suppress(KbError):  # the team's pages show the error, and the public pages still work
            self._had_team = self.store.path.exists() and (self._had_team or people.has_team(self.store))
        return self._had_team or self.hall is not None

    def editor(self, visitor: Visitor) -> Editor | None:
        """The visitor as an editor, if they are one.

        Only editors of all games see build errors, which name any files.
        """
        if not visitor.may_draft():
            return None
        if not visitor.may_publish(""):
            return Editor(visitor, self.watcher.failure and "Ask the site’s owner why.")
        hall_failure = self.hall.failure if self.hall else None
        return Editor(visitor, self.watcher.failure, tuple(self.watcher.bad_files), hall_failure)

    def trial(self, subject: object, make: Callable[[], Trial]) -> Trial:
        """Cache the last few trial readings, or each fix and each page of a preview would read the file again."""
        key = (subject, stamp(self.watcher.library()))
        found = next((trial for tried, trial in self._trials if tried == key), None) or make()
        self._trials = [*(pair for pair in self._trials if pair[0] != key), (key, found)][-_MOST_TRIALS:]
        return found


@dataclass(frozen=True)
class Sent:
    """What the browser sent besides the address: the form, any file, cookies and headers."""

    fields: Mapping[str, str] = field(default_factory=dict)
    file_name: str = ""
    content: bytes = b""
    cookies: Mapping[str, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    section: ClassVar[str] = "desk"  # the folder of its templates, and the start of its addresses
    desk: Desk
    context: RequestContext
    visitor: Visitor
    form: Sent
    csrf_token: Callable[[], str]  # calling it sets a cookie
    count_attempt: Callable[[], None]  # counts one attempt against the step's rate limit

    @property
    def request(self) -> Request:
        return self.context.request

    @property
    def reader(self) -> Reader:
        return self.context.reader

    @property
    def catalogue(self) -> Catalogue:
        return self.reader.catalogue

    @property
    def library(self) -> Library:
        return self.desk.watcher.library()

    @property
    def db(self) -> Path:
        return self.desk.watcher.db

    @property
    def store(self) -> TeamStore:
        return self.desk.store

    def own_library(self) -> Library:
        """The library to write to. If it is the read-only starter library, a writable one is created first."""
        return own_library(self.library)

    def field(self, name: str) -> str:
        return self.form.fields.get(name, "")

    def number(self, name: str) -> int:
        """The id in this field of the form, or 0, which is never an id."""
        return whole_number(self.field(name))

    def require(self, permission: str, game: str) -> None:
        if not self.visitor.may(permission, game):
            raise RefusedError(403, "Your role does not allow that for this game.")

    def log(self, what: str, game: str = "", ruling: str = "") -> None:
        with self.store.writing() as db:
            activity.note(db, self.visitor.name, what, game, ruling)

    def page(self, template: str, problem: object = None, **values: object) -> Page:
        """Make a page of this section. With a `problem`, it shows a refused form and has status 400."""
        common = {"problem": problem and str(problem), "visitor": self.visitor, "csrf": self.csrf_token, "seen": seen}
        return Page(f"{self.section}/{template}.html", {**common, **values}, dict, 400 if problem else 200)

    def confirm(self, question: str, effect: str, button: str, back: str, fields: Mapping[str, str]) -> Page:
        """Ask before a change. The answer is posted to the same address, with these fields."""
        kept = {name: value for name, value in fields.items() if name != "csrftoken"}
        page = self.page("confirm", question=question, effect=effect, button=button, back=back, fields=kept)
        return Page("edit/confirm.html", page.values, dict)

    def changed_meanwhile(self, now: Mapping[str, object], back: str) -> Page | None:
        """Detect an edit conflict.

        If the values have changed since the form was shown, return a page that says so and offers to save anyway.
        """
        if self.field("seen") in ("", seen(*now.values())):
            return None
        theirs = "\n".join(f"{label}: {value or 'none'}" for label, value in now.items())
        effect = f"Yours is not saved yet. It now has:\n{theirs}"
        fields = {**self.form.fields, "seen": seen(*now.values())}
        page = self.confirm("Someone changed this while you were writing.", effect, "Save mine instead", back, fields)
        return Page(page.template, page.values, dict, 409)

    def go(self, *parts: str, fragment: str = "", **parameters: object) -> Response:
        """Redirect after a form, so that reloading the next page does not post it again."""
        return see_other(self.request.urls.path(self.section, *parts, **parameters) + (fragment and f"#{fragment}"))


def seen(*values: object) -> str:
    """A hash of the values that a form was shown with, for `Task.changed_meanwhile`."""
    return short_hash(ascii([str(value or "") for value in values]), 12)


def see_other(address: str, cookie: str | None = None) -> Response:
    return Response("", 303, headers={"location": address, **({"set-cookie": cookie} if cookie else {})})


class Step(NamedTuple):
    run: Callable[[Task], Page | Response]
    needs: str  # a permission, for the game or event in the address if it has one
    # The thread pool that runs it. A "library" step uses the library's files, and so waits for any build.
    lane: Literal["team", "desk", "library"] = "desk"
    limit: Literal["posts", "typing", "guesses", "questions"] = "posts"


Routes = list[tuple[str, dict[str, Step]]]  # each address, with its step for each method
