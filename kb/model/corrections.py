"""Choose the corrections that apply to a version of a document, and find the one place that each quotes."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import PurePath

from kb.model import Block, Document, FailedCorrection
from kb.model.pack import Correction, KnownDocument, Pack
from kb.text.normalise import name_key

EDITS = "edits.yml"
_ON_BLOCKS = ("skip", "split", "join", "question", "level", "names", "lists", "omit")
_ON_ENTRIES = ("kind", "subject")  # these are located among the blocks only if they have a `match`
_ALIKE = {" ": " +", "-": "[-‐‑–] ?", "'": "['’]", "’": "['’]", **dict.fromkeys('"“”', '["“”]')}


def is_from_editor(pack_file: str) -> bool:
    """Whether the editing pages wrote this file: `edits.yml`, or the fixes of one version beside it."""
    return PurePath(pack_file).name.startswith("edits.")


def pattern(quote: str, flags: int = 0) -> re.Pattern[str]:
    """Matches the quote in any re-saved copy: with other quotation marks, or "?" for what its encoding lacks."""
    parts = (_ALIKE.get(c) or (re.escape(c) if c.isascii() else f"[{c}?]") for c in quote)
    return re.compile("".join(parts) + (r"(?!\w)" if quote[-1].isalnum() else ""), flags)


@dataclass(frozen=True)
class TextSpan:
    index: int  # which of the texts it is in
    start: int
    end: int


class JoinedTexts:
    """Several texts, searched as one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._joined = "\n".join(texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]

    def find(self, quote: str) -> list[TextSpan]:
        places = []
        for match in pattern(quote).finditer(self._joined):
            if not (quote[0].isalnum() and self._joined[match.start() - 1 : match.start()].isalnum()):
                index = bisect_right(self._starts, match.start()) - 1
                places.append(TextSpan(index, match.start() - self._starts[index], match.end() - self._starts[index]))
        return places


class Blocks:
    """A document's blocks, searched by their words and by the heading that they are under."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks, self._texts = blocks, JoinedTexts([block.text for block in blocks])

    def heading_above(self, at: int) -> str:
        return next((block.text for block in reversed(self._blocks[:at]) if block.kind == "heading"), "")

    def find(self, quote: str, under: str | None) -> list[int]:
        """The blocks that have the quote. If it is a whole block, such as a heading, uses in sentences don't count."""
        places = self._texts.find(quote)
        if under:
            places = [place for place in places if name_key(self.heading_above(place.index)) == name_key(under)]
        whole = [place for place in places if place.end - place.start == len(self._blocks[place.index].text.strip())]
        return list(dict.fromkeys(place.index for place in whole or places))


@dataclass
class Corrections:
    """The corrections of one version of one document. One that does not match exactly once is reported, not made."""

    listed: dict[str, Correction] = field(default_factory=dict)  # by name
    origins: dict[str, str] = field(default_factory=dict)  # by name, its file and its keys there
    carried: set[str] = field(default_factory=set)  # the names of corrections carried over from an earlier version
    anchors: dict[str, Block] = field(default_factory=dict)  # by name, where `locate_blocks` found each
    failed: list[FailedCorrection] = field(default_factory=list)

    @classmethod
    def of(cls, document: Document, pack: Pack, follows: Sequence[str] = ()) -> "Corrections":
        """The pack's corrections for this version, and an editor's fixes to the versions that it `follows`."""
        chosen = cls()
        known = pack.documents.get(document.key, KnownDocument()).corrections
        age = {version: at for at, version in enumerate(follows)}
        # Oldest first, so that the later of two on one place wins.
        for name, correction in sorted(known.items(), key=lambda pair: age.get(pair[1].version or "", len(age))):
            file = pack.origins[f"{document.key}/{name}"]
            names_this_version = correction.version in (document.version, document.content_hash)
            if not names_this_version and correction.version in follows and is_from_editor(file):
                chosen.carried.add(name)
            if name in chosen.carried or (names_this_version if correction.version else document.described):
                chosen.listed[name] = correction
                chosen.origins[name] = f"{file}: documents.{document.key}.corrections.{name}"
        return chosen

    def of_kind(self, *kinds: str) -> Iterable[tuple[str, Correction]]:
        return [(name, correction) for name, correction in self.listed.items() if correction.kind in kinds]

    def is_single(self, name: str, quote: str, matches: int) -> bool:
        """Whether a correction matched exactly once. If not, it is added to `failed`."""
        if matches != 1:
            self.failed.append(FailedCorrection(name, self.origins[name], quote, matches, name in self.carried))
        return matches == 1

    def locate(self, texts: Sequence[str], *kinds: str) -> list[tuple[Correction, TextSpan]]:
        """Each correction of these kinds, with the place of its quote in the texts."""
        wanted = [(name, c) for name, c in self.of_kind(*kinds) if not (c.match and c.kind in _ON_ENTRIES)]
        searched = JoinedTexts(texts if wanted else ())
        found = [(name, correction, searched.find(correction.old)) for name, correction in wanted]
        return [(c, places[0]) for name, c, places in found if self.is_single(name, c.old, len(places))]

    def locate_blocks(self, blocks: Sequence[Block]) -> list[tuple[Correction, int]]:
        """Each correction that changes how blocks are cut, with the index of its block."""
        wanted = [(n, c) for n, c in self.listed.items() if c.kind in _ON_BLOCKS or (c.match and c.kind in _ON_ENTRIES)]
        searched = Blocks(blocks if wanted else ())
        located = []
        for name, correction in wanted:
            found = searched.find(correction.old, correction.under)
            which, count = map(int, (correction.match or "1 of 1").split(" of "))
            if count > 1:  # if there are now more or fewer, nobody can say which was meant
                found = found[which - 1 : which] if len(found) == count else []
            if self.is_single(name, correction.old, len(found)):
                self.anchors[name] = blocks[found[0]]
                located.append((correction, found[0]))
        return located
