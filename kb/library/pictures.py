"""Find the picture files in a folder, and the one that shows a card."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from kb.library.names import ARCHIVE
from kb.model import Entry
from kb.text.normalise import name_key

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
_COUNTER = re.compile(r"\d{1,3}")  # each set of cards may count from 1, so such a number alone names no card


def pictures_in(folder: Path | str, depth: int = 8) -> list[str]:
    """The picture files, down to `depth` folders below. No link is followed, so nothing outside is found."""
    found = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            if entry.is_dir(follow_symlinks=False):
                found += pictures_in(entry.path, depth - 1) if depth and entry.name != ARCHIVE else []
            elif entry.name.lower().endswith(SUFFIXES) and entry.is_file(follow_symlinks=False):
                found.append(entry.path)
    return sorted(found)


class _PictureFiles:
    """Picture files by name. A path from a card list is only looked up here, and never opened."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for path in map(Path, paths):
            self._by_stem[name_key(path.stem)].append(path)
        self._by_stem.pop("", None)

    def of_card(self, card: Entry, is_name_shared: bool) -> Path | None:
        """The file that the card's list names, else one named by its code, else by its name if that is unique."""
        codes = [code for named in card.named[:1] for code in named.codes if not _COUNTER.fullmatch(code)]
        names = [] if is_name_shared else [card.title or ""]
        by_file = (self._named(listed) for listed in card.listed_pictures)
        by_word = (_only_one(self._by_stem.get(name_key(word), [])) for word in (*codes, *names))
        return next(filter(None, by_file), None) or next(filter(None, by_word), None)

    def _named(self, listed: str) -> Path | None:
        """The file with this name whose folders agree best with the listed path: each set may have its own 1.png."""
        wanted = PurePosixPath(unquote(listed.partition("?")[0]).replace("\\", "/"))
        files = self._by_stem.get(name_key(wanted.stem), [])
        agreement = {path: len(list(_same_folders(wanted.parent.parts, path.parent.parts))) for path in files}
        least = 1 if wanted.parent.name and _COUNTER.fullmatch(wanted.stem) else 0
        best = max([least, *agreement.values()])
        return _only_one([path for path in files if agreement[path] == best])


def _same_folders(one: Sequence[str], other: Sequence[str]) -> Iterator[str]:
    """The folders that two paths share, from the innermost outwards."""
    for name, other_name in zip(reversed(one), reversed(other), strict=False):
        if name.lower() != other_name.lower():
            return
        yield name


def _only_one(files: Sequence[Path]) -> Path | None:
    """The file, unless several pictures match: a wrong one is worse than none. One in two formats counts once."""
    return files[0] if len({path.with_suffix("") for path in files}) == 1 else None


def files_of_cards(cards: Sequence[Entry], paths: Iterable[str]) -> list[Path | None]:
    """The picture of each card of a list. One that matches two cards is not used, unless the list names it for both."""
    files, titles = _PictureFiles(paths), Counter(name_key(card.title or "") for card in cards)
    found = [files.of_card(card, titles[name_key(card.title or "")] > 1) for card in cards]
    claims: dict[Path | None, set[tuple[str, ...]]] = defaultdict(set)
    for card, path in zip(cards, found, strict=True):
        claims[path].add(card.listed_pictures or (card.title or "", card.text))
    return [path if len(claims[path]) == 1 else None for path in found]
