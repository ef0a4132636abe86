"""Which original files the site may offer: those that hold nothing that the site leaves out."""

from collections.abc import Sequence

from kb.model import Block, Document
from kb.model.corrections import Corrections
from kb.read.left_out import IN_PLAIN_SIGHT

_LEFT_OUT = "text that a fix leaves out"


def private_parts(blocks: Sequence[Block], corrections: Corrections) -> tuple[str, ...]:
    """The kinds of text that the file holds and that are not published."""
    found = [block.left_out for block in blocks if block.left_out and block.left_out not in IN_PLAIN_SIGHT]
    if any(name in corrections.anchors for name, _ in corrections.of_kind("omit", "skip")):
        found.append(_LEFT_OUT)
    return tuple(dict.fromkeys(found))


def is_offered(document: Document, owners_choice: bool | None) -> bool:
    if document.withdrawn or not document.content:
        return False
    return not document.private_parts if owners_choice is None else owners_choice


def why_not_offered(document: Document) -> str:
    """The warning for whoever adds a file that has `private_parts`."""
    return (
        f"The site will not offer {document.file_name} for download, because it holds more than is published: "
        f"{', '.join(document.private_parts)}."
    )


def how_to_offer(document: Document) -> str:
    return f"To offer it all the same, run `kb describe {document.game} {document.key} --original offer`."
