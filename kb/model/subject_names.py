"""Find the subject that a user has named in full."""

from collections import defaultdict
from collections.abc import Iterable

from kb.model import Subject
from kb.text.normalise import name_key


def label(subject: Subject) -> str:
    """The subject's name in a menu. Its kind is added, because a skill and a spell may share a name."""
    return f"{subject.name} ({subject.kind.replace('-', ' ')})"


class Names:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._exact: dict[str, Subject] = {}
        self._named: dict[str, dict[str, Subject]] = defaultdict(dict)
        for subject in subjects:
            self._exact |= {subject.id: subject, name_key(label(subject)): subject}
            for name in subject.names:
                self._named[name_key(name)][subject.id] = subject

    def all(self, text: str) -> list[Subject]:
        """The subject with this id or label, or else all that have this name."""
        key = name_key(text)
        if exact := self._exact.get(text) or self._exact.get(key):
            return [exact]
        return list(self._named.get(key, {}).values()) if key else []

    def only(self, text: str) -> Subject | None:
        found = self.all(text)
        return found[0] if len(found) == 1 else None
