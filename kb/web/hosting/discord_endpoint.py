"""The endpoint to which Discord posts each use of `/ruling`."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

import click
from datasette import Response
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey
from pydantic import ValidationError

from kb.errors import KbError
from kb.store.queries import reading
from kb.web.discord import interactions
from kb.web.discord.interactions import Interaction, InteractionType
from kb.web.discord.messages import Json
from kb.web.discord.settings import VARIABLE, DiscordSettings, read_settings
from kb.web.hosting.access import Access
from kb.web.hosting.asgi import PLUGIN, body_of, headers_of
from kb.web.hosting.body_limit import MAX_BODY, TOO_LARGE
from kb.web.hosting.live_database import LiveDatabase
from kb.web.urls import Urls, checked_origin

ROUTE = r"^/discord/interactions$"
DEADLINE = 2.4  # seconds, of the 3 that Discord waits
MAX_AGE = 300  # seconds that a signature's time may be from our clock, either way


def handler(datasette: Any, database: LiveDatabase) -> Callable[[Any], Awaitable[Any]]:
    if not (path := os.environ.get(VARIABLE)):
        return _not_set_up
    try:
        return _Endpoint(datasette, database, read_settings(Path(path))).handle
    except KbError as error:
        raise click.ClickException(str(error)) from error  # so that `datasette` also prints no traceback


async def _not_set_up(request: Any) -> Any:
    return Response.text("Discord is not set up on this site.", status=404)


class _Endpoint:
    def __init__(self, datasette: Any, database: LiveDatabase, settings: DiscordSettings) -> None:
        self._database, self._settings = database, settings
        self._access = Access(datasette, database.name)
        # The Host header is not signed, and behind a proxy it is often one that no reader can reach.
        if not (public_url := (datasette.plugin_config(PLUGIN) or {}).get("public_url")):
            raise KbError(
                f"Links on Discord need the site's public address. Give --public-url (with plain Datasette, "
                f"`public_url` in metadata.yml), or unset {VARIABLE}."
            )
        self._urls = Urls(origin=checked_origin(public_url))

    async def handle(self, request: Any) -> Any:
        if request.method != "POST":
            return Response.text("Only Discord uses this address, with POST.", status=405, headers={"allow": "POST"})
        body = await body_of(headers_of(request.scope), request.receive, MAX_BODY)  # plain Datasette has no limit
        if body is None:
            return Response.text(TOO_LARGE, status=413)
        if refusal := _signature_error(self._settings.public_key, headers_of(request.scope), body):
            return Response.text(refusal, status=401)
        try:
            interaction = Interaction.model_validate_json(body)
        except ValidationError:
            return Response.text("That is not an interaction that this site knows.", status=400)
        return Response.json(await self._response(interaction))

    async def _response(self, interaction: Interaction) -> Json:
        if interaction.type == InteractionType.PING:
            return interactions.PONG
        if not await self._may_view(interaction.guild_id):
            return interactions.declined(interaction, "These rulings are private, and may not be shown here.")

        def respond(connection: sqlite3.Connection) -> Json:
            with reading(connection) as reader:
                playing = self._settings.playing(interaction.guild_id)
                return interactions.respond(reader, interaction, playing, self._urls)

        # The thread goes on loading the game after the deadline, so that the next try is quick.
        try:
            return await asyncio.wait_for(self._database.build.run("pages", respond), DEADLINE)
        except TimeoutError:
            problem = f"The site is still loading, or is busy. Ask again in a moment, or search at {self._urls.origin}"
            return interactions.declined(interaction, problem)

    async def _may_view(self, server: str | None) -> bool:
        """Whether this Discord server may see the rulings.

        Its actor has no `id`, so that an `allow` rule for anyone who is signed in does not admit every server.
        """
        if await self._access.may_view(None):
            return True
        return server is not None and await self._access.may_view({"discord_server": server})


def _signature_error(public_key: str, headers: Mapping[str, str], body: bytes) -> str | None:
    """Why a request is not from Discord, or is a replay; None if it is genuine. Header names are in lower case."""
    timestamp, signature = headers.get("x-signature-timestamp", ""), headers.get("x-signature-ed25519", "")
    try:
        VerifyKey(bytes.fromhex(public_key)).verify(timestamp.encode() + body, bytes.fromhex(signature))
        age = abs(int(time.time()) - int(timestamp))
    except (BadSignatureError, ValueError):
        return "The signature is missing, or is not that of the application in the settings."
    if age > MAX_AGE:
        return f"The signature's time is over {MAX_AGE} seconds from this server's clock."
    return None
