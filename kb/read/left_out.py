"""The reasons for leaving text out. Such text is reported and never published, and most of it is invisible."""

from kb.model import Block
from kb.text.decode import tidy
from kb.text.styled import Styled

STRUCK = "struck-out text"
DELETED = "tracked deletion"
HIDDEN = "hidden text"
HIDDEN_ROW = "hidden row"
HIDDEN_COLUMN = "hidden column"
HIDDEN_SHEET = "hidden sheet"
COMMENT = "comment"
SAME_COLOUR = "text in the colour of its background"
ATTACHMENT = "attached file"
EARLIER_REVISION = "text of an earlier revision"
FORM_FIELD = "form field"
SCRIPT = "script"
TEMPLATE = "template"
FRONT_MATTER = "front matter"
STORED_DATA = "stored copy of other data"
TEXT_BOX = "text box"
UNREAD_VALUES = "values that are in no entry"
NAVIGATION = "navigation"
PICTURE_LABEL = "label in a picture"
# Anyone who opens the original sees these, so they don't make it private.
IN_PLAIN_SIGHT = (NAVIGATION, PICTURE_LABEL)


def left_out(reason: str, text: str, line: int = 0, end_line: int = 0) -> list[Block]:
    """The block that reports this text, or none if it is blank."""
    words = " ".join(tidy(text).split())
    if not words:
        return []
    return [Block("markup", Styled.of(words), line, end_line or line, left_out=reason)]


def shown(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if not block.left_out]


def unseen(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.left_out]
