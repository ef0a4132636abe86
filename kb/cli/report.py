"""What `kb check` prints."""

from collections.abc import Sequence

import click

from kb.cli.terminal import printable
from kb.editing.check import Report, check
from kb.errors import KbError
from kb.library.folder import Library
from kb.library.identify import Source
from kb.model.pack import Pack
from kb.pipeline.load_document import read_document
from kb.rulings import labels


def check_and_report(library: Library, sources: Sequence[Source]) -> None:
    """With no sources, the whole library. A bad file does not keep the others from being shown."""
    packs, failures = library.packs(), []
    for source in sources or library.sources(packs):
        try:
            document = read_document(source, packs)
        except KbError as error:
            failures.append(str(error))
        else:
            click.echo(printable(_as_text(str(source.path), check(document, packs.get(document.game, Pack())))))
    if failures:
        raise KbError("\n".join(failures))


def _as_text(name: str, report: Report) -> str:
    document = report.document
    sections = {
        "Outline": [f"{'  ' * depth}{heading} ({count})" for depth, heading, count in report.outline],
        "Doubtful places": [f"{where}: {reason}" for where, reason in report.doubts],
        "Left unread": [f"{where}: {rule}" for where, rule in report.unread],
        "Corrections that no longer match": report.corrections,
    }
    lines = [
        name,
        f"  {labels.title(document)} · {document.game}, edition {document.edition} · {labels.date(document)}",
        "  "
        + ", ".join(
            labels.count(count, "index term" if kind == "index" else kind) for kind, count in report.counts.items()
        ),
    ]
    lines.append(f"  Reading: {document.grade}")
    lines += [f"    {where}: {reason}" for where, reason in report.faults]
    for label, rows in sections.items():
        lines += [f"  {label}:", *(f"    {row}" for row in rows)] if rows else [f"  {label}: none"]
    return "\n".join([*lines, ""])
