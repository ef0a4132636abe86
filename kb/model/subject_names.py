"""Find the subject that a user has named in full."""

from collections.abc import Collection
from functools import cached_property

from kb.memo import NO_MEMO, Memo
from kb.model import Subject
from kb.text.normalise import name_key

_EXACT = "="  # begins the key of an id or a label. No name's key has this sign


def label(subject: Subject) -> str:
    """The subject's name in a menu. Its kind is added, because a skill and a spell may share a name."""
    return f"{subject.name} ({subject.kind.replace('-', ' ')})"


class Names:
    def __init__(self, subjects: Collection[Subject], memo: Memo = NO_MEMO) -> None:
        self._subjects = subjects
        self._by_key = memo.grouped(Names, subjects, _by_each_key)

    def all(self, text: str) -> list[Subject]:
        """The subject with this id or label, or else all that have this name."""
        key = name_key(text)
        if exact := self._found(_EXACT + text) or self._found(_EXACT + key):
            return exact[-1:]
        return self._found(key) if key else []

    def only(self, text: str) -> Subject | None:
        found = self.all(text)
        return found[0] if len(found) == 1 else None

    def _found(self, key: str) -> list[Subject]:
        """The subjects under this key, in the game's order."""
        found = self._by_key.get(key, ())
        return sorted(found, key=lambda subject: self._positions[subject.id]) if found[1:] else list(found)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {subject.id: at for at, subject in enumerate(self._subjects)}


def _by_each_key(subject: Subject) -> dict[str, Subject]:
    keys = [_EXACT + subject.id, _EXACT + name_key(label(subject)), *map(name_key, subject.names)]
    return dict.fromkeys(keys, subject)
