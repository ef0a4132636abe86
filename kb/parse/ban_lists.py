"""Find ban lists in prose: card names under a heading or a sentence that gives their status, or in a table row."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kb.model import Block, Entry
from kb.model.legality import Listing
from kb.text.statuses import Label, format_name, only_status, status_label

_HINT = re.compile(r"ban|restri|limit|forbid|suspend|prohib|proib|interdit|verbot|vietat|禁止|制限", re.IGNORECASE)
_IN_FORMAT = re.compile(r"\b(?:in|for|from) (?:the )?((?:[A-Z][\w-]*)(?: [A-Z\d][\w-]*){0,3})")  # "in Standard"
_FORMAT_LINE = re.compile(r"(?:format|name) ?: ?(.{1,40})", re.IGNORECASE)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_CODE = re.compile(r"(?=.*\d)[A-Za-z\d/-]{3,16}")
_MOST_WORDS = 10  # in a card's name
_MOST_IN_HEADING = 6  # words
_MOST_BETWEEN = 2  # paragraphs between a list's opening and its first name

_Found = tuple[int, str, Listing]  # a line number, the heading above its section, and the listing


def with_ban_lists(entries: Sequence[Entry], blocks: Sequence[Block]) -> Sequence[Entry]:
    """Attach each listing to the entry that has its line. They are guesses until the game's card lists confirm them."""
    if not entries or not any(_HINT.search(block.text) for block in blocks if not block.settled):
        return entries
    found = list(_listings([block for block in blocks if block.text and not block.left_out]))
    has_formats = len({above for _, above, _ in found}) > 1
    # Only an announcement of changes names released cards. A complete list just leaves them out.
    is_whole = all(listing.status != "released" for _, _, listing in found)
    ends, by_entry = [entry.end_line for entry in entries], defaultdict(list)
    for line, above, listing in found:
        name = listing.format or (above if has_formats else "")
        by_entry[min(bisect_left(ends, line), len(ends) - 1)].append(
            replace(listing, format=name, is_whole=is_whole, is_guess=True)
        )
    return [
        replace(entry, listings=tuple(by_entry[at])) if at in by_entry else entry for at, entry in enumerate(entries)
    ]


def _listings(blocks: Sequence[Block]) -> Iterator[_Found]:
    open_list: Listing | None = None
    above, stated_format, level, between, has_names = "", "", 0, 0, False
    for block in blocks:
        text = block.text.strip()
        if named := _FORMAT_LINE.fullmatch(text):
            stated_format = format_name(named[1])
        if block.kind == "row" and (row := _row_listing(text, open_list)):
            yield block.line, above, row
        elif (inline := list(_inline_listings(text))) and block.kind != "heading":
            yield from (
                (block.line, above, replace(listing, format=listing.format or stated_format)) for listing in inline
            )
            open_list = None
        elif opening := _list_opening(block):
            is_same = open_list and not has_names and open_list.status == opening.status
            open_list = replace(
                opening, format=opening.format or (open_list.format if open_list and is_same else stated_format)
            )
            level, between, has_names = level if is_same else block.level, 0, False
        elif block.kind == "heading":
            # A deeper heading divides the list, as by colour or type.
            if not (open_list and 0 < level < block.level):
                open_list, above = None, text if text.count(" ") < _MOST_IN_HEADING else ""
        elif open_list and _is_name(block):
            has_names = True
            yield from ((block.line, above, replace(open_list, name=name.strip())) for name in text.split("\n"))
        elif block.kind != "row":
            between += 1
            open_list = None if has_names or between > _MOST_BETWEEN else open_list


def _ban_label(text: str) -> Label | None:
    """The text's status, if it can open a ban list. "Forbidden Tower" is a place, and "Legal sets" lists no cards."""
    label = status_label(_ASIDE.sub("", text))
    opens_list = label and label.status not in (None, "legal") and (label.is_plain or not label.rest)
    return label if opens_list else None


def _list_opening(block: Block) -> Listing | None:
    """The status and format of the list that this heading or sentence opens, if it opens one."""
    text = block.text.strip()
    is_short = _ASIDE.sub("", text).count(" ") < _MOST_IN_HEADING and not text.endswith(".")
    label = _ban_label(text) if is_short or text.endswith(":") else None
    if not (label and label.status) or "?" in text or block.kind == "row":
        return None
    is_heading = is_short and (block.kind == "heading" or not label.rest or text.endswith(":"))
    if not (is_heading or text.endswith(":")):
        return None
    where = _IN_FORMAT.search(text)
    is_name = is_heading and label.rest[:1].isupper()
    aside = _ASIDE.search(text)
    detail = aside[1][:1].upper() + aside[1][1:] if aside and label.status == "restricted" else label.term
    name = label.rest if is_name else ""
    if where:
        name = where[1].removesuffix(" Format")
    return Listing(label.status, format=name, detail=detail)


def _inline_listings(text: str) -> Iterator[Listing]:
    """The listings of a list on one line, such as "Banned: Ferry; Salt Barge"."""
    head, _, names = text.partition(":")
    label = _ban_label(head) if head.count(" ") < _MOST_IN_HEADING and names.strip() else None
    if label and label.status:
        listing = Listing(label.status, format=label.rest if label.rest[:1].isupper() else "", detail=label.term)
        parts = [name.strip(" .") for name in names.split(";" if ";" in names else ",")]
        if all(name.count(" ") < _MOST_WORDS for name in parts):
            yield from (replace(listing, name=name) for name in parts if name)


def _row_listing(text: str, open_list: Listing | None) -> Listing | None:
    cells = [cell.strip() for cell in text.split("\t") if cell.strip()]
    labels = [label for label in map(only_status, cells) if label and label.status]
    code = next(filter(_CODE.fullmatch, cells), "")
    names = [cell for cell in cells if cell != code and not only_status(cell) and not cell.isdecimal()]
    # Skip a row with two statuses: nothing here says which is the old one, or which format each belongs to.
    if len({label.status for label in labels}) > 1 or not (names or code):
        return None
    if labels and labels[0].status:
        open_list = Listing(labels[0].status, format=open_list.format if open_list else "", detail=labels[0].term)
    return open_list and replace(open_list, name="".join(names[:1]), code=code)


def _is_name(block: Block) -> bool:
    if block.kind == "item":
        return True
    return all(line.count(" ") < _MOST_WORDS and not line.endswith((".", ":")) for line in block.text.split("\n"))
