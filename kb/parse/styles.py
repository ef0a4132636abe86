"""Describe the style of a possible heading, relative to the document's running text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kb.model import Block, Look
from kb.text.styled import BOLD, ITALIC

Form = Literal[
    "marked",  # the source marks it as a heading
    "line",  # alone on a line
    "page",  # it cites a page
    "run-in",  # the bold or italic opening of a paragraph
    "label",  # a plain "Name:"
]
_FORMS: tuple[Form, ...] = ("marked", "line", "page", "label", "run-in")  # the most prominent first
_SAME_SIZE = 0.9  # sizes within a tenth are one level
_BODY_SIZES = (0.93, 1.065)  # times the commonest size
_MOSTLY = 0.7
_UNSTATED = Look()


class Style(NamedTuple):
    """How a name differs from the running text. A field is empty or 0 where it does not differ."""

    form: Form
    level: int = 0  # the heading level that the source gives
    size: int = 0  # -1 if smaller than the text, and from 1 up for each larger size
    emphasis: int = 0
    is_capitals: bool = False
    face: str = ""
    colour: str = ""
    is_centred: bool = False

    @property
    def is_bare(self) -> bool:
        return self.form == "line" and self.family == Style("line")

    @property
    def is_display(self) -> bool:
        """Whether it looks like a heading wherever it is: it is marked as one, or is in larger type."""
        return self.form == "marked" or self.size > 0

    @property
    def family(self) -> "Style":
        """The style without accidental differences.

        Publishers colour new text, and a full line does not look centred.
        """
        is_colour_alone = not (self.level or self.size or self.emphasis or self.is_capitals or self.face)
        return self._replace(is_centred=False, colour=self.colour if is_colour_alone and self.form == "line" else "")

    @property
    def prominence(self) -> tuple[int, ...]:
        """A sort key that puts the most prominent style first."""
        if self.form == "marked":
            return 0, self.level
        if self.size > 0:
            return 1, -self.size
        is_minor = self.emphasis == ITALIC
        return 2, is_minor, _FORMS.index(self.form), not self.is_capitals


@dataclass(frozen=True)
class BodyStyle:
    """The style of the running text."""

    look: Look
    emphasis: int  # bold or italic, if most of the text has it. It then marks no heading
    larger_sizes: dict[float, int]  # from each larger font size to its `Style.size`
    page_sizes: dict[int, float]  # each page's commonest font size, since a crowded page may be in smaller type

    def style(self, form: Form, block: Block, end: int) -> Style:
        """The style of the block's text up to `end`."""
        if form == "marked":
            return Style(form, block.level)
        name = block.content[:end]
        emphasis = (BOLD * name.is_all(BOLD) or ITALIC * name.is_all(ITALIC)) & ~self.emphasis
        look = block.look or self.look
        if form != "line":
            return Style(form, emphasis=emphasis if form == "run-in" else 0)
        return Style(
            form,
            size=self.size(block),
            emphasis=emphasis,
            is_capitals=name.text.isupper() and sum(map(str.isalpha, name.text)) > 4,
            face="" if look.face == self.look.face else look.face,
            colour="" if look.colour == self.look.colour else look.colour,
            is_centred=look.is_centred,
        )

    def size(self, block: Block) -> int:
        size = block.look.size if block.look else 0
        usual = min(self.look.size, self.page_sizes.get(block.page, self.look.size))
        if 0 < size < _BODY_SIZES[0] * usual:
            return -1
        return self.larger_sizes.get(size, 0)


def body_of(blocks: Sequence[Block]) -> BodyStyle:
    sizes, faces, colours = Counter[float](), Counter[str](), Counter[str]()
    on_pages = Counter[tuple[int, float]]()
    for block in blocks:
        look = block.look or _UNSTATED
        on_pages[block.page, look.size] += len(block.content) * bool(look.size)
        sizes[look.size] += len(block.content)
        faces[look.face] += len(block.content)
        colours[look.colour] += len(block.content)
    usual = Look(
        max(sizes, key=sizes.__getitem__, default=0),
        max(faces, key=faces.__getitem__, default=""),
        max(colours, key=colours.__getitem__, default=""),
    )
    plain = [block for block in blocks if "?" not in block.text and len(block.content) > 80]
    emphasis = sum(
        style
        for style in (BOLD, ITALIC)
        if len(plain) > 9 and sum(block.content.is_all(style) for block in plain) > _MOSTLY * len(plain)
    )
    page_sizes = {page: size for (page, size), _ in reversed(on_pages.most_common())}
    # A web page that states no size for its text gets the browser's 12 points.
    smallest = _BODY_SIZES[1] * (usual.size or 12)
    return BodyStyle(usual, emphasis, _size_levels([size for size in sizes if size > smallest]), page_sizes)


def _size_levels(sizes: list[float]) -> dict[float, int]:
    groups: list[list[float]] = []
    for size in sorted(sizes, reverse=True):
        if groups and size >= _SAME_SIZE * groups[-1][0]:
            groups[-1].append(size)
        else:
            groups.append([size])
    return {size: len(groups) - at for at, group in enumerate(groups) for size in group}
