"""Escape plain text so that a forum shows it as it is, changing as little as possible.

`static/quotes.js` does the same in a browser.
"""

import re
from collections.abc import Callable
from functools import lru_cache

_BREAK = "\u200b"  # invisible, but enough to stop a mention, a tag or a smiley
_ENDS_ADDRESS = r"\s<>\[\]\\\"`"
_ADDRESS = re.compile(rf"(https?://[^{_ENDS_ADDRESS}]*[^{_ENDS_ADDRESS}.,;:!?)'’”])")  # without closing punctuation
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>#|~&]")
_BLOCK_START = re.compile(
    r"""
      ^(?= [-+=] | :- )             # a bullet, a ruled line, a heading's underline, or a table's
    | ^\d+(?= [.)](?!\S) )          # a numbered item
    """,
    re.VERBOSE,
)
_EMOJI = re.compile(r":(?=[\w\\+-]+:)")  # on Discord, a word between colons
_MENTION = re.compile(r"(?<!\w)@(?=\w)|@(?=everyone|here)")
_TAGS = """
    attach b c center clear code color email floatleft floatright font h heading hr i icode img indent ispoiler left
    list media o php plain q quote right s size spoiler sub sup table td th tr u url user youtube"""
# The bracket that opens a BBCode tag. A symbol such as [credit] is not one.
_TAG = re.compile(
    rf"""
    \[ (?= /                                        # any closing tag
         | \w+\ ?= | \w+\ \w+=                      # any tag with a value or an attribute
         | (?: {"|".join(_TAGS.split())} | [*-] ) \]  # a known tag
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The first character of a smiley.
_SMILEY = re.compile(
    r"""
      (?<![^\W\d]) [8B] (?= -?\) )                  # 8) or B-)
    | [:;] (?= -? (?: [()|?] | [DPpOox](?!\w) ) )   # :) or ;-P
    | : (?= \w+: )                                  # :name:
    """,
    re.VERBOSE,
)
_IN_ATTRIBUTE = str.maketrans('"[]<', "'()＜")


def markdown(text: str) -> str:
    """The text as a Markdown block quote."""
    return "  \n".join(f"> {_as_text(line, _without_markdown)}" for line in text.splitlines())


def longest_markdown(text: str) -> int:
    """An upper bound on the `discord_length` of the text's `markdown` and a blank line. Escaping at most doubles it."""
    return 2 * len(text) + len("> \n\n") * len(text.splitlines())


def discord(text: str) -> str:
    """Escape text for a bot's message. Discord drops tabs, so a table's cells are separated by bars."""

    def escaped(words: str) -> str:
        return _EMOJI.sub(r"\\:", _without_markdown(words))

    return "\n".join(_as_text(line.replace("\t", " | "), escaped) for line in text.splitlines())


def discord_length(text: str) -> int:
    """The length in UTF-16 units, where an emoji counts as two. It is never less than the number of characters."""
    return len(text.encode("utf-16-le")) // 2


def bbcode(text: str, source: str) -> str:
    return _tagged("quote", _around_addresses(text, _without_tags, "{}"), source)


def boardgamegeek(text: str, source: str) -> str:
    # On BoardGameGeek, "<5" opens a tag that swallows the rest of the post.
    return _tagged("q", _around_addresses(text, _without_tags, "{}").replace("<", "＜"), source)


def _as_text(line: str, escape: Callable[[str], str]) -> str:
    """Escape a line so that it starts no Markdown block.

    Its indent is dropped: it would make code, or hide a bullet.
    """
    return _BLOCK_START.sub(r"\g<0>\\", _around_addresses(line.strip(), escape, "<{}>"))


def _around_addresses(text: str, escape: Callable[[str], str], address: str) -> str:
    """Escape all but web addresses, where a backslash or an invisible character would break the link."""
    pieces = _ADDRESS.split(text)
    return "".join(address.format(piece) if at % 2 else escape(piece) for at, piece in enumerate(pieces))


def _without_markdown(words: str) -> str:
    return _MENTION.sub(rf"\g<0>{_BREAK}", _MARKDOWN_SIGN.sub(r"\\\g<0>", words))


@lru_cache(maxsize=64)  # the BBCode and BoardGameGeek quotes both ask for it
def _without_tags(words: str) -> str:
    for pattern in (_TAG, _MENTION, _SMILEY):
        words = pattern.sub(rf"\g<0>{_BREAK}", words)
    return words


def _tagged(tag: str, text: str, source: str) -> str:
    return f'[{tag}="{source.translate(_IN_ATTRIBUTE)}"]{text}[/{tag}]'
