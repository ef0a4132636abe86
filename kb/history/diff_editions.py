"""Compare two editions. They have different documents, so entries are paired by subject and wording."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kb.history.diff_versions import changed
from kb.model import RULING_KINDS, Change, Entry, subject_id
from kb.model.pack import KnownChange
from kb.text.fingerprint import likeness, short_hash, wording_hash

_SAME_QUESTION = 0.5
_COMPARED = (*RULING_KINDS, "card")


def compare_editions(
    game: str, old: Sequence[Entry], new: Sequence[Entry], known: Mapping[str, KnownChange], aliases: Mapping[str, str]
) -> list[Change]:
    """The changes, covering every ruling and card of the new edition.

    `known` is what the pack says about each subject. `aliases` gives a digest's id for an original that is not held.
    """
    old = [entry for entry in old if entry.kind in _COMPARED]
    by_id, before = {entry.id: entry for entry in old}, by_subject(old)
    mentioning: dict[str | None, list[str]] = defaultdict(list)
    for entry in old:
        for mentioned in {target for _, target in entry.mentions}:
            mentioning[mentioned].append(entry.id)

    def present(ids: Sequence[str]) -> list[str]:
        return [found for ruling in ids if (found := aliases.get(ruling, ruling)) in by_id]

    by_pack = {subject_id(game, subject): change for subject, change in known.items()}
    changes = []
    for subject, entries in by_subject([entry for entry in new if entry.kind in _COMPARED]).items():
        pack = by_pack.get(subject or "", KnownChange())
        candidates = [entry for entry in before.get(subject, []) if entry.id not in present(pack.not_old)]
        pairs = (
            _pairs(candidates, entries)
            if pack.old is None
            else iter([([by_id[i] for i in present(pack.old)], entries)])
        )
        for was, now in pairs:
            if list(map(_amended_content, was)) == list(map(_amended_content, now)):
                changes.append(replace(changed(was, now), type="moved"))
                continue
            change = changed(was, now) if was else Change("newly-addressed", subject, (), tuple(e.id for e in now))
            # A new question changes no rule, but new rules text may affect every old ruling on its subject.
            related = (
                [*(e.id for e in before.get(subject, [])), *mentioning[subject]]
                if subject and now[0].kind != "question"
                else []
            )
            affects = [
                ruling
                for ruling in (related if pack.affects is None else present(pack.affects))
                if ruling not in change.old
            ]
            changes.append(replace(change, summary=pack.summary, affects=tuple(dict.fromkeys(affects))))
    return changes


def _amended_content(entry: Entry) -> tuple[str, object]:
    return wording_hash("\n".join(paragraph.content.text for paragraph in entry.paragraphs_now)), entry.fields


def row_hash(change: Change, entries: Mapping[str, Entry]) -> str:
    """A hash of both sides of a change, with their errata applied. `entries` are by id."""
    sides = [[_amended_content(entries[ruling]) for ruling in side] for side in (change.old, change.new)]
    return short_hash(json.dumps(sides), 10)


def not_addressed(old: Sequence[Entry], changes: Sequence[Change]) -> list[Change]:
    """The subjects that only the old edition's documents address. Silence does not mean that a rule was removed."""
    paired = {ruling for change in changes for ruling in change.old}
    left = by_subject([entry for entry in old if entry.kind in _COMPARED and entry.id not in paired])
    return [Change("not-addressed", subject, tuple(e.id for e in entries), ()) for subject, entries in left.items()]


def by_subject(entries: Sequence[Entry]) -> dict[str | None, list[Entry]]:
    grouped: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        grouped[entry.main_subject].append(entry)
    return dict(grouped)


def _pairs(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Pair a subject's entries. Questions, cards and numbered rules pair one to one, and prose pairs as a whole."""
    singles = [entry for entry in new if entry.kind in ("question", "rule", "card") or not entry.subjects]
    scored = [
        (likeness(was.part("question") or was.wording, now.part("question") or now.wording), at, position)
        for at, now in enumerate(singles)
        for position, was in enumerate(old)
        if was.kind == now.kind
    ]
    partners: dict[int, int] = {}
    for score, at, position in sorted(scored, key=lambda row: -row[0]):
        is_same = score >= _SAME_QUESTION or singles[at].kind == "card"
        if is_same and at not in partners and position not in partners.values():
            partners[at] = position
    if prose := [entry for entry in new if entry not in singles]:
        left = [entry for position, entry in enumerate(old) if position not in partners.values()]
        yield [entry for entry in left if entry.kind not in ("question", "card")], prose
    for at, now in enumerate(singles):
        yield ([old[partners[at]]] if at in partners else []), [now]
