"""The schema of a game pack. `docs/formats.md` describes each key."""

import datetime
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, model_validator

from kb.model import Authority, EntryKind
from kb.model.kinds import TOPIC, Kind, Kinds, default_kinds, plural_name
from kb.model.lists import FieldRole

FORMAT = 3


def _check_label(label: str) -> str:
    """Refuse an edition's name that can't be part of an address."""
    if not label[:1].isalnum() or len(label) > 40 or ".." in label or not label.isprintable():
        raise ValueError("must begin with a letter or digit, be at most 40 characters long, and not hold '..'")
    if forbidden := set(label) & set("/\\@?#%"):
        raise ValueError(f"must not hold {min(forbidden)!r}")
    if label == "all":
        raise ValueError("'all' means every edition in a search")
    return label


def _check_version(label: str) -> str:
    if len(label) > 60 or not label.isprintable():
        raise ValueError("must be one line of at most 60 characters")
    return label


def check_date(text: str) -> str:
    try:
        if datetime.date.fromisoformat(text).isoformat() == text:
            return text
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a date written as YYYY-MM-DD")


Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Label = Annotated[Text, AfterValidator(_check_label)]
Date = Annotated[Text, AfterValidator(check_date)]
CorrectionKind = Literal[
    "misprint", "heading", "wording", "gloss", "caveat", "skip", "split", "kind", "subject", "link", "unlink", "see",
    "place", "unplace", "apply", "unapply", "join", "question", "omit", "level", "names", "lists",
]  # fmt: skip
_WITHOUT_NEW = ("skip", "split", "unlink", "unplace", "apply", "unapply", "join", "question", "omit")


class FileModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)  # for a quick start: few are used


class Correction(FileModel):
    kind: CorrectionKind
    old: Text
    new: str = ""
    reason: str = ""
    version: Text | None = None
    # Where the words are repeated: the heading above them, and which of their matches there it is, as "2 of 3".
    under: Text | None = None
    match: Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]* of [1-9][0-9]*$")] | None = None
    same_style: bool = False  # it applies to every line in the same style

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.new and self.kind not in _WITHOUT_NEW:
            raise ValueError(f"a {self.kind} correction needs `new`")
        if not self.reason and self.kind != "caveat":
            raise ValueError("a correction needs a `reason`")
        if self.kind == "kind" and self.new not in set(get_args(EntryKind)) - {"question"}:
            raise ValueError(f"{self.new!r} is not a kind that an entry can be given")
        if self.kind == "level" and self.new not in ("none", *"123456"):
            raise ValueError("a level is from 1 to 6, or none")
        return self


class Description(FileModel):
    """A document's title, edition, version, date and authority, as far as someone has given them."""

    title: Text | None = None
    edition: Label | None = None
    version: Annotated[Text, AfterValidator(_check_version)] | None = None
    date: Date | None = None
    authority: Authority | None = None


class KnownDocument(Description):
    hash: Text | None = None
    sketch: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]+(\s+[0-9a-f]+)*\s*$")] | None = None
    index_edition: Label | None = None
    language: Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$")] | None = None
    caveats: tuple[Text, ...] = ()
    corrections: dict[Key, Correction] = {}
    fields: dict[str, FieldRole] = {}  # the roles of a list's fields, by their paths
    digest: Text | None = None  # the file that restates it


class KnownEdition(FileModel):
    rulebook: Label | None = None


class KnownSubject(FileModel):
    name: Text
    also: tuple[Text, ...] = ()
    words: tuple[Text, ...] = ()
    search: tuple[Text, ...] = ()
    headings: tuple[Text, ...] = ()
    unverified: bool = False


class KnownChange(FileModel):
    summary: Text | None = None
    summary_of: tuple[Text, ...] = ()  # hashes of the later wordings that it has been checked against
    old: tuple[Key, ...] | None = None
    not_old: tuple[Key, ...] = ()
    affects: tuple[Key, ...] | None = None


class Pack(FileModel):
    name: Text | None = None
    editions: dict[Label, KnownEdition] = {}
    kinds: dict[Key, Text | Kind] = {}
    documents: dict[Key, KnownDocument] = {}
    subjects: dict[Key, dict[Key, KnownSubject]] = {}
    synonyms: dict[Text, tuple[Text, ...]] = {}
    changes: dict[Text, dict[Text, KnownChange]] = {}  # by "OLD...NEW", then by "kind/subject"
    # The loader fills this in: the file that each correction came from, by "document/name".
    origins: dict[str, str] = {}

    @property
    def subject_kinds(self) -> Kinds:
        """The default kinds with the pack's own. Topics stay last."""
        kinds = dict(default_kinds())
        for key, kind in self.kinds.items():
            given = {"name": kind} if isinstance(kind, str) else kind.model_dump(exclude_unset=True)
            kinds[key] = kinds[key].model_copy(update=given) if key in kinds else Kind.model_validate(given)
        kinds |= {key: Kind(name=plural_name(key)) for key in self.subjects if key not in kinds}
        return {key: kinds[key] for key in sorted(kinds, key=lambda key: key == TOPIC)}


NO_PACK = Pack.model_construct()  # for a game that has none
