"""What `kb check` prints."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from kb.cli.terminal import printable
from kb.editing import add
from kb.editing.check import Report, check
from kb.errors import KbError
from kb.library.folder import Library
from kb.library.identify import Source
from kb.model import Document
from kb.model.pack import Description
from kb.pipeline import originals, stock
from kb.pipeline.holdings import Holdings
from kb.pipeline.load_library import in_force
from kb.rulings import labels


def check_and_report(library: Library, files: Sequence[Path], game: str | None, said: Description) -> None:
    """With no files, the whole library. A bad file does not keep the others from being shown."""
    holdings = stock.for_editing(library)
    held = _held(holdings)
    failures = [] if files else list(holdings.bad_files)
    by_game: dict[str, dict[Path, Document]] = defaultdict(dict)
    for path in files or [source.path for source in held.values()]:
        try:
            source = held.get(path.resolve())
            document = holdings.cache.read(source) if source else add.as_if_added(holdings, path, game, said)
            by_game[document.game][path] = document
        except KbError as error:
            failures.append(str(error))
    for key, documents in by_game.items():
        checked = {document.key for document in documents.values()}
        others = [other for _, other in in_force(holdings, key) if other.key not in checked and not other.event]
        for path, report in zip(documents, check(list(documents.values()), others, holdings.pack(key)), strict=True):
            click.echo(printable(_as_text(str(path), report)))
    if failures:
        raise KbError("\n".join(failures))


def _held(holdings: Holdings) -> dict[Path, Source]:
    """Each file of the library, as a build would read it."""
    present = ((h, version) for h in holdings.resolver.histories for version in h.versions if version.files)
    sources = (history.source_of(version) for history, version in present)
    return {source.path.resolve(): source for source in sources if source}


def _as_text(name: str, report: Report) -> str:
    document = report.document
    sections = {
        f"Fields of {labels.count(own.records, 'record')}{f' in {own.path}' if own.path else ''} ({own.kind})": [
            f"{field.path}: {field.outcome}{' (chosen)' if field.is_chosen and not field.reason else ''}"
            for field in own.fields
        ]
        for own in document.lists
    }
    sections |= {
        "Outline": [f"{'  ' * depth}{heading} ({count})" for depth, heading, count in report.outline],
        "Doubtful places": [f"{where}: {reason}" for _, where, reason in report.doubts],
        "Left unread": [f"{where}: {rule}" for _, where, rule in report.unread],
        "Corrections that no longer match": [failed.message for failed in report.corrections],
    }
    for label, errata in report.errata.items():
        sections[f"{label} ({len(errata)})"] = [f"{where}: {words}" for _, where, words in errata]
    lines = [
        name,
        f"  {labels.title(document)} · {document.game}, edition {document.edition} · {labels.date(document)}",
        "  "
        + ", ".join(
            labels.count(count, "index term" if kind == "index" else kind) for kind, count in report.counts.items()
        ),
    ]
    lines.append(f"  Reading: {document.grade}")
    lines += [f"    {where}: {reason}" for _, where, reason in report.faults]
    lines += [f"  {originals.why_not_offered(document)}"] if document.private_parts else []
    for label, rows in sections.items():
        lines += [f"  {label}:", *(f"    {row}" for row in rows)] if rows else [f"  {label}: none"]
    return "\n".join([*lines, ""])
