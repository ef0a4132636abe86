"""Apply the corrections that change how a document is split into entries. They act on blocks, before the outline."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from kb.model import Block, OutlineFix
from kb.model.corrections import Corrections
from kb.text.styled import Styled

_OF_THE_OUTLINE = ("level", "names", "lists")
_OF_TEXT = ("paragraph", "item", "answer")
_END_AN_ENTRY = ("heading", "source", "index", "term")


def block_rule(corrections: Corrections) -> Callable[[list[Block]], Iterable[Block]]:
    """The corrections as a rule for the parser. All are located before any is applied, so that none moves another."""

    def pack_correction(blocks: list[Block]) -> Iterator[Block]:
        cuts: dict[int, str] = {}
        fixed = list(blocks)
        for order, (correction, at) in enumerate(corrections.locate_blocks(blocks)):
            if correction.kind in _OF_THE_OUTLINE:
                fix = OutlineFix(order, correction.kind, correction.new, correction.same_style)
                fixed[at] = replace(fixed[at], fixes=(*fixed[at].fixes, fix))
            elif correction.kind in ("skip", "split", "join", "question"):
                cuts[at] = correction.kind
        pieces = [[block] for block in fixed]
        for at, cut in sorted(cuts.items()):
            _CUTS[cut](pieces, at)
        return (block for piece in pieces for block in piece)

    return pack_correction


def _skip(pieces: list[list[Block]], at: int) -> None:
    pieces[at] = []


def _split(pieces: list[list[Block]], at: int) -> None:
    line = pieces[at][0].line
    pieces[at].insert(0, Block("break", Styled(), line, line))


def _join(pieces: list[list[Block]], at: int) -> None:
    """Join the entry that begins here to the one before. A heading between them becomes part of the text."""
    was_question = pieces[at][0].kind == "question"
    pieces[at] = [_as_text(block) for block in pieces[at]]
    for piece in reversed(pieces[:at]):
        has_text = any(block.kind not in ("break", "heading") for block in piece)
        piece[:] = [_as_text(b) if b.kind in _END_AN_ENTRY else b for b in piece if has_text or b.kind != "break"]
        if has_text:
            break
    if not was_question:
        return
    for piece in pieces[at + 1 :]:
        if piece and piece[0].kind in ("answer", "question", "break", *_END_AN_ENTRY):
            if piece[0].kind == "answer":
                piece[0] = _as_text(piece[0])
            break


def _question(pieces: list[list[Block]], at: int) -> None:
    """Make this block a question. Its answer is what follows its question mark, or else the next paragraph."""
    block = replace(pieces[at][0], kind="question", level=0, found_as="")
    end = block.text.rfind("? ") + 1
    following = pieces[at + 1] if pieces[at + 1 :] else []
    if end and not block.text.endswith("?"):
        answer = replace(block, kind="answer", content=block.content[end + 1 :], marker="")
        pieces[at] = [replace(block, content=block.content[:end]), answer]
    elif following and following[0].kind in _OF_TEXT:
        pieces[at] = [block]
        # An empty answer says that the list after it is one.
        following.insert(0, Block("answer", Styled(), following[0].line, following[0].line))


def _as_text(block: Block) -> Block:
    return block if block.kind in ("item", "row") else replace(block, kind="paragraph", level=0, found_as="")


_CUTS = {"skip": _skip, "split": _split, "join": _join, "question": _question}
