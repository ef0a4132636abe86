"""The cookie that remembers the game, edition and event. `static/menu.js` reads and writes the same text."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

_BY_SCRIPT = "~"


@dataclass(frozen=True)
class PlayingCookie:
    """Written as GAME/EDITION, or GAME/EDITION/EVENT at an event, or GAME/EDITION//GAME/EVENT when away from one."""

    game: str = ""  # or "all"
    edition: str = ""  # empty for all of them
    event: str = ""  # as GAME/EVENT, until it is left
    is_away: bool = False  # another game or edition than the event's has been picked
    is_by_script: bool = False  # Safari keeps such a cookie for only a week, so the server sets it again

    @classmethod
    @lru_cache(maxsize=64)  # a page reads it several times
    def read(cls, cookie: str) -> Self:
        game, edition, key, *elsewhere = [*cookie.removeprefix(_BY_SCRIPT).split("/"), "", ""]
        away_from = "/".join(filter(None, elsewhere))
        event = f"{game}/{key}" if key else away_from
        return cls(game, edition, event, bool(away_from and not key), cookie.startswith(_BY_SCRIPT))

    def written(self) -> str:
        if self.is_away:
            return f"{self.game}/{self.edition}//{self.event}"
        if self.event:
            return f"{self.game}/{self.edition}/{self.event.partition('/')[2]}"
        return "all" if self.game == "all" else f"{self.game}/{self.edition}"
