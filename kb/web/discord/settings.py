"""The schema of the Discord settings file. `docs/reference/discord.md` describes each key."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from kb.errors import KbError
from kb.library.files import read_model
from kb.model.pack import FileModel, Key, Label, Text

FORMAT = 1
VARIABLE = "KB_DISCORD_SETTINGS"


def _check_public_key(key: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", key):
        raise ValueError("must be the application's public key, of 64 hexadecimal digits, and not the bot's token")
    return key


def _check_server_id(server: str) -> str:
    if not re.fullmatch(r"[0-9]{1,20}", server):
        raise ValueError("must be a server's id, which is a number, and not its name")
    return server


class Playing(FileModel):
    """What a server plays. Without a game, every game is searched."""

    game: Text | None = None
    edition: Label | None = None
    event: Key | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.edition or self.event) and not self.game:
            raise ValueError("an `edition` or an `event` needs a `game`")
        if self.edition and self.event:
            raise ValueError("an `event` has its own edition, so leave out `edition`")
        return self


class DiscordSettings(FileModel):
    public_key: Annotated[Text, AfterValidator(_check_public_key)]
    default: Playing = Playing()
    servers: dict[Annotated[str, AfterValidator(_check_server_id)], Playing] = Field(default_factory=dict)

    def playing(self, server: str | None) -> Playing:
        """What this server plays. A direct message has no server, and gets the default."""
        return self.servers.get(server or "", self.default)


def read_settings(path: Path) -> DiscordSettings:
    try:
        return read_model(path, FORMAT, DiscordSettings)
    except OSError as error:
        raise KbError(f"{VARIABLE} names {path}, which can't be read: {error.strerror}.") from error
