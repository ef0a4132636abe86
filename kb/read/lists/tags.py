"""Replace the markup of games' own tools, wikis, LaTeX and BBCode by its words, or by plain HTML."""

import re

from kb.text.sentences import FUNCTION_WORDS

# {@condition soaked|BOOK} or {@spell fog|BOOK|shown words}
_AT_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")  # [[Trait]] or [[target|shown words]]
_LABELLED_LINK = re.compile(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}")  # @Item[id]{shown words}
_TEMPLATE = re.compile(r"\{\{[^{}|]*\|([^{}|=]+)\}\}")  # {{icon.png|shown words}}
_SHORTCODE = re.compile(r":([a-z]{1,20}(?:_[a-z\d]{1,20}){1,4}):")  # :icon_name:
_BREAK = re.compile(r"(?<=\S)(?:<(?:n|nl|line|newline)>)+(?=\S)")
_LATEX = re.compile(r"\\(text[a-z]{2}|emph|underline)\{([^{}]*)\}")
_LATEX_QUOTES = re.compile(r"``([^`\n]{0,400}?)(?:''|\")")
_LATEX_ESCAPE = re.compile(r"\\([%&#$])")
_BBCODE = re.compile(r"\[([biu])\](.{0,2000}?)\[/\1\]", re.IGNORECASE | re.DOTALL)
_STYLE = re.compile(
    r"""[<\[] (?:colou?r|size|font|link|url|style)= [^<>\[\]]{0,200} [>\]]   # <color=red> or [size=2]
      | [<\[] /(?:colou?r|size|link|url) [>\]]
      | \^\^""",
    re.VERBOSE,
)
_SPRITE = re.compile(r"""<sprite[ =](?:name=)?"?([\w ]{1,30})"? ?/?>""")
_BRACES = re.compile(r"\{(?![@#%])([^{}]*)\}")  # "{@", "{#" and "{%" open tags that we can't read
_NAME = re.compile(r"[^\W\d_][^\WA-Z\d_]{2,}\S*")  # a letter, and then at least two in lower case
_SYMBOL = re.compile(r"[A-Z\d/]*[A-Z][A-Z\d/]*|[a-z]")
_EMPHASIS = {"b": "b", "bold": "b", "textbf": "b", "i": "i", "italic": "i", "textit": "i", "emph": "i"}
_MOST_NESTED = 4


def without_tags(text: str) -> str:
    if "\\" in text:
        text = _LATEX_ESCAPE.sub(r"\1", re.sub(r"\\r?\\?n(?![a-z]{2}\w*\{)", "\n", text))
    if "``" in text:
        text = _LATEX_QUOTES.sub(r"“\1”", text)
    if "_" in text:
        text = _SHORTCODE.sub(lambda icon: f"[{icon[1].replace('_', ' ')}]", text)
    if "[" in text or "<" in text or "^^" in text:
        text = _BREAK.sub("\n\n", text)
        text = _SPRITE.sub(r"[\1]", text.replace("</style>", "") if "<style=" in text else text)
        text = _LABELLED_LINK.sub(r"\1", _STYLE.sub("", text))
        text = _BBCODE.sub(r"<\1>\2</\1>", _WIKI_LINK.sub(r"\1", text))
    if "{" not in text:
        return text
    for _ in range(_MOST_NESTED):
        text = _AT_TAG.sub(_at_tag_words, _LATEX.sub(lambda tag: _emphasised(tag[1], tag[2]), text))
    return _without_braces(_TEMPLATE.sub(r"[\1]", text))


def _at_tag_words(tag: re.Match[str]) -> str:
    parts = tag[2].split("|")
    shown = parts[2] if len(parts) == 3 and parts[2] and "=" not in parts[2] else parts[0]
    return _emphasised(tag[1], shown) if shown else f"[{tag[1]}]"


def _emphasised(name: str, words: str) -> str:
    return f"<{_EMPHASIS[name]}>{words}</{_EMPHASIS[name]}>" if name in _EMPHASIS else words


def _without_braces(text: str) -> str:
    """Drop braces that only mark names or phrases. Round a letter or a small word they make a symbol: {W}, {tap}."""
    if not any(map(_is_marked_text, _BRACES.findall(text))):
        return text

    def unwrapped(braces: re.Match[str]) -> str:
        if _SYMBOL.fullmatch(braces[1]):
            return braces[0]
        touches_word = text[braces.start() - 1 : braces.start()] in ("}", *"0123456789") and braces[1][:1].isupper()
        return " " * touches_word + braces[1]

    return _BRACES.sub(unwrapped, text)


def _is_marked_text(inside: str) -> bool:
    is_name = inside[:1].isupper() and bool(_NAME.fullmatch(inside))
    return not inside or " " in inside or is_name or (len(inside) > 1 and inside in FUNCTION_WORDS)
