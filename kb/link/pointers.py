"""Follow "see the Errata section" and "as described above" to the entries they mean."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from kb.link.annotate import without_overlaps
from kb.model import Entry, Link, Paragraph, Subject
from kb.model.corrections import Corrections, JoinedTexts
from kb.text.normalise import name_key, padded_words

_LOOK_BACK = 200  # entries
_NAME = r"[A-Z][\w'’-]*(?:[ ](?:of[ ]|the[ ]|and[ ]|one's[ ])*[\w'’-]+){0,4}?"
# Every pointer contains one of these, and they are much quicker to look for than the pattern.
_HINTS = ("ee ", "ee:", " above", " section", " chapter", "previous ", "preceding ", "Q", "uestion")
_POINTER = re.compile(
    rf"""\b (?:
        # "Q12", "question no. 3 above"
        (?P<question> (?: Q\.?[ ]? | [Qq]uestion[ ](?:[Nn]o\.?[ ]|\#)? ) (?P<number> \d{{1,3}}(?:\.\d+)*[a-z]? ) ) \b
        (?P<side> [ ]above | [ ]below )?
        | (?P<previous> (?:previous|preceding) [ ] (?:section|question|answer|entry) )
        | (?P<above> (?:described|explained|stated|see) [ ]above )
        # "in the Errata section"
        | (?:[Ss]ee:?|in|under) [ ] (?:the[ ])?
          (?P<section> ["“]? (?P<section_name>{_NAME}) ["”]? [ ] (?:section|chapter) )
        # "see also Towing."
        | [Ss]ee:? [ ] (?:also[ ])? (?:the[ ])? ["“]? (?P<name>{_NAME}) (?= ["”]? (?:[,.;)]|$|[ ]above|[ ]below) )
    )""",
    re.VERBOSE,
)
_LINKED = ("question", "previous", "above", "section", "name")  # the groups whose words are the link


def follow_pointers(entries: Sequence[Entry], subjects: Mapping[str, Subject], corrections: Corrections) -> list[Entry]:
    """Link each pointer whose target is certain. Of `subjects`, it reads only those that the entries are under."""
    targets = _PointerTargets(entries, subjects)
    forced = _forced(entries, corrections)
    followed = []
    for index, entry in enumerate(entries):
        see, paragraphs = [*entry.see, *forced[index]], []
        for paragraph in entry.paragraphs:
            links, text = [], paragraph.shown.text
            for match in _POINTER.finditer(text) if any(map(text.__contains__, _HINTS)) else ():
                found = [target.id for target in targets.of(match, index, paragraph) if target.id != entry.id]
                span = match.span(next(group for group in _LINKED if match[group]))
                links += [Link(*span, "entry", target) for target in found[:1]]
                see += found
            paragraphs.append(
                replace(paragraph, links=tuple(without_overlaps([*links, *paragraph.links]))) if links else paragraph
            )
        followed.append(replace(entry, paragraphs=tuple(paragraphs), see=tuple(dict.fromkeys(see))) if see else entry)
    return followed


def _forced(entries: Sequence[Entry], corrections: Corrections) -> dict[int, list[str]]:
    """The ids that a pack's `see` corrections add, by entry index."""
    forced: dict[int, list[str]] = defaultdict(list)
    if wanted := corrections.of_kind("see"):
        texts = JoinedTexts([entry.text for entry in entries])
        for name, correction in wanted:
            sources, targets = texts.find(correction.old), texts.find(correction.new)
            if corrections.is_single(name, correction.old, len(sources)) and corrections.is_single(
                name, correction.new, len(targets)
            ):
                forced[sources[0].index].append(entries[targets[0].index].id)
    return forced


class _PointerTargets:
    def __init__(self, entries: Sequence[Entry], subjects: Mapping[str, Subject]) -> None:
        self._entries, self._subjects = entries, subjects
        self._numbered: dict[str | None, list[int]] = defaultdict(list)
        for at, entry in enumerate(entries):
            self._numbered[entry.question_number].append(at)

    @cached_property
    def _under(self) -> dict[tuple[bool, str], list[Entry]]:
        under = defaultdict(list)
        for entry in self._entries:
            headings = [name for heading in entry.headings for name in (heading.name, heading.shown)]
            names = (name for subject in entry.subjects for name in self._subjects[subject].names)
            for key in set(map(name_key, [entry.title or ""] if entry.kind == "index" else [*headings, *names])):
                under[entry.kind == "index", key].append(entry)
        return under

    def of(self, match: re.Match[str], index: int, paragraph: Paragraph) -> list[Entry]:
        entry = self._entries[index]
        if match["question"]:
            return self._question(match["number"], match["side"], index)
        if match["previous"]:
            # "Previous section" means that section's first entry. "Previous question" means the entry just before.
            if not match["previous"].endswith("section"):
                return list(self._entries[max(0, index - 1) : index])
            earlier = [e for e in self._entries[max(0, index - _LOOK_BACK) : index] if e.headings != entry.headings]
            return [e for e in earlier if e.headings == earlier[-1].headings][:1]
        sentence = match.string.rfind(". ", 0, match.start()) + 1
        if match["above"]:
            return self._named_above(index, match.string[sentence : match.start()])
        under = self._under.get((entry.kind == "index", name_key(match["section_name"] or match["name"])), [])
        return _narrowed(under, entry, paragraph, sentence)

    def _question(self, number: str, side: str | None, index: int) -> list[Entry]:
        """The question with this number.

        A FAQ may count from 1 again under each heading, so prefer the same heading.
        """
        places = [at for at in self._numbered.get(number, ()) if side != (" below" if at < index else " above")]
        found = [self._entries[at] for at in places]
        beside = [other for other in found if other.headings == self._entries[index].headings]
        return next((matches for matches in (found, beside) if len(matches) == 1), [])

    def _named_above(self, index: int, sentence: str) -> list[Entry]:
        """The nearest earlier part of the same subject whose heading the sentence names."""
        padded = padded_words(sentence)
        entry = self._entries[index]
        for other in reversed(self._entries[max(0, index - _LOOK_BACK) : index]):
            is_other_part = other.subjects == entry.subjects and other.headings not in ((), entry.headings)
            if is_other_part and padded_words(other.headings[-1].name) in padded:
                return [other]
        return []


def _narrowed(under: Sequence[Entry], entry: Entry, paragraph: Paragraph, sentence: int) -> list[Entry]:
    """Narrow a chapter, which is too big to point at, to its first entry on each relevant subject.

    Try the subjects linked from the pointer's sentence on, then those of its paragraph, then those of its entry.
    """
    linked = [link for link in paragraph.links if link.kind == "subject"]
    for wanted in (
        {link.target for link in linked if link.start >= sentence},
        {link.target for link in linked},
        set(entry.subjects),
    ):
        firsts = {other.subjects: other for other in reversed(under) if wanted.intersection(other.subjects)}
        if firsts:
            return list(reversed(firsts.values()))
    return list(under[:1])
