"""Running headers, running footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kb.read.pdf.glyphs import Page, Run

_PAGE_NUMBER = re.compile(r"(?:(?:page|seite) )?[-– ]*\d{1,4}[-– ]*(?:(?:/|of|sur|von) ?\d{1,4})?", re.IGNORECASE)
_EDGE = 0.05  # of the page's height, from its first line or its last
_TEXT_GAP = 1.6  # times the type size: nearer than this to the next line, a line is part of the text


def furniture(pages: Sequence[Page]) -> set[Run]:
    """What stands apart at the top or bottom, and is a number or recurs there; and what is printed sideways."""
    found = {run for page in pages for run in page.runs if not run.is_upright}
    recurring: dict[tuple[str, int], list[Run]] = defaultdict(list)
    for run in (run for page in pages for run in _at_the_edges(page)):
        recurring[re.sub(r"[\d\s]+", "", run.content.text), round(run.y / 6)].append(run)
        found |= {run} if _PAGE_NUMBER.fullmatch(run.content.text) else set()
    for (text, _), runs in recurring.items():
        # Two pages may both end in "A: Yes." by chance.
        if len({run.page for run in runs}) >= max(2, len(pages) / 4) and not re.match(r"[QARF][:.]|(?:Yes|No)\b", text):
            found.update(runs)
    return found


def _at_the_edges(page: Page) -> list[Run]:
    runs = sorted((run for run in page.runs if run.is_upright), key=lambda run: run.y)
    return [*_apart(runs, page.height), *_apart(runs[::-1], page.height)]


def _apart(runs: Sequence[Run], height: float) -> Sequence[Run]:
    """The runs before the last wide gap that lies near this edge."""
    end = 0
    for at, run in enumerate(runs[:-1]):
        if abs(run.y - runs[0].y) > height * _EDGE:
            break
        if abs(runs[at + 1].y - run.y) > _TEXT_GAP * min(run.size, runs[at + 1].size):
            end = at + 1
    return runs[:end]
