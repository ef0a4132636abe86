"""Cache rendered fragments while a copy is made: a ruling is on dozens of pages, each made for every edition.

A template asks for this in one of two ways. The markup must depend only on the arguments and the reader. So it may not
ask the writer what the page has shown so far.

    {{ macro | kept(*arguments) }}
    {% call kept_section(name, *arguments) %} ... {% endcall %}
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context, Macro

from kb.model import Subject
from kb.rulings.annotated import InContext
from kb.store.queries import Reader
from kb.store.ruling import Ruling


@dataclass(frozen=True)
class FragmentCache:
    reader: Reader
    is_on: bool

    def section(self, name: str, *arguments: object, caller: Callable[[], str]) -> str:
        if not self.is_on:
            return caller()
        # The key uses `id()`, so the arguments are stored too: that stops Python from reusing their ids.
        return self.reader.once(("markup", name, *map(_key, arguments)), lambda: (caller(), arguments))[0]


@pass_context
def kept(context: Context, macro: Macro, *arguments: object) -> str:
    """Call the macro, or reuse its markup. It is a filter, since Jinja calls those several times as fast."""
    cache: FragmentCache = context["fragments"]
    return cache.section(macro.name, *arguments, caller=partial(macro, *arguments))


def _key(value: Any) -> Hashable:
    """A cheap cache key for an argument. Hashing a ruling itself would go through all its text."""
    kind = type(value)
    if kind is Ruling:
        return value.number, id(value.entry)
    if kind is InContext:
        standing = value.standing
        return _key(value.ruling), value.paragraph, standing.is_unremarkable or standing.played
    if kind is list or kind is tuple:
        return tuple(map(_key, value))
    key: Hashable = value.id if kind is Subject else value
    return key
