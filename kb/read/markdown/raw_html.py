"""Work out how HTML inside Markdown hides or styles the text, by rendering it and applying the HTML reader's styles."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it.token import Token
from selectolax.lexbor import LexborNode

from kb.read.html.appearance import Appearance, PageStyles
from kb.read.html.parsing import parse_page
from kb.read.html_tags import STRIKES, TAGS
from kb.read.limits import check_nesting
from kb.read.markdown.inline import tag_of

_TEXT_TAG = "kb-text"  # wraps each token's text, so that it can be found in the rendered page


def mark_appearance(tokens: Sequence[Token], text: str, style_sheets: str) -> None:
    """Give each token of text its `Appearance`, as `meta["appearance"]`."""
    texts: list[Token] = []
    closed = {tag for tag in STRIKES if f"</{tag}>" in text}
    page = parse_page(style_sheets + "<body>" + "".join(_rendered(tokens, closed, texts)))
    styles = PageStyles(page)
    body = replace(styles.root, paint=styles.of_body(page).paint)
    for node, appearance in _appearances(page.body, styles, body, 0):
        texts[int(node.attrs.get("n") or 0)].meta = {"appearance": appearance}


def _rendered(tokens: Sequence[Token], closed: set[str], texts: list[Token]) -> Iterator[str]:
    """The tokens as HTML. `closed` are the strike tags that the file closes, and `texts` collects the text tokens."""
    in_bare_tags = False
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open":
            # A tag on a line of its own may hold many paragraphs.
            children = tokens[index + 1].children or ()
            in_bare_tags = bool(children) and _opens_with_lone_tag(children)
        if token.type == "inline":
            yield from _inline(token, closed, texts)
        elif token.type == "fence":
            yield _wrapped(token, texts)
        elif token.nesting and not (token.tag == "p" and in_bare_tags):
            yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"


def _opens_with_lone_tag(children: Sequence[Token]) -> bool:
    return children[0].type == "html_inline" and (len(children) == 1 or children[1].type == "softbreak")


def _inline(inline: Token, closed: set[str], texts: list[Token]) -> Iterator[str]:
    lowered = inline.content.lower()
    closed_here = {tag for tag in STRIKES if f"</{tag}>" in lowered}
    for token in inline.children or ():
        tag, closing = tag_of(token)
        if token.type != "html_inline" and token.nesting:
            yield f"</{tag}>" if closing else f"<{tag}>"
        elif token.type == "html_inline" and tag in TAGS and tag not in ("script", "style"):
            # An <S> that is never closed is a game's keyword.
            is_keyword = tag in STRIKES and not closing and tag not in closed_here
            if is_keyword and not (tag in closed and token.content.startswith(f"<{tag}")):
                yield _wrapped(token, texts)
            else:
                token.meta = {"is_tag": True}
                yield token.content
        elif token.content:
            yield _wrapped(token, texts)


def _wrapped(token: Token, texts: list[Token]) -> str:
    texts.append(token)
    return f"<{_TEXT_TAG} n={len(texts) - 1}>{html.escape(token.content)}</{_TEXT_TAG}>"


def _appearances(
    parent: LexborNode | None, styles: PageStyles, inherited: Appearance, depth: int
) -> Iterator[tuple[LexborNode, Appearance]]:
    check_nesting(depth)
    for node in parent.iter() if parent else ():
        if node.tag == _TEXT_TAG:
            yield node, inherited
        elif node.tag and not node.tag.startswith("-"):
            yield from _appearances(node, styles, styles.appearance(node, inherited), depth + 1)
