"""Split text into sentences, and tell whether a text ends a sentence or stops half-way."""

import re
from collections.abc import Iterator

FUNCTION_WORDS = frozenset("a an the of to in on at by for from with and or my his her its their as into".split())
_CLOSERS = " \"'”’»)]"
_SENTENCE_END = re.compile(
    r"""(?<!\be\.g) (?<!\bi\.e) (?<!\bvs) (?<!\bpp) (?<!\bpg) (?<!\b[A-Za-z])  # not after an abbreviation or an initial
    [.!?] ["'”’»)]*
    (?= [ ]+ ["“‘(\[]? [^\sa-z] )                                              # the next word is not in lower case
    """,
    re.VERBOSE,
)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end
        start = end


def is_finished(text: str) -> bool:
    """Whether the text ends a sentence, or ends in a closing bracket or a table's bar."""
    return ends_sentence(text) or text.endswith((")", "|"))


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", ":", ";", "…", "。", "？"))


def dangles(text: str) -> bool:
    """Whether the text is clearly cut off: after a word such as "of" or "the", or inside a hyphenated word."""
    return text.rpartition(" ")[2] in FUNCTION_WORDS or (text.endswith("-") and text[-2:-1].isalpha())
