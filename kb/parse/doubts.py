"""The places that someone should look at before they trust how a document was read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kb.model import Doubt, Entry
from kb.parse.entries import INCOMPLETE
from kb.parse.nodes import Node
from kb.parse.outline import Outline
from kb.parse.profile import Profile
from kb.text import page_refs
from kb.text.sentences import dangles

_LONG_ANSWER = 2500  # characters, as are the next three
_LONG_PASSAGE = 12000
_BOOK = 15000
_TINY = 3
_MOST_OF_A_BOOK = 0.5
_FEWEST_HEADINGS = 5
_MANY_FAULTS = 0.1  # of the entries
_GARBLED = re.compile(r"\ufffd|[A-Za-z][+\u0370-\u04ff]+[A-Za-z]")
_UNREADABLE = re.compile(r"[\ufffd\ue000-\uf8ff]")


def overloaded(outline: Outline) -> set[Node]:
    """A minor heading that holds most of a book does so because those after it were missed."""
    held = Counter[Node]()
    for node, body in outline.sections:
        if node and not node.block.settled:
            held[node] += sum(len(block.text) for block in body)
    if len(held) < _FEWEST_HEADINGS or held.total() < _BOOK:
        return set()
    return {
        node for node, size in held.items() if size > _MOST_OF_A_BOOK * held.total() and not _is_chapter(node, held)
    }


def _is_chapter(node: Node, others: Counter[Node]) -> bool:
    """A FAQ may well put most of its questions in one chapter."""
    has_questions = any(block.kind == "question" for block in node.body)
    is_outranked = sum(other.rank < node.rank for other in others) > 1
    return has_questions and not (is_outranked or node.is_run_in)


def doubts(entries: Sequence[Entry], outline: Outline, profile: Profile, overloaded: set[Node]) -> list[Doubt]:
    """A doubt is serious if a ruling may be shown wrongly, and so are many small ones together."""
    found = [doubt for entry in entries for doubt in _of_entry(entry, profile)]
    faulty = len({doubt.line for doubt in found if doubt.reason != _LONG})
    if faulty > max(2, _MANY_FAULTS * len(entries)):
        found.append(Doubt(found[0].line, f"{faulty} places in {len(entries)} entries are in doubt", is_serious=True))
    found += _missed_questions(entries)
    for node in overloaded:
        reason = f"the heading “{node.heading.printed}” holds most of the document, so others were probably missed"
        found.append(Doubt(node.heading.line, reason, is_serious=True))
    for node in dict.fromkeys(node for node, _ in outline.sections if node):
        if _GARBLED.search(node.heading.printed):
            found.append(Doubt(node.heading.line, f"the heading “{node.heading.printed}” looks garbled"))
        elif node.is_empty and not node.children:
            found.append(Doubt(node.heading.line, f"nothing stands under the heading “{node.heading.printed}”"))
    return sorted(found, key=lambda doubt: doubt.line)


_LONG = "a very long answer, which may have run on past its end"


def _of_entry(entry: Entry, profile: Profile) -> Iterator[Doubt]:
    last, text = entry.paragraphs[-1], entry.text
    if entry.kind == "card":
        return
    if entry.kind == "note" and entry.part("question"):
        yield Doubt(entry.line, "a question without an answer, kept as a note", is_serious=True)
    if entry.kind == "question":
        yield from _of_answer(entry, profile)
    elif len(text) > _LONG_PASSAGE:
        yield Doubt(entry.line, "a very long passage, in which headings were probably missed", is_serious=True)
    if len(text) <= _TINY and entry.kind not in ("index", "term", "rule"):
        yield Doubt(entry.line, f"the whole entry is “{text}”", is_serious=True)
    if entry.kind in ("clarification", "question") and last.role != "question" and last.content.text.endswith("?"):
        yield Doubt(last.line, "it ends in a question, which may belong to another entry")
    if INCOMPLETE in entry.caveats:
        yield Doubt(entry.line, "part of the erratum seems to be missing")
    elif entry.kind != "index" and last.shape != "row" and (dangles(last.content.text) or text.endswith(":")):
        yield Doubt(last.end_line, "the text seems to be cut off")
    if _UNREADABLE.search(text):
        yield Doubt(entry.line, "it has characters that could not be read")


def _of_answer(entry: Entry, profile: Profile) -> Iterator[Doubt]:
    answer = [paragraph for paragraph in entry.paragraphs if paragraph.role == "answer"]
    if sum(len(paragraph.content) for paragraph in answer) > _LONG_ANSWER:
        yield Doubt(entry.line, _LONG)
    for paragraph in answer[1:]:
        text = paragraph.content.text
        label = profile.markers.opens_answer.match(text)
        if label and ":" in label[0]:
            yield Doubt(paragraph.line, f"the label “{label[0].strip()}” is inside an answer", is_serious=True)
    last = answer[-1]
    if (
        len(answer) > 1
        and last.shape == "paragraph"
        and _looks_like_heading(last.content.text, answer[-2].content.text)
    ):
        yield Doubt(last.line, f"“{last.content.text}” ends an answer, and may be a heading", is_serious=True)


def _looks_like_heading(text: str, before: str) -> bool:
    is_name = text.count(" ") < 5 and (text.isupper() or text.istitle()) and text[-1].isalpha() and ":" not in text
    return (is_name and before.endswith((".", "!"))) or bool(page_refs.OPENS_HEADING.match(text) and before[-1] != ":")


def _missed_questions(entries: Sequence[Entry]) -> Iterator[Doubt]:
    found = sum(entry.kind == "question" for entry in entries)
    paragraphs = [paragraph for entry in entries for paragraph in entry.paragraphs]
    asking = [p for p in paragraphs if p.role != "question" and p.content.text.endswith("?")]
    if len(asking) >= max(3, found / 5, len(paragraphs) / 40):
        reason = f"{len(asking)} paragraphs end in “?” and were not read as questions; this is the first"
        yield Doubt(asking[0].line, reason, is_serious=True)
