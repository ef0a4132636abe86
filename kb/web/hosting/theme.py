"""Datasette's own pages, in the site's look and under its Content-Security-Policy."""

import re
from collections.abc import Callable
from pathlib import Path

import datasette
from jinja2 import BaseLoader, Environment

_STOCK = str(Path(datasette.__file__).parent)
_BASE = Path(__file__).parents[1] / "templates" / "kb" / "datasette.html"
_LABELS = {
    "_filter_column": "Column",
    "_filter_op": "Comparison",
    "_filter_value": "Value",
    "_sort": "Sort by",
}
# These are made in Datasette's templates before any data is in them. Its pages work without their scripts.
_EDITS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r'(?s)<(script|style)\b.*?</\1>| style="(?:\{\{.*?\}\}|[^"])*"|<link rel="stylesheet"[^>]*>', ""),
    (
        r'<(?:select|input)\b[^>]*? name="(_filter_column|_filter_op|_filter_value|_sort)(?:_\{\{[^"]*)?"',
        lambda m: f'{m[0]} aria-label="{_LABELS[m[1]]}"',
    ),
    ('<div class="table-wrapper">', '<div class="table-wrapper" tabindex="0">'),
]


class ThemedLoader(BaseLoader):
    """A template that the host or another plugin supplies is left as it is."""

    def __init__(self, stock: BaseLoader) -> None:
        self._stock = stock

    def get_source(self, environment: Environment, template: str) -> tuple[str, str | None, Callable[[], bool] | None]:
        source, file_name, is_fresh = self._stock.get_source(environment, template)
        if not (file_name or "").startswith(_STOCK):
            return source, file_name, is_fresh
        if template.removeprefix("default:") == "base.html":
            return _BASE.read_text("utf-8"), str(_BASE), None
        for pattern, replacement in _EDITS:
            source = re.sub(pattern, replacement, source)
        return source, file_name, is_fresh

    def list_templates(self) -> list[str]:
        return self._stock.list_templates()
