"""The parts of an entry's text that identify it, however its document is cut into entries."""

import re

from kb.model import Entry
from kb.text import page_refs
from kb.text.normalise import words

_OPENING = 8  # words
_SHORT = 30  # words. A longer text is not repeated by chance
# "Can this spell be cast twice?" and "This item is free." mean something different under each heading.
_POINTS_AT_HEADING = re.compile(r"\b(?:this|these|it|its)\b", re.IGNORECASE)
_RUN_IN_NAME = re.compile(r"[^.?!:\n]{2,40}?(?= [-–—] |: |\n)")


def opening(entry: Entry) -> str:
    """The entry's first paragraph, and as many more as it takes to tell it from other entries."""
    found = ""
    for paragraph in entry.paragraphs:
        found += f"{paragraph.content.text}\n"
        if len(words(found)) >= _OPENING:
            break
    return found


def with_headings(entry: Entry) -> str:
    """The entry's headings and then its text, since a fix can turn either into the other."""
    return "\n".join([*(heading.printed for heading in entry.headings), entry.wording])


def leans_on_heading(entry: Entry) -> bool:
    """Whether the entry refers to its heading by a word such as "this", and so means something else under another."""
    if question := entry.part("question"):
        return bool(_POINTS_AT_HEADING.search(question))
    return bool(_POINTS_AT_HEADING.match(entry.wording))


def numbered_name(entry: Entry) -> str:
    """A name such as "item 12" that heads or opens a short entry, or else "".

    Lists of numbered things repeat whole sentences, so only the name tells them apart.
    """
    run_in = _RUN_IN_NAME.match(entry.wording)
    names = [*([run_in[0]] if run_in else []), *(heading.name for heading in entry.headings[-1:])]
    numbered = [name for name in names if any(map(str.isdigit, name)) and not page_refs.cited(name)]
    return " ".join(words(numbered[0])) if numbered and len(words(opening(entry))) <= _SHORT else ""
