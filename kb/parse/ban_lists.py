"""Bans in a document of prose: names under a heading or a sentence that gives their status, or beside it in a table."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.model import Block, Entry
from kb.model.legality import Listing
from kb.text.statuses import Label, format_name, only_status, status_label

_HINT = re.compile(r"ban|restri|limit|forbid|suspend|prohib|proib|interdit|verbot|vietat|禁止|制限", re.IGNORECASE)
_IN_FORMAT = re.compile(r"\b(?:in|for|from) (?:the )?((?:[A-Z][\w-]*)(?: [A-Z\d][\w-]*){0,3})")
_FORMAT_LINE = re.compile(r"(?:format|name) ?: ?(.{1,40})", re.IGNORECASE)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_CODE = re.compile(r"(?=.*\d)[A-Za-z\d/-]{3,16}")
_MOST_WORDS, _MOST_IN_HEADING, _MOST_BETWEEN = 10, 6, 2  # the last counts paragraphs before the first name

_Found = tuple[int, str, Listing]  # its line, and the heading above its section


def with_ban_lists(entries: Sequence[Entry], blocks: Sequence[Block]) -> Sequence[Entry]:
    """Each listing goes with the entry that has its line. Only the game's card lists can confirm them."""
    if not entries or not any(_HINT.search(block.text) for block in blocks if not block.settled):
        return entries
    found = list(_listings([block for block in blocks if block.text and not block.left_out]))
    has_formats = len({above for _, above, _ in found}) > 1
    # An announcement releases cards by name. A whole list only leaves them out.
    is_whole = all(listing.status != "released" for _, _, listing in found)
    ends, own = [entry.end_line for entry in entries], defaultdict(list)
    for line, above, listing in found:
        name = listing.format or (above if has_formats else "")
        own[min(bisect_left(ends, line), len(ends) - 1)].append(
            replace(listing, format=name, is_whole=is_whole, is_guess=True)
        )
    return [replace(entry, listings=tuple(own[at])) if at in own else entry for at, entry in enumerate(entries)]


def _listings(blocks: Sequence[Block]) -> Iterator[_Found]:
    opened: Listing | None = None
    above, stated, level, between, has_names = "", "", 0, 0, False
    for block in blocks:
        text = block.text.strip()
        if named := _FORMAT_LINE.fullmatch(text):
            stated = format_name(named[1])
        if block.kind == "row" and (row := _row(text, opened)):
            yield block.line, above, row
        elif (inline := list(_inline(text))) and block.kind != "heading":
            yield from ((block.line, above, replace(own, format=own.format or stated)) for own in inline)
            opened = None
        elif opening := _opening(block):
            is_same = opened and not has_names and opened.status == opening.status
            opened = replace(opening, format=opening.format or (opened.format if opened and is_same else stated))
            level, between, has_names = level if is_same else block.level, 0, False
        elif block.kind == "heading":
            # A deeper heading divides the list, as by colour or type.
            if not (opened and 0 < level < block.level):
                opened, above = None, text if text.count(" ") < _MOST_IN_HEADING else ""
        elif opened and _is_name(block):
            has_names = True
            yield from ((block.line, above, replace(opened, name=name.strip())) for name in text.split("\n"))
        elif block.kind != "row":
            between += 1
            opened = None if has_names or between > _MOST_BETWEEN else opened


def _said(text: str) -> Label | None:
    """ "Forbidden Tower" is a place, and "Legal sets" lists no cards."""
    label = status_label(_ASIDE.sub("", text))
    is_telling = label and label.status not in (None, "legal") and (label.is_plain or not label.rest)
    return label if is_telling else None


def _opening(block: Block) -> Listing | None:
    text = block.text.strip()
    is_short = _ASIDE.sub("", text).count(" ") < _MOST_IN_HEADING and not text.endswith(".")
    label = _said(text) if is_short or text.endswith(":") else None
    if not (label and label.status) or "?" in text or block.kind == "row":
        return None
    is_heading = is_short and (block.kind == "heading" or not label.rest or text.endswith(":"))
    if not (is_heading or text.endswith(":")):
        return None
    where = _IN_FORMAT.search(text)
    is_name = is_heading and label.rest[:1].isupper()
    aside = _ASIDE.search(text)
    detail = aside[1][:1].upper() + aside[1][1:] if aside and label.status == "restricted" else label.term
    name = where[1].removesuffix(" Format") if where else label.rest if is_name else ""
    return Listing(label.status, format=name, detail=detail)


def _inline(text: str) -> Iterator[Listing]:
    """ "Banned: Ferry; Salt Barge"."""
    head, _, names = text.partition(":")
    label = _said(head) if head.count(" ") < _MOST_IN_HEADING and names.strip() else None
    if label and label.status:
        listing = Listing(label.status, format=label.rest if label.rest[:1].isupper() else "", detail=label.term)
        parts = [name.strip(" .") for name in names.split(";" if ";" in names else ",")]
        if all(name.count(" ") < _MOST_WORDS for name in parts):
            yield from (replace(listing, name=name) for name in parts if name)


def _row(text: str, opened: Listing | None) -> Listing | None:
    cells = [cell.strip() for cell in text.split("\t") if cell.strip()]
    said = [label for label in map(only_status, cells) if label and label.status]
    code = next(filter(_CODE.fullmatch, cells), "")
    names = [cell for cell in cells if cell != code and not only_status(cell) and not cell.isdecimal()]
    # With two statuses, nothing here says which is the old one, or which format each is of.
    if len({label.status for label in said}) > 1 or not (names or code):
        return None
    if said and said[0].status:
        opened = Listing(said[0].status, format=opened.format if opened else "", detail=said[0].term)
    return opened and replace(opened, name="".join(names[:1]), code=code)


def _is_name(block: Block) -> bool:
    if block.kind == "item":
        return True
    return all(line.count(" ") < _MOST_WORDS and not line.endswith((".", ":")) for line in block.text.split("\n"))
