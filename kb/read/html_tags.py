"""Tell HTML tags from other text in angle brackets. Games print keywords that way, so not every <Word> is a tag."""

import re

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
STRIKES = ("s", "del", "strike")
TAGS = frozenset(
    """a abbr article aside b big blockquote br button caption center code col colgroup dd del details div dl dt em font
    h1 h2 h3 h4 h5 h6 hr i img input ins label li mark ol p pre s script section small span strike strong style sub
    summary sup table tbody td template tfoot th thead tr u ul""".split()
)

_CLOSING_TAG = re.compile(r"</([a-z][a-z0-9-]*)>", re.IGNORECASE)
_NEEDS_NO_END = re.compile(r"<(?:br ?/?|li|p)>", re.IGNORECASE)
_BRACKET = re.compile(
    r"""<(?: (?P<comment>!--)
           | /?(?P<name>[a-z][a-z0-9-]*)
             (?= \s?/?> | \s+(?:[\w-]+[ ]?=|hidden\b|open\b) )  # the tag's end, or an attribute
         )?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_html(text: str) -> bool:
    """Whether text is HTML. Only a closing tag, a whole comment, or a tag such as <br> proves it."""
    if "<" not in text:
        return False
    return bool(_CLOSING_TAG.search(text) or _NEEDS_NO_END.search(text)) or ("<!--" in text and "-->" in text)


def with_keywords_escaped(text: str) -> str:
    """Escape each "<" that opens no real tag, so that <Blocker> stays text. <S> is a tag only if it is closed."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    tags = TAGS.difference(STRIKES) | closed

    def escaped(bracket: re.Match[str]) -> str:
        if bracket["comment"] or (bracket["name"] or "").lower() in tags:
            return bracket[0]
        return "&lt;" + bracket[0][1:]

    return _BRACKET.sub(escaped, text)
