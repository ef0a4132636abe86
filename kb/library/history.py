"""A document's history: every version of it that the library has published.

The archive keeps it as a log of copies and notes, which is only added to. Playing the log gives the versions.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kb.library.changes import Changes
from kb.library.files import file_states, states_under
from kb.library.identify import Source
from kb.library.records import About, ArchivedCopy, Log, Note, State, description_of, overlaid, store_file, store_note
from kb.library.texts import KeptText, PublishedTexts
from kb.model.event_file import is_event
from kb.model.pack import Description
from kb.model.pins import pins_for


@dataclass(eq=False)
class Version:
    record: About  # as it first arrived
    said: Description  # its description, from its record, its pack or its own opening lines
    corrected: Description = field(default_factory=Description)  # an editor's corrections to that
    cleared: set[str] = field(default_factory=set)  # "date" or "version", if an editor has removed it
    editions: list[str] = field(default_factory=list)  # each that an editor has given it
    state: State = "standing"
    pins: list[str] = field(default_factory=list)  # its names in addresses, the usual one first
    absorbed: list[str] = field(default_factory=list)  # the hashes of versions that were only its beginning
    follows: list["Version"] = field(default_factory=list)  # the earlier versions whose fixes carry over to it
    copies: list[Path] = field(default_factory=list)  # in the archive; one for each way that it was saved
    files: list[Path] = field(default_factory=list)  # in the library now; the first is the one that is read
    ignored: list[Path] = field(default_factory=list)  # files that came back after it was purged
    is_kept: bool = False  # the file in its place can't be published, so its archived copy stays on the site
    arrived: str | None = None  # the day that it came into the library
    offer_original: bool | None = None  # the owner's choice
    is_standalone: bool = False  # no later version may absorb it

    @property
    def is_present(self) -> bool:
        return bool(self.files) or self.is_kept

    @property
    def hash(self) -> str:
        return self.record.hash

    @property
    def mark(self) -> str:
        """The version's name in notes. It has the label too, since the same words may be issued under another."""
        return f"{self.hash} {self.record.version or ''}".strip()

    @property
    def description(self) -> Description:
        return overlaid(self.said, self.corrected).model_copy(update=dict.fromkeys(self.cleared))

    @property
    def former_editions(self) -> tuple[str, ...]:
        had = dict.fromkeys([self.record.edition, self.said.edition, *self.editions])
        now = self.description.edition
        return tuple(edition for edition in had if edition and edition != now)

    @property
    def label(self) -> str:
        return self.pins[0] if self.pins else self.hash

    @property
    def path(self) -> Path | None:
        return next((path for path in (*self.files, *reversed(self.copies)) if path.is_file()), None)

    def may_be_called(self, label: str | None) -> bool:
        labels = (self.record.version, self.said.version, self.corrected.version)
        return label is None or label in (*labels, *self.pins) or not any(labels)


