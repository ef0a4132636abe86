"""Clean up text that was typed into a form, and check its length."""

from kb.errors import KbError
from kb.text.decode import tidy


def one_line(text: str, label: str, most: int) -> str:
    return _within(" ".join(tidy(text).split()), label, most)


def paragraphs(text: str, label: str, most: int) -> str:
    lines = (" ".join(line.split()) for line in tidy(text).split("\n"))
    return _within("\n".join(filter(None, lines)), label, most)


def markdown(text: str, label: str, most: int) -> str:
    """Clean up Markdown, keeping its blank lines and indents, which have a meaning there."""
    return _within("\n".join(line.rstrip() for line in tidy(text).split("\n")).strip(), label, most)


def whole_number(text: str) -> int:
    """The number in a field or a parameter, or 0 if it has none of a sensible size."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _within(text: str, label: str, most: int) -> str:
    if len(text) > most:
        raise KbError(f"{label}: at most {most:,} characters, and this has {len(text):,}.")
    return text
