"""Cut a line of a player's list into the names in it. `static/copy/lists.js` does the same in a browser."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, product, zip_longest

from kb.model.subject_names import Names, label
from kb.text.normalise import name_key

# What ends one name on a line.
BREAK = re.compile(
    r"[,;:()\[\]{}+|=/\t•]"
    r"| [-–—&] "
    r"| (with|and|w(?=/))\b"  # captured, since it may be part of a name
    r"|(?<=[a-z]{3})[×*-](?=\d)",  # the sign in "Rower*3"
    re.IGNORECASE,
)
_UNITS = "pts?|points?|ap|pa|gc|gp|gold|crowns|each|models?|copies"
# A count, a cost, a rating or a bullet: "3x", "x3", "45pts", "X", "*".
_AMOUNT = rf"x?\d[\d.'\"×*-]*(?:x|{_UNITS})?"
NUMBER = re.compile(rf"^\W*(?:{_AMOUNT}|x)?\W*$", re.IGNORECASE)
# A unit that follows a number as a word of its own. With a capital, most of these would begin a name: "3 Gold Barges".
UNIT = re.compile(rf"^(?:{_UNITS}|Pts?|PTS|Points|AP|PA|GC|GP)\W*$")
_STAT_LABEL = "(?:[A-Z]{1,3}|[A-Z][a-z])"
_STAT_VALUE = r"(?:\d[\d./+\"-]*|-(?!\w))"
# "MOV 10", "ATT/STR: 3/5" or "Ld -".
STAT = re.compile(rf"\b({_STAT_LABEL})(?:/{_STAT_LABEL})* ?[:=]? ?{_STAT_VALUE}")
# Five or more labels in a row, as at the top of a table of stats.
STAT_HEADINGS = re.compile(rf"\b(?:{_STAT_LABEL}\s+){{4,}}{_STAT_LABEL}\b")
MOST_JOINED = 3  # stretches of words in one name, as in "Oda, the Loud (unit)"
MOST_NUMBERS = 2  # at either end of a name, as in "24/7 Watch"

Span = tuple[int, int]


def names_in(line: str, names: Names) -> Iterator[str]:
    """The names on the line, without counts, costs and stats. A known name keeps its own numbers and commas."""
    chunks, stretches = _chunks(_without_stats(line, names))
    position = 0
    while position < len(stretches):
        text, used = _first_name(chunks, stretches, position, names)
        yield text
        position += used


def _without_stats(line: str, names: Names) -> str:
    """The line with commas in place of its stats. It takes two stats, since one may be a unit and its cost."""
    line = STAT_HEADINGS.sub(",", line)
    if len(STAT.findall(line)) < 2:
        return line
    return STAT.sub(lambda stat: stat[0] if names.all(stat[1]) else ",", line)


def _chunks(line: str) -> tuple[list[str], list[Span]]:
    """The line's words and numbers, and where each stretch of words starts and ends among them."""
    chunks: list[str] = []
    is_word: list[bool] = []
    parts = BREAK.split(line)
    # A break is an empty chunk, or the "and" that it was, which may be part of a name.
    for piece, between in zip_longest(parts[::2], parts[1::2]):
        follows_number = False
        for chunk in piece.split():
            follows_number = bool(NUMBER.match(chunk) or (follows_number and UNIT.match(chunk)))
            chunks.append(chunk)
            is_word.append(not follows_number)
        chunks.append(between or "")
        is_word.append(False)
    runs = (list(run) for are_words, run in groupby(range(len(chunks)), is_word.__getitem__) if are_words)
    return chunks, [(run[0], run[-1] + 1) for run in runs]


def _first_name(chunks: Sequence[str], stretches: Sequence[Span], position: int, names: Names) -> tuple[str, int]:
    """The longest known name that begins at this stretch, or else its words, and how many stretches that uses."""
    start, end = stretches[position]
    plain = " ".join(chunks[start:end]).strip(".*_ ")
    before = [chunk for chunk in chunks[stretches[position - 1][1] if position else 0 : start] if chunk]
    for last in reversed(range(position, min(position + MOST_JOINED, len(stretches)))):
        end = stretches[last][1]
        following = stretches[last + 1][0] if last + 1 < len(stretches) else len(chunks)
        after = [chunk for chunk in chunks[end:following] if chunk]
        for left, right in product(range(MOST_NUMBERS, -1, -1), repeat=2):
            text = " ".join([*before[max(0, len(before) - left) :], *chunks[start:end], *after[:right]])
            if name := _broken_name(text, names):
                return name, last - position + 1
    return plain, 1


def _broken_name(text: str, names: Names) -> str | None:
    """The known name that the text spells, if it has a break or a number. "Rope, ladder" is not "Rope ladder"."""
    for subject in names.all(text):
        for name in (label(subject), *subject.names):
            is_broken = BREAK.search(name.removesuffix("/X")) or any(map(NUMBER.match, name.split()))
            if is_broken and name_key(name) == name_key(text):
                return name
    return None
