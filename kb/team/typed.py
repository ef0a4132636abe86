"""What someone has typed, tidied and within its limit."""

from kb.errors import KbError
from kb.text.decode import tidy


def one_line(text: str, label: str, most: int) -> str:
    return _within(" ".join(tidy(text).split()), label, most)


def paragraphs(text: str, label: str, most: int) -> str:
    lines = (" ".join(line.split()) for line in tidy(text).split("\n"))
    return _within("\n".join(filter(None, lines)), label, most)


def markdown(text: str, label: str, most: int) -> str:
    """With its blank lines and indents, which have a meaning there."""
    return _within("\n".join(line.rstrip() for line in tidy(text).split("\n")).strip(), label, most)


def _within(text: str, label: str, most: int) -> str:
    if len(text) > most:
        raise KbError(f"{label}: at most {most:,} characters, and this has {len(text):,}.")
    return text
