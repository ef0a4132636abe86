"""Register the `/ruling` command with Discord."""

import re
from typing import Annotated

import httpx
from pydantic import BaseModel, StringConstraints, ValidationError

from kb.errors import KbError
from kb.web.discord.interactions import COMMAND

API = "https://discord.com/api/v10"
TOKEN_VARIABLE = "KB_DISCORD_TOKEN"
_TIMEOUT = 20  # seconds
_WHERE_FROM = "Copy it from the Bot page of the application, in Discord's Developer Portal."


class Application(BaseModel):
    id: Annotated[str, StringConstraints(pattern=r"^[0-9]+$")]
    name: str
    verify_key: str

    @property
    def install_link(self) -> str:
        return f"https://discord.com/oauth2/authorize?client_id={self.id}&scope=applications.commands"


class _Refusal(BaseModel):
    message: str = ""
    retry_after: float | None = None


def register(token: str) -> Application:
    """Add or update the command. This uses POST, because PUT would delete the application's other commands."""
    if not token:
        raise KbError(f"Set {TOKEN_VARIABLE} to the bot's token. {_WHERE_FROM}")
    # Checked here, because httpx's error for an invalid header would print the token.
    if not re.fullmatch(r"[!-~]+", token):
        raise KbError(f"{TOKEN_VARIABLE} has a space or another character that no token has. {_WHERE_FROM}")
    headers = {"authorization": f"Bot {token}", "user-agent": "DiscordBot (rulings-kb, 1)"}
    try:
        with httpx.Client(base_url=API, headers=headers, timeout=_TIMEOUT) as client:
            application = Application.model_validate_json(_checked(client.get("/applications/@me")))
            _checked(client.post(f"/applications/{application.id}/commands", json=COMMAND))
    except httpx.RequestError as error:
        raise KbError(f"Can't reach Discord: {str(error) or 'it did not answer'}. Check the network.") from error
    except ValidationError as error:
        raise KbError("The reply was not Discord's. A proxy or a login page may be in the way.") from error
    return application


def _checked(response: httpx.Response) -> bytes:
    if response.is_success:
        return response.content
    try:
        refusal = _Refusal.model_validate_json(response.content)
    except ValidationError:
        refusal = _Refusal()
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise KbError(f"Discord does not accept the token in {TOKEN_VARIABLE}. {_WHERE_FROM}")
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        when = f"in {refusal.retry_after:g} seconds" if refusal.retry_after else "later"
        raise KbError(f"Discord has had too many requests from here. Try again {when}.")
    raise KbError(f"Discord answered {response.status_code}: {refusal.message or response.reason_phrase}")
