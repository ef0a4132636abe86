"""Whether a piece of text is a whole sentence, or stops half-way."""

import re
from collections.abc import Iterator

FUNCTION_WORDS = frozenset("a an the of to in on at by for from with and or my his her its their as into".split())
_CLOSERS = " \"'”’»)]"
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bpp)(?<!\bpg)(?<!\b[A-Za-z])[.!?][\"'”’»)]*(?= +[\"“‘(\[]?[^\sa-z])"
)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end
        start = end


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence or a bracket does."""
    return ends_sentence(text) or text.endswith((")", "|"))


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", ":", ";", "…", "。", "？"))


def dangles(text: str) -> bool:
    """Whether the text stops where none can: after "of the", or half-way through a hyphenated word."""
    return text.rpartition(" ")[2] in FUNCTION_WORDS or (text.endswith("-") and text[-2:-1].isalpha())
