"""What `kb check` prints."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click

from kb.cli.terminal import printable
from kb.editing import add
from kb.editing.check import Report, check, check_issued
from kb.errors import KbError
from kb.library.cut_words import cut_by_comments
from kb.library.folder import Library
from kb.library.identify import Source
from kb.library.issued import read_written
from kb.model import Document
from kb.model.pack import Description
from kb.model.written import written_kind
from kb.pipeline import loading, originals
from kb.pipeline.inventory import Inventory
from kb.pipeline.load_library import in_force
from kb.rulings import labels


def check_and_report(library: Library, files: Sequence[Path], game: str | None, details: Description) -> None:
    """Check these files, or the whole library if there are none. A bad file does not stop the others."""
    inventory = loading.for_editing(library)
    sources = _library_sources(inventory)
    failures = [] if files else list(inventory.bad_files)
    by_game: dict[str, dict[Path, Document]] = defaultdict(dict)
    for path in files or [source.path for source in sources.values()]:
        try:
            if written_kind(path.name):
                click.echo(printable(_written_file_report(inventory, path)))
                continue
            source = sources.get(path.resolve())
            document = inventory.cache.read(source) if source else add.as_if_added(inventory, path, game, details)
            by_game[document.game][path] = document
        except KbError as error:
            failures.append(str(error))
    for key, documents in by_game.items():
        checked = {document.key for document in documents.values()}
        others = [other for _, other in in_force(inventory, key) if other.key not in checked and not other.event]
        for path, report in zip(documents, check(list(documents.values()), others, inventory.pack(key)), strict=True):
            click.echo(printable(_as_text(str(path), report)))
    for key in () if files else sorted(inventory.issued.games):
        click.echo(printable(_issued_summary(inventory, key)))
    for warning in () if files else inventory.issued.warnings:
        click.echo(printable(warning))
    if failures:
        raise KbError("\n".join(failures))


def print_sketches(files: Sequence[Path]) -> None:
    if not files:
        raise KbError("--sketch needs a file, as in `kb check faq.pdf --sketch`.")
    for path in files:
        click.echo(printable(f"    # {path.name}\n{add.pack_keys(path)}"))


def _issued_summary(inventory: Inventory, game: str) -> str:
    checked = check_issued(inventory, game).values()
    counts = Counter(ruling.standing for ruling in checked)
    remarks = [f"    {remark}" for ruling in checked for remark in ruling.remarks]
    tally = ", ".join(f"{count:,} {standing}" for standing, count in counts.items()) or "none"
    return "\n".join(
        [f"Issued rulings of {game}", f"  {tally}", f"  Warnings:{'' if remarks else ' none'}", *remarks, ""]
    )


def _written_file_report(inventory: Inventory, path: Path) -> str:
    """Check a file that a rules team wrote: with its game if it is in the library, and otherwise alone."""
    written = read_written(path)
    matching = (
        issued
        for issued in inventory.issued.histories.values()
        if issued.file and issued.file.resolve() == path.resolve()
    )
    if faults := [fault for fault in inventory.bad_files if _is_about(fault, path)]:
        raise KbError(faults[0])
    history = next(matching, None)
    checked = check_issued(inventory, written.game).get(history.id) if history else None
    about = f"{checked.version.title} · {written.game} · {checked.standing}" if checked else "Its form is right."
    remarks = [*(checked.remarks if checked else ()), *cut_by_comments(path)]
    return "\n".join([str(path), *(f"  {line}" for line in (about, *remarks)), ""])


def _is_about(fault: str, path: Path) -> bool:
    """Whether an error message begins with the path of this file."""
    folder, name, _ = fault.partition(path.name)
    return bool(name) and Path(folder + name).resolve() == path.resolve()


def _library_sources(inventory: Inventory) -> dict[Path, Source]:
    """Each file of the library by its path, as a build would read it."""
    present = ((h, version) for h in inventory.resolver.histories for version in h.versions if version.files)
    sources = (history.source_of(version) for history, version in present)
    return {source.path.resolve(): source for source in sources if source}


def _as_text(name: str, report: Report) -> str:
    document = report.document
    sections = {}
    for table in document.lists:
        path = f" in {table.path}" if table.path else ""
        sections[f"Fields of {labels.count(table.records, 'record')}{path} ({table.kind})"] = [
            f"{field.path}: {field.outcome}{' (chosen)' if field.is_chosen and not field.reason else ''}"
            for field in table.fields
        ]
    sections |= {
        "Outline": [f"{'  ' * depth}{heading} ({count})" for depth, heading, count in report.outline],
        "Doubtful places": [f"{where}: {reason}" for _, where, reason in report.doubts],
        "Left unread": [f"{where}: {rule}" for _, where, rule in report.unread],
        "Corrections that no longer match": [failed.message for failed in report.corrections],
    }
    for label, errata in report.errata.items():
        sections[f"{label} ({len(errata)})"] = [f"{where}: {words}" for _, where, words in errata]
    counts = (labels.count(count, "index term" if kind == "index" else kind) for kind, count in report.counts.items())
    lines = [
        name,
        f"  {labels.title(document)} · {document.game}, edition {document.edition} · {labels.date(document)}",
        f"  {', '.join(counts)}",
        f"  Reading: {document.grade}",
    ]
    lines += [f"    {where}: {reason}" for _, where, reason in report.faults]
    lines += [f"  {originals.why_not_offered(document)}"] if document.private_parts else []
    for label, rows in sections.items():
        lines += [f"  {label}:", *(f"    {row}" for row in rows)] if rows else [f"  {label}: none"]
    return "\n".join([*lines, ""])
