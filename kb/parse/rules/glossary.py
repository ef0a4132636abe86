"""Find a glossary's terms: names that each have a definition, under "Glossary" or in alphabetical order."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kb.model import Block
from kb.parse import errata
from kb.parse.profile import Profile
from kb.parse.vocabulary import CALLOUT, is_glossary, is_glossary_title
from kb.text.sentences import is_finished
from kb.text.styled import BOLD, ITALIC

_LONGEST_TERM = 7  # words
_LONGEST_TITLE = 9
_LONGEST_DEFINITION = 12  # blocks
_FEWEST_TERMS = 2
_LABEL = re.compile(r"\w[^:.;?!]{0,70}?(?= ?: | [-–—] |—)")
_SEPARATOR = re.compile(r"\s*(?:[:.\t]|[-–—])?\s*")


class _Term(NamedTuple):
    at: int  # the index of its block
    form: tuple[str, int, str]  # its layout, and its block's level and kind
    end: int  # where the term ends in its block


def glossary(blocks: list[Block], profile: Profile) -> Iterator[Block]:
    """Turn a glossary's terms into headings.

    Terms that the source already marks as headings are left to the outline.
    """
    runs = [run for run in _runs(blocks) if _is_glossary(run, blocks)]
    terms = {term.at: term for run in runs for term in run}
    # In plain text, only a short line before and after a glossary shows where it begins and ends.
    titles = {_title_before(blocks, run[0].at) for run in runs}
    edges: set[int | None] = {
        at for at in titles if at is not None and is_glossary_title(blocks[at].text) and not blocks[at].look
    }
    edges |= {_title_after(blocks, run[-1].at) for run in runs if run[0].form[0] == "line"}
    for at, block in enumerate(blocks):
        if at in terms:
            yield from _split(block, terms[at].end)
        elif at in edges and block.kind == "paragraph":
            yield replace(block, kind="heading", found_as="part")
        else:
            yield block


def _runs(blocks: Sequence[Block]) -> list[list[_Term]]:
    """Group the possible terms into runs: of one form, with no heading or long passage between them."""
    runs: dict[tuple[str, int, str], list[list[_Term]]] = defaultdict(list)
    barrier = -1
    for at, block in enumerate(blocks):
        # one letter is a divider
        if block.kind in ("question", "rule") or (block.kind == "heading" and len(block.text) > 1):
            barrier = at
        elif term := _term(blocks, at):
            of_form = runs[term.form]
            if not of_form or of_form[-1][-1].at < max(barrier, at - _LONGEST_DEFINITION):
                of_form.append([])
            of_form[-1].append(term)
    return [run for of_form in runs.values() for run in of_form]


def _term(blocks: Sequence[Block], at: int) -> _Term | None:
    block, following = blocks[at], blocks[at + 1 : at + 2]
    text, style = block.text, block.content.styles[0] & (BOLD | ITALIC) if block.text else 0
    if block.kind not in ("paragraph", "item", "row") or not text or CALLOUT.match(text) or block.marker[:1].isalnum():
        return None
    if block.kind == "row":
        form, end = "row", text.find("\t") if text.count("\t") == 1 else 0
    elif _is_title(block):
        is_defined = following and following[0].kind != "heading" and not _is_title(following[0])
        is_close = following and following[0].line == block.end_line + 1 and not block.continues
        form, end = "line", len(text) if is_defined and is_close and block.look is None and not style else 0
    elif style and not block.content.is_all(style):
        form, end = "run-in", len(text[: block.content.lead(style)].rstrip(" :.–—-"))
    else:
        form, end = "label", label.end() if (label := _LABEL.match(text)) else 0
    is_term = end and text[:end].count(" ") < (_LONGEST_TITLE if form == "line" else _LONGEST_TERM)
    return _Term(at, (form, block.level, block.kind), end) if is_term and "?" not in text[:end] else None


def _is_title(block: Block) -> bool:
    is_open = not is_finished(block.text) or block.text.endswith(")")
    return (
        block.kind == "paragraph"
        and block.text.count(" ") < _LONGEST_TITLE
        and is_open
        and not _LABEL.match(block.text)
    )


def _is_glossary(run: Sequence[_Term], blocks: Sequence[Block]) -> bool:
    if len(run) < _FEWEST_TERMS:
        return False
    definitions = [_split(blocks[term.at], term.end)[1:] or [blocks[term.at + 1]] for term in run]
    are_sentences = sum(
        definition.text.count(" ") > 2 and not errata.sounds_like_erratum(definition.text)
        for (definition,) in definitions
    )
    if are_sentences < len(run) / 2:
        return False
    title = _title_before(blocks, run[0].at)
    names = [blocks[term.at].text[: term.end] for term in run]
    return is_glossary(
        "" if title is None else blocks[title].text, names, [definition.text for (definition,) in definitions]
    )


def _title_before(blocks: Sequence[Block], start: int) -> int | None:
    """The index of a title shortly before `start`. An introduction or a letter of the alphabet may come between."""
    near = range(start - 1, max(-1, start - 5), -1)
    titles = (at for at in near if (blocks[at].kind == "heading" or _is_title(blocks[at])) and len(blocks[at].text) > 1)
    return next(titles, None)


def _title_after(blocks: Sequence[Block], last: int) -> int | None:
    near = range(last + 1, min(len(blocks), last + _LONGEST_DEFINITION))
    return next((at for at in near if _is_title(blocks[at]) and not blocks[at].continues), None)


def _split(block: Block, end: int) -> list[Block]:
    """The term as a heading, and its definition if that is on the same line."""
    term = replace(block, kind="heading", content=block.content[:end], marker="", level=0, found_as="term")
    separator = _SEPARATOR.match(block.text, end)
    rest = block.content[separator.end() if separator else end :]
    if not rest.text:
        return [term]
    return [replace(term, end_line=block.line), replace(block, kind="paragraph", content=rest, marker="", level=0)]
