"""Find the one place in a document that a correction quotes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import PurePath

from kb.model import Document, FailedCorrection
from kb.model.pack import Correction, KnownDocument, Pack

EDITS = "edits.yml"
_ALIKE = {" ": " +", "-": "[-‐‑–] ?", "'": "['’]", "’": "['’]", **dict.fromkeys('"“”', '["“”]')}


def is_from_editor(pack_file: str) -> bool:
    """Whether the editing pages wrote this file: `edits.yml`, or the fixes of one version beside it."""
    return PurePath(pack_file).name.startswith("edits.")


def pattern(quote: str, flags: int = 0) -> re.Pattern[str]:
    """Matches the quote in any re-saved copy: with other quotation marks, or "?" for what its encoding lacks."""
    parts = (_ALIKE.get(c) or (re.escape(c) if c.isascii() else f"[{c}?]") for c in quote)
    return re.compile("".join(parts) + (r"(?!\w)" if quote[-1].isalnum() else ""), flags)


@dataclass(frozen=True)
class Place:
    index: int  # of the text it is in
    start: int
    end: int


class Texts:
    """Several texts, searched as one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._joined = "\n".join(texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]

    def find(self, quote: str) -> list[Place]:
        places = []
        for match in pattern(quote).finditer(self._joined):
            if not (quote[0].isalnum() and self._joined[match.start() - 1 : match.start()].isalnum()):
                index = bisect_right(self._starts, match.start()) - 1
                places.append(Place(index, match.start() - self._starts[index], match.end() - self._starts[index]))
        return places


@dataclass
class Corrections:
    """The corrections of one version of one document. One that does not match exactly once is reported, not made."""

    listed: dict[str, Correction] = field(default_factory=dict)  # by name
    origins: dict[str, str] = field(default_factory=dict)
    carried: set[str] = field(default_factory=set)  # the names of those that were made on an earlier version
    failed: list[FailedCorrection] = field(default_factory=list)

    @classmethod
    def of(cls, document: Document, pack: Pack, follows: Sequence[str] = ()) -> "Corrections":
        """An editor's fixes to the versions that it `follows` carry over."""
        own = cls()
        for name, correction in pack.documents.get(document.key, KnownDocument()).corrections.items():
            file = pack.origins[f"{document.key}/{name}"]
            is_own = correction.version in (document.version, document.content_hash)
            if not is_own and correction.version in follows and is_from_editor(file):
                own.carried.add(name)
            if name in own.carried or (is_own if correction.version else document.described):
                own.listed[name] = correction
                own.origins[name] = f"{file}: documents.{document.key}.corrections.{name}"
        return own

    def of_kind(self, *kinds: str) -> Iterable[tuple[str, Correction]]:
        return [(name, correction) for name, correction in self.listed.items() if correction.kind in kinds]

    def is_single(self, name: str, quote: str, matches: int) -> bool:
        if matches != 1:
            self.failed.append(FailedCorrection(name, self.origins[name], quote, matches, name in self.carried))
        return matches == 1

    def locate(self, texts: Sequence[str], *kinds: str) -> list[tuple[Correction, Place]]:
        wanted = self.of_kind(*kinds)
        searched = Texts(texts if wanted else ())
        found = [(name, correction, searched.find(correction.old)) for name, correction in wanted]
        return [(c, places[0]) for name, c, places in found if self.is_single(name, c.old, len(places))]
