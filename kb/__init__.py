"""Tabletop FAQs and errata as a searchable, cross-referenced rulings site.

The names in `__all__` are the public Python interface, which `docs/python.md` describes. Every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kb.errors import KbError

if TYPE_CHECKING:
    from kb.api import Rulings, build

__all__ = ["KbError", "Rulings", "build"]


def __getattr__(name: str) -> object:
    """Import the API on first use, so that `kb --help` starts quickly."""
    if name in __all__:
        return getattr(import_module("kb.api"), name)
    raise AttributeError(f"module 'kb' has no attribute {name!r}")
