"""Parse the syntax of a query: "phrases", -words and fields. A plain sentence is never read as syntax."""

import re
import warnings
from dataclasses import dataclass, field

from kb.errors import KbError

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's regular expressions predate Python 3.12
    from whoosh import query as whoosh_query
    from whoosh.qparser import QueryParser, plugins, syntax

LONGEST = 400  # characters; the rest is not searched for
LONGEST_ACCEPTED = 2000
PHRASE = re.compile(
    r'(?<![^\s:(-])"'  # an opening quotation mark. One after a number means inches
    r'(?P<text>[^"\s](?:[^"]*[^"\s])?)'  # with no space at either end
    r'"(?!\w)'
    r"(?P<slop>(?!))?"  # Whoosh needs this group. It never matches
)
EXCLUSION = re.compile(r'(?<!\S)-(?=[^\W\d]|")')  # not before a digit: "-1 to hit" excludes nothing
CURLY_QUOTE = re.compile("[“”„«»]")
SPACE = re.compile(r"\s+")


@dataclass
class Query:
    text: str = ""  # all that is to be found, as plain words
    phrases: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    fields: list[tuple[str, str]] = field(default_factory=list)  # each a name and a value
    excluded_fields: list[tuple[str, str]] = field(default_factory=list)


def check_length(typed: str) -> None:
    if len(typed) > LONGEST_ACCEPTED:
        raise KbError(
            f"A query may have at most {LONGEST_ACCEPTED:,} characters, of which {LONGEST} are read. Ask one question."
        )


def field_pattern(field_names: list[str]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, field_names))
    return re.compile(rf"(?<![^\s-])(?P<text>{names}):(?=\S)", re.IGNORECASE)


def parse_query(typed: str, field_names: list[str]) -> Query:
    """Split a query into words, phrases, exclusions and fields. Only the `field_names` are fields."""
    typed = SPACE.sub(" ", CURLY_QUOTE.sub('"', typed[:LONGEST])).strip()
    if not re.search(r'"|:\S|(?:^| )-[^\W\d]', typed):
        return Query(typed)
    parser = QueryParser(
        "text",
        schema=None,
        group=syntax.OrGroup,
        plugins=[
            plugins.PhrasePlugin(PHRASE),
            plugins.FieldsPlugin(field_pattern(field_names), remove_unknown=False),
            plugins.OperatorsPlugin(And=None, Or=None, AndNot=None, AndMaybe=None, Require=None, Not=EXCLUSION),
        ],
    )
    try:
        return _collect(parser.parse(typed, normalize=False))
    except (IndexError, AssertionError, NotImplementedError):  # Whoosh trips over some runs of operators
        return Query(typed)


def _collect(tree: whoosh_query.Query) -> Query:
    """Flatten Whoosh's tree into a `Query`."""
    query, wanted, pending = Query(), [], [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, whoosh_query.Not):
            for leaf in node.query.leaves():
                if name := _field_name(leaf):
                    query.excluded_fields.append((name, _words(leaf)))
                else:
                    query.excluded.append(_words(leaf))
        elif not node.is_leaf():
            pending += reversed(list(node.children()))
        elif name := _field_name(node):
            query.fields.append((name, _words(node)))
        else:
            wanted.append(_words(node))
            if isinstance(node, whoosh_query.Phrase):
                query.phrases.append(_words(node))
    query.text = " ".join(wanted)
    return query


def _field_name(leaf: whoosh_query.Query) -> str | None:
    return None if leaf.field() in ("text", None) else str(leaf.field()).lower()


def _words(leaf: whoosh_query.Query) -> str:
    return " ".join(leaf.words) if isinstance(leaf, whoosh_query.Phrase) else str(getattr(leaf, "text", ""))
