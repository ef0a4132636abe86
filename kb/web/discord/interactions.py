"""The command's definition, the interactions that Discord sends, and the response to each kind."""

from enum import IntEnum

from pydantic import BaseModel

from kb.errors import KbError
from kb.search.query import LONGEST
from kb.store.queries import Reader
from kb.web.discord.choices import autocomplete
from kb.web.discord.messages import Json, Message, shortened
from kb.web.discord.play_context import play_context_for
from kb.web.discord.replies import reply
from kb.web.discord.settings import Playing
from kb.web.render import forums
from kb.web.urls import Urls

_NAME, _OPTION = "ruling", "question"
_SLASH_COMMAND, _STRING = 1, 3
COMMAND: Json = {
    "name": _NAME,
    "type": _SLASH_COMMAND,
    "description": "Find a ruling in the FAQs, errata and rules",
    "options": [
        {
            "name": _OPTION,
            "type": _STRING,
            "description": "A question, a name or a rule number",
            "required": True,
            "autocomplete": True,
            "max_length": LONGEST,
        }
    ],
}
PONG: Json = {"type": 1}
_MESSAGE, _CHOICES = 4, 8
_MAX_PROBLEM = 600  # characters, before they are escaped


class InteractionType(IntEnum):
    PING = 1
    COMMAND = 2
    BUTTON = 3
    AUTOCOMPLETE = 4


class _Option(BaseModel):
    name: str
    value: object = None  # another command's option may be a number


class _Data(BaseModel):
    name: str = ""
    options: list[_Option] = []
    custom_id: str = ""


class Interaction(BaseModel):
    """The few fields of an interaction that we need. Nothing about the user is read."""

    type: InteractionType
    guild_id: str | None = None
    data: _Data = _Data()

    @property
    def text(self) -> str:
        """What was typed or picked."""
        if self.type == InteractionType.BUTTON:
            return self.data.custom_id
        if self.data.name != _NAME:
            raise KbError(f"This application answers only /{_NAME}.")
        value = next((option.value for option in self.data.options if option.name == _OPTION), "")
        return value.strip() if isinstance(value, str) else ""


def respond(reader: Reader, interaction: Interaction, playing: Playing, urls: Urls) -> Json:
    try:
        play = play_context_for(reader, playing, urls)
        if interaction.type == InteractionType.AUTOCOMPLETE:
            return {"type": _CHOICES, "data": {"choices": autocomplete(play, interaction.text)}}
        return {"type": _MESSAGE, "data": reply(play, interaction.text).as_json()}
    except KbError as error:
        return declined(interaction, str(error))


def declined(interaction: Interaction, problem: str) -> Json:
    """An error that only the user sees. Autocomplete can't show one, so it offers no choices."""
    if interaction.type == InteractionType.AUTOCOMPLETE:
        return {"type": _CHOICES, "data": {"choices": []}}
    message = Message(forums.discord(shortened(problem, _MAX_PROBLEM)), is_private=True)
    return {"type": _MESSAGE, "data": message.as_json()}
