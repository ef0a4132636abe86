"""The number that is printed on each page, which errata and judges cite."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from kb.read.pdf.runs import Run

_NUMBER = re.compile(r"(?:(?:page|seite) )?[-– ]*(\d{1,4})[-– ]*(?:(?:/|of|sur|von) ?\d{1,4})?", re.IGNORECASE)


def is_page_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def printed_numbers(margins: Iterable[Run]) -> dict[int, int]:
    """By the page's place in the file. A number counts only if another page's is as far from its own place."""
    offsets = {(run.page, int(found[1]) - run.page) for run in margins if (found := _NUMBER.fullmatch(run.text))}
    uses = Counter(offset for _, offset in offsets)
    known = {
        page: offset for page, offset in sorted(offsets, key=lambda pair: (uses[pair[1]], pair)) if uses[offset] > 1
    }
    for page, following in pairwise(sorted(known)):
        if known[page] == known[following]:  # a page between the two may have no number on it
            known |= dict.fromkeys(range(page, following), known[page])
    return {page: page + offset for page, offset in known.items()}
