"""What a reader makes of a file, in short."""

from kb.read import read
from kb.text.styled import BOLD, ITALIC


def blocks(name, content):
    return read(name, content.encode() if isinstance(content, str) else content)


def visible(name, content):
    return [block for block in blocks(name, content) if block.kind not in ("markup", "break")]


def texts(name, content):
    return [f"{block.marker} {block.text}" if block.marker else block.text for block in visible(name, content)]


def left_out(name, content):
    return [(block.left_out, block.text) for block in blocks(name, content) if block.left_out]


def rows(name, content):
    return [block.text.split("\t") for block in blocks(name, content) if block.kind == "row"]


def emphasis(name, content):
    names = {BOLD: "bold", ITALIC: "italic", BOLD | ITALIC: "both"}
    return [
        (names[style], block.text[start:end].strip())
        for block in visible(name, content)
        for start, end, style in block.content.runs()
    ]
