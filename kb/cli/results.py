"""Print search results and diffs. Documents' words go through `Text`, so that rich never reads them as markup."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from kb.cli.terminal import printable
from kb.rulings import labels
from kb.rulings.diff import Diff
from kb.rulings.warnings import cautions, replacement_marks
from kb.search.answer import Answer
from kb.store.catalogue import Catalogue
from kb.store.ruling import Ruling
from kb.text.word_diff import differences


def print_answer(answer: Answer, catalogue: Catalogue) -> None:
    console = Console(highlight=False)
    if answer.repaired:
        console.print(Text(f"Searched for: {printable(answer.repaired)}\n", "dim"))
    for group in answer.from_lists:
        lines = (f"   {line.name}: {line.status.lower()}. {line.remarks}" for line in group.lines)
        console.print(Text(printable(group.title), "bold"))
        for line in (*lines, group.note):
            console.print(Text(printable(line)))
    if answer.confidence == "none":
        if answer.from_lists:  # they have answered, so weak matches would only confuse
            return
        console.print(f"{labels.CONFIDENCES['none']}." + (" The nearest:\n" if answer.hits else ""))
    for position, hit in enumerate(answer.hits, 1):
        is_best_match = answer.confidence == "answer" and position == 1
        label = f"{labels.CONFIDENCES['answer']}: " if is_best_match else f"{position}. "
        console.print(Text(label + labels.heading(hit.ruling), "bold"))
        if position == 1 and answer.missing:
            console.print(Text(f"   Not in this ruling: {printable(', '.join(answer.missing))}", "yellow"))
        marks = [f"{mark.text}." for mark in replacement_marks(hit)]
        _print_ruling(console, hit.ruling, catalogue, labels.standing(hit.standing), *marks)
        editions = [] if answer.edition else [*hit.standing.newer, *hit.standing.older]
        beside = [
            *(("Replaced by", other) for other in hit.replacements),
            *(("The official text", other) for other in hit.contradicted),
            *(("In place of its erratum", other) for _, other in hit.calls_against_errata if other.document.is_issued),
            *(("Erratum", other) for other in hit.errata),
            *(("House ruling", other) for other in hit.house_rulings),
            *((f"In edition {other.entry.edition}", other) for other in editions),
        ]
        for label, other in beside:
            console.print(Text(f"   {label}:", "bold red"))
            _print_ruling(console, other, catalogue)


def _print_ruling(console: Console, ruling: Ruling, catalogue: Catalogue, *notes: str | None) -> None:
    text = Text(labels.whole_text(ruling.entry))
    for caveat in filter(None, (*notes, *cautions(ruling))):
        text.append(f"\n{caveat}", "yellow")
    text.append(f"\n{labels.source(ruling, catalogue)}\n/r/{ruling.id}", "dim")
    console.print(Padding(text, (0, 0, 1, 3), expand=False))


def print_diff(diff: Diff) -> None:
    console = Console(highlight=False)
    rows = [change for change in diff.changes if change.type not in ("moved", "not-addressed")]
    for change in rows:
        old, new = ([side.rulings[i] for i in ids] for side, ids in ((diff.old, change.old), (diff.new, change.new)))
        console.print(Text(f"{labels.change(change, diff.of_editions)}: {labels.heading([*new, *old][0])}", "bold"))
        if change.summary:
            console.print(Padding(Text(f"Our summary: {change.summary}", "italic"), (0, 0, 0, 3), expand=False))
        texts = [labels.whole_texts(side, as_printed=not diff.of_editions) for side in (old, new)]
        marks = (differences(*texts) if old and new else None) or ([], [])
        for sign, words, spans, style in zip("-+", texts, marks, ("bold red", "bold green"), strict=True):
            text = Text(words)
            for start, end in spans:
                text.stylize(style, start, end)
            for line in text.split() if words else ():
                console.print(Text(f" {sign} ") + line, soft_wrap=True)
        console.print()
    moved, silent = (sum(change.type == kind for change in diff.changes) for kind in ("moved", "not-addressed"))
    rest = (
        f"{diff.new.address} is silent on {silent} subjects"
        if diff.of_editions
        else f"{moved} only moved or renumbered"
    )
    console.print(Text(f"{len(rows)} changed, added or removed; {rest}."))
