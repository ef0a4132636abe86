"""The schemas of what a rules team or a judge writes: a ruling, and players' wordings of its question.

`docs/formats.md` describes each key.
"""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from kb.model.pack import Date, FileModel, Key, Label, Text

RULING_FORMAT, ASKED_FORMAT = 1, 1
RULING_SUFFIX, ASKED_SUFFIX = ".ruling.yml", ".asked.yml"
_FILE_NAME = re.compile(
    r"""
    .* \.(?P<kind>ruling|asked)
    (?:[ ._(-].*)?  # a browser or a sync program marks a copy here, as in "one.ruling (1).yml"
    \.ya?ml
    """,
    re.IGNORECASE | re.VERBOSE,
)

TeamAuthority = Literal["official", "community"]
_ALWAYS_HASHED = {"date", "question", "answer", "text", "about", "overrides"}


def as_list(value: object) -> object:
    """Read a single YAML value as a list of one, and a key with nothing after it as an empty list."""
    if isinstance(value, str):
        return [value] if value else []
    return value


Texts = Annotated[tuple[Text, ...], BeforeValidator(as_list)]


def written_kind(file_name: str) -> str | None:
    """Whether it is a "ruling" file, an "asked" file, or neither."""
    found = _FILE_NAME.fullmatch(file_name)
    return found["kind"].lower() if found else None


class WrittenRuling(FileModel):
    """A judge's call, as its event's file has it. An issued ruling has these keys too."""

    id: Key | None = None  # keeps its link through any rewording
    date: Date  # from which it counts
    question: Text | None = None
    answer: Text | None = None
    text: Text | None = None  # a statement that answers no one question
    about: Texts = ()  # the names of subjects
    overrides: Texts = ()  # the rulings that it replaces
    see: Texts = ()  # the rulings that it refers to, and does not replace

    @property
    def content(self) -> str:
        """What is hashed of a call. Hashes are in pinned links, so any further field counts only where it is used."""
        used = {name for name, value in self if value and name != "id"}
        return self.model_dump_json(include=_ALWAYS_HASHED | used)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (bool(self.question), bool(self.answer), bool(self.text)) not in ((True, True, False), (False, False, True)):
            raise ValueError("a house ruling needs a `question` and an `answer`, or else a `text`")
        return self


class IssuedRuling(WrittenRuling):
    """A rules team's ruling, which holds at every table. Its words are Markdown."""

    id: Key
    game: Key
    edition: Label | None = None
    team: Text
    authority: TeamAuthority = "community"
    old: Text | None = None  # this and `new` are an erratum's wordings. Its `text` explains it
    new: Text | None = None
    rules: Texts = ()  # the numbers of the rules that it is about
    legality: Literal["banned", "restricted", "released"] | None = None  # of the cards in `about`. `text` says why
    play_format: Text | None = None  # without one, it holds in every format
    limit: Text | None = None  # what "restricted" allows
    source: Text | None = None
    reason: Text | None = None  # for this version: why it was corrected, or withdrawn
    withdrawn: bool = False

    @property
    def is_erratum(self) -> bool:
        return bool(self.old or self.new)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        is_question = bool(self.question or self.answer)
        if is_question and not (self.question and self.answer):
            raise ValueError("a `question` and an `answer` go together")
        if is_question == bool(self.text or self.is_erratum):
            raise ValueError("a ruling needs a `question` and an `answer`, or a `text`, or an erratum's `old` or `new`")
        if self.is_erratum and not (self.about or self.rules):
            raise ValueError("an erratum needs `about` or `rules`, to say what it changes")
        if self.legality and (is_question or self.is_erratum or not self.about):
            raise ValueError("`legality` needs the cards in `about`, and its reason in `text`")
        if (self.play_format and not self.legality) or bool(self.limit) != (self.legality == "restricted"):
            raise ValueError("`play_format` goes with `legality`, and `limit` with `legality: restricted`")
        if not self.id.startswith(f"{self.game}-"):
            raise ValueError(f"its `id` must begin with its game, as in {self.game}-{self.id}")
        return self


class AlsoAsked(FileModel):
    """Players' own words for the question that a ruling answers. Search matches them."""

    game: Key
    ruling: Key
    questions: Texts = ()
