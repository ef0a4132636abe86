"""Who is asking, and what Datasette allows them."""

from dataclasses import dataclass

from kb.team.roles import DRAFT, MANAGE_SITE, PUBLISH

COOKIE = "judge"  # of every sign-in


@dataclass(frozen=True)
class Visitor:
    name: str = ""  # nothing, for a stranger
    person: int | None = None  # also None at the computer that runs `kb serve --edit`, which needs no sign-in
    sign_in: int | None = None
    allowed: frozenset[tuple[str, str]] = frozenset()  # each permission with its game, or with "" for all

    def may(self, permission: str, game: str | None = None) -> bool:
        """Without a game, whether they may in any."""
        if game is None:
            return any(own == permission for own, _ in self.allowed)
        return not self.allowed.isdisjoint([(permission, ""), (permission, game)])

    def may_draft(self, game: str | None = None) -> bool:
        return self.may(DRAFT, game)

    def may_publish(self, game: str | None = None) -> bool:
        return self.may(PUBLISH, game)

    @property
    def is_owner(self) -> bool:
        return self.may(MANAGE_SITE)
