"""The address that a document is followed at, and what each check found there.

Like the rest of the archive these are logs that are only added to, so two copies of a library merge.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from kb.library.addresses import without_secrets
from kb.library.changes import Changes
from kb.library.files import as_yaml, in_order, next_name, read_model
from kb.library.history import History
from kb.library.names import FOLLOWING
from kb.model.pack import Date, FileModel, Text
from kb.text.dates import today

FORMAT = 2
Address = Annotated[str, StringConstraints(pattern=r"^https?://[^\s/?#]+\S*$")]
_Header = Annotated[str, StringConstraints(pattern=r"^[ -~]+$")]


class Validator(FileModel):
    """The HTTP validators to send next time, so that a file that has not changed is not downloaded again."""

    etag: _Header | None = None
    modified: _Header | None = None
    given_by: Text | None = None  # a hash of the address after its redirects, which may be secret


@dataclass(frozen=True)
class Origin:
    """Where a download came from."""

    address: str  # with its secrets
    is_public: bool = False
    validator: Validator = field(default_factory=Validator)


class FollowChoice(FileModel):
    address: Address | None = None  # without one, the document is no longer followed
    has_secret: bool | None = None
    is_public: bool | None = None


class Check(Validator):
    """One successful check of an address. Failed checks are not recorded."""

    address: Address
    day: Date
    hash: Text  # of the version that was there


class Fetched(FileModel):
    """A version that is dated by its download."""

    hash: Text
    day: Date


class Following:
    def __init__(self, history: History) -> None:
        everything = history.folder.parents[2] / FOLLOWING
        self._folder = everything / history.home / history.key
        self._secret = everything / ".secrets" / f"{history.home}.{history.key}.txt"

    @property
    def exists(self) -> bool:
        """Whether anything was ever noted of an address."""
        return self._folder.is_dir()

    @property
    def address(self) -> str | None:
        """The followed address, without its secrets."""
        return self._choice().address

    @property
    def whole_address(self) -> str | None:
        """The followed address with its secrets, if this computer has them."""
        address = self.address
        if address and self._secret.is_file():
            whole = self._secret.read_text("utf-8").strip()
            if without_secrets(whole) == address:
                return whole
        return address

    @property
    def is_public(self) -> bool:
        """Whether the site may show more of the address than its host."""
        return bool(self._choice().is_public)

    @property
    def lacks_secret(self) -> bool:
        return bool(self._choice().has_secret) and self.whole_address == self.address

    def last_check(self) -> Check | None:
        if not (address := self.address):
            return None
        checks = (read_model(path, FORMAT, Check) for path in reversed(self._log("checks")))
        return next((check for check in checks if check.address == address), None)

    def fetched(self) -> list[Fetched]:
        return [read_model(path, FORMAT, Fetched) for path in self._log("fetched")]

    def start(self, address: str, changes: Changes, is_public: bool = False) -> None:
        kept = without_secrets(address)
        has_secret = kept != address
        choice = FollowChoice(address=kept, has_secret=has_secret or None, is_public=is_public or None)
        self._add("address", choice, changes)
        if not has_secret:
            self._forget_secret(changes)
            return
        # The folder ignores itself, whatever else the library's repository tracks.
        changes.write(self._secret.with_name(".gitignore"), b"*\n")
        self._secret.parent.chmod(0o700)
        changes.write(self._secret, address.encode())

    def stop(self, changes: Changes) -> None:
        self._add("address", FollowChoice(), changes)
        self._forget_secret(changes)

    def note_check(self, origin: Origin, content_hash: str, changes: Changes, day: str | None = None) -> None:
        address, day = without_secrets(origin.address), day or today()
        validator = origin.validator.model_dump(include=set(Validator.model_fields))
        check = Check(address=address, day=day, hash=content_hash, **validator)
        self._add("checks", check, changes)

    def note_fetched(self, content_hash: str, day: str, changes: Changes) -> None:
        self._add("fetched", Fetched(hash=content_hash, day=day), changes)

    def _choice(self) -> FollowChoice:
        log = self._log("address")
        return read_model(log[-1], FORMAT, FollowChoice) if log else FollowChoice()

    def _log(self, name: str) -> list[Path]:
        return in_order((self._folder / name).glob("*.yml"))

    def _add(self, name: str, record: FileModel, changes: Changes) -> None:
        """Append the record to a log, unless it repeats the last, as a second check on one day does."""
        content = as_yaml(FORMAT, record.model_dump(mode="json", exclude_none=True))
        if [path.read_bytes() for path in self._log(name)[-1:]] != [content]:
            folder = self._folder / name
            changes.write(folder / f"{next_name(folder, content)}.yml", content)

    def _forget_secret(self, changes: Changes) -> None:
        if self._secret.exists():
            changes.delete(self._secret)
