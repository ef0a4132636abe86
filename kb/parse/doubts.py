"""The places that someone should look at before they trust how a document was read."""

import re
from collections.abc import Iterator, Sequence

from kb.model import Doubt, Entry
from kb.parse.outline import Outline
from kb.parse.vocabulary import dangles

_LONG_ANSWER = 2500  # characters
_GARBLED = re.compile(r"\ufffd|[A-Za-z][+\u0370-\u04ff]+[A-Za-z]")


def doubts(entries: Sequence[Entry], outline: Outline) -> list[Doubt]:
    found = [doubt for entry in entries for doubt in _of_entry(entry)]
    for node in {id(node): node for node, _ in outline.sections if node}.values():
        if _GARBLED.search(node.heading.printed):
            found.append(Doubt(node.heading.line, f"the heading “{node.heading.printed}” looks garbled"))
        elif node.is_empty and not node.has_children:
            found.append(Doubt(node.heading.line, f"nothing stands under the heading “{node.heading.printed}”"))
    return sorted(found, key=lambda doubt: doubt.line)


def _of_entry(entry: Entry) -> Iterator[Doubt]:
    last = entry.paragraphs[-1]
    if entry.kind == "note" and entry.part("question"):
        yield Doubt(entry.line, "a question without an answer, kept as a note", is_serious=True)
    if entry.kind == "question" and len(entry.part("answer") or "") > _LONG_ANSWER:
        yield Doubt(entry.line, "a very long answer, which may have run on past its end")
    if entry.kind in ("clarification", "question") and last.role != "question" and last.content.text.endswith("?"):
        yield Doubt(last.line, "it ends in a question, which may belong to another entry")
    if entry.kind != "index" and (dangles(last.content.text) or last.content.text.endswith(":")):
        yield Doubt(last.end_line, "the text seems to be cut off")
    if entry.caveats:
        yield Doubt(entry.line, "part of the erratum seems to be missing")
    if "\ufffd" in entry.text:
        yield Doubt(entry.line, "it has characters that could not be read")