@dataclass(eq=False)
class History:
    folder: Path  # in the archive, under the game where it was first published
    key: str
    game: str
    versions: list[Version] = field(default_factory=list)  # as they arrived
    corrected: Description = field(default_factory=Description)  # an editor's corrections to the whole document
    paths: tuple[str, ...] | None = None  # of its dropped-in files at the last build; None if none was ever noted
    file_names: set[str] = field(default_factory=set)  # these stand in for `paths` while that is None
    spare_files: list[Path] = field(default_factory=list)  # not read: an event's copies, and bad files in its place
    event_address: str = ""  # for an event whose address is not made from its key
    _unsaved: list[Note | tuple[About, bytes | None, Version]] = field(default_factory=list)
    _absorbed_copies: list[Path] = field(default_factory=list)
    _log_files: list[str] | None = None  # the states of its log's files, until it next writes there
    _text_files: list[str] | None = None  # likewise, of its published texts

    @classmethod
    def played(cls, folder: Path, log: Log, log_files: list[str]) -> "History":
        history = cls(folder, folder.name, folder.parts[-3], _log_files=log_files)
        for item in log:
            if isinstance(item, Note):
                history._play_note(item)
            else:
                history._play_archived(item)
        return history

    @property
    def home(self) -> str:
        """The game that it was first published in."""
        return self.folder.parts[-3]

    @property
    def texts(self) -> PublishedTexts:
        return PublishedTexts(self.folder.parents[1] / "texts" / self.key)

    @property
    def is_event(self) -> bool:
        return any(is_event(version.record.file) for version in self.versions[-1:])

    @property
    def restates(self) -> str | None:
        """For a digest, the key of its original."""
        return next((version.record.restates for version in self.versions), None)

    @property
    def is_present(self) -> bool:
        return any(version.is_present for version in self.versions)

    @property
    def files(self) -> list[Path]:
        return [path for version in self.versions for path in version.files]

    @property
    def has_unsaved_copy(self) -> bool:
        return not all(isinstance(item, Note) for item in self._unsaved)

    @property
    def set_aside(self) -> Path:
        """The folder that its `spare_files` are moved to when the document is removed."""
        return self.folder.parents[1] / "set-aside" / self.key

    def state(self) -> str:
        """A value that changes with all that its versions are read from: its log, saved or not, texts and files."""
        unsaved = [item if isinstance(item, Note) else item[0] for item in self._unsaved]
        versions = [
            (file_states(version.files), version.is_kept, version.said.model_dump(), version.record.allow_withdrawals)
            for version in self.versions
        ]
        if self._log_files is None:
            self._log_files = states_under(self.folder)
        if self._text_files is None:
            self._text_files = states_under(self.texts.folder)
        return ascii([self._log_files, self._text_files, unsaved, versions, self.spare_files])

    def find(self, content_hash: str, label: str | None) -> Version | None:
        return next((v for v in reversed(self.versions) if v.hash == content_hash and v.may_be_called(label)), None)

    def source_of(self, version: Version) -> Source | None:
        """The file to read a version from, if there still is one."""
        if not version.path or version.state == "purged":
            return None
        follows = [] if self.is_event else [*version.follows, version]
        names = (name for other in follows for name in (*other.absorbed, other.hash, other.record.version) if name)
        return Source(
            version.path,
            version.description,
            self.game,
            self.key,
            restates=self.restates,
            may_withdraw=bool(version.record.allow_withdrawals),
            follows=tuple(names),
            first_hash=version.hash,
        )

    def add_copy(self, record: About, content: bytes | None) -> Version:
        """Add a new version, or another file of a known one. Nothing is written until `save`."""
        version = self._play_copy(record)
        self._unsaved.append((record, content, version))
        return version

    def add_note(self, note: Note) -> None:
        self._play_note(note)
        self._unsaved.append(note)

    def add_texts(self, version: str, texts: Iterable[KeptText], changes: Changes) -> None:
        self.texts.add(version, texts, changes)
        self._text_files = None

    def save(self, changes: Changes) -> None:
        if self._unsaved or self._absorbed_copies:
            self._log_files = None
        for item in self._unsaved:
            if isinstance(item, Note):
                store_note(self.folder, item, changes)
            else:
                record, content, version = item
                version.copies.append(store_file(self.folder, record, content, changes))
        self._unsaved = []
        for path in filter(Path.exists, self._absorbed_copies):
            changes.delete(path)

    def claim(self, version: Version, label: str | None) -> None:
        """Give the version a pin for this label. A pin stays with the first version that had it, for its links."""
        if not label or label in version.pins:
            return
        taken = (pin for other in self.versions if other is not version for pin in other.pins)
        version.pins = list(dict.fromkeys([*pins_for(label, version.hash, taken), *version.pins]))

    def _play_archived(self, copy: ArchivedCopy) -> None:
        self._play_copy(copy.record, copy.is_standalone).copies.append(copy.path)
        self.event_address = copy.event_address or self.event_address
        if copy.is_known_by_name:
            self.file_names.add(copy.record.file)

    def _play_copy(self, record: About, is_standalone: bool = False) -> Version:
        version = self.find(record.hash, record.version)
        if version:
            version.said = overlaid(version.said, record)
        else:
            follows = [] if is_standalone else [other for other in self.versions if other.state == "standing"]
            version = Version(record, description_of(record), follows=follows, is_standalone=is_standalone)
            self.versions.append(version)
        for part in [other for other in self.versions if other.hash == record.absorbs and other is not version]:
            self._absorb(version, part)
        if record.pins is None:
            self.claim(version, record.version)
        else:
            version.pins = list(record.pins)
        return version

    def _absorb(self, whole: Version, part: Version) -> None:
        self.versions.remove(part)
        whole.absorbed += [*part.absorbed, part.hash]
        whole.pins += part.pins
        self._absorbed_copies += part.copies

    def _play_note(self, note: Note) -> None:
        self.game = note.moved_to or self.game
        if note.paths is not None:
            self.paths = note.paths
        if note.of is None:
            self.corrected = overlaid(self.corrected, note)
        for version in [version for version in self.versions if note.of in (None, version.mark)]:
            version.corrected = overlaid(version.corrected, note)
            version.cleared = {name for name in version.cleared if getattr(note, name) is None}
            version.cleared |= set(note.cleared or ())
            version.editions += [note.edition] if note.edition else []
            version.state = note.state or version.state
            version.arrived = min(filter(None, [version.arrived, note.arrived]), default=None)
            if note.offer_original is not None:
                version.offer_original = note.offer_original
            self.claim(version, note.version)
