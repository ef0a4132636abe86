"""Restyle Datasette's own pages, and make them obey the site's Content-Security-Policy."""

import re
from collections.abc import Callable
from pathlib import Path

import datasette
from jinja2 import BaseLoader, Environment

_DATASETTE_FOLDER = str(Path(datasette.__file__).parent)
_BASE = Path(__file__).parents[1] / "templates" / "kb" / "datasette.html"
_LABELS = {
    "_filter_column": "Column",
    "_filter_op": "Comparison",
    "_filter_value": "Value",
    "_sort": "Sort by",
}
_SCRIPTS_AND_STYLES = r"""(?sx)
      <(script|style)\b .*? </\1>
    | \ style=" (?: \{\{.*?\}\} | [^"] )* "  # a Jinja expression in it may have quotes
    | <link\ rel="stylesheet" [^>]* >
"""
_UNLABELLED_CONTROL = r"""(?x)
    <(?:select|input)\b [^>]*?
    \ name=" (_filter_column|_filter_op|_filter_value|_sort) (?: _\{\{ [^"]* )? "  # perhaps numbered by Jinja
"""
# Edits to the source of Datasette's templates, so they never touch data. Its pages work without their scripts.
_EDITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (_SCRIPTS_AND_STYLES, ""),
    (_UNLABELLED_CONTROL, lambda m: f'{m[0]} aria-label="{_LABELS[m[1]]}"'),
    ('<div class="table-wrapper">', '<div class="table-wrapper" tabindex="0">'),
]


class ThemedLoader(BaseLoader):
    """Edit Datasette's templates as they are loaded. One from the host or another plugin is left unchanged."""

    def __init__(self, original: BaseLoader) -> None:
        self._original = original

    def get_source(self, environment: Environment, template: str) -> tuple[str, str | None, Callable[[], bool] | None]:
        source, file_name, is_fresh = self._original.get_source(environment, template)
        if not (file_name or "").startswith(_DATASETTE_FOLDER):
            return source, file_name, is_fresh
        if template.removeprefix("default:") == "base.html":
            return _BASE.read_text("utf-8"), str(_BASE), None
        for pattern, replacement in _EDITS:
            source = re.sub(pattern, replacement, source)
        return source, file_name, is_fresh

    def list_templates(self) -> list[str]:
        return self._original.list_templates()
