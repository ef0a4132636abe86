"""Who is asking, and what Datasette allows them."""

from dataclasses import dataclass

from kb.team.roles import DRAFT, MANAGE_SITE, PUBLISH

COOKIE = "judge"  # holds the secret of every kind of sign-in


@dataclass(frozen=True)
class Visitor:
    name: str = ""  # empty for someone who is not signed in
    person: int | None = None  # also None at the computer that runs `kb serve --edit`, which needs no sign-in
    sign_in: int | None = None  # the id of their sign-in to the site, if they have one
    allowed: frozenset[tuple[str, str]] = frozenset()  # each permission with its game, or with "" for all

    def may(self, permission: str, game: str | None = None) -> bool:
        """Whether they have the permission for this game, or with no game, for any."""
        if game is None:
            return any(granted == permission for granted, _ in self.allowed)
        return not self.allowed.isdisjoint([(permission, ""), (permission, game)])

    def may_draft(self, game: str | None = None) -> bool:
        return self.may(DRAFT, game)

    def may_publish(self, game: str | None = None) -> bool:
        return self.may(PUBLISH, game)

    @property
    def is_owner(self) -> bool:
        return self.may(MANAGE_SITE)
