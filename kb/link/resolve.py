"""Decide which subject a mention names. If it may name none, or either of two, it is not linked."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from kb.link.find import Mention, NamedSubject
from kb.model import Subject
from kb.model.kinds import CARD, Kinds
from kb.text.normalise import singular

_QUOTES = "\"“”«»'‘’"
_CUE_AFTER = re.compile(
    r"""(?: [ ]?/[ ]? [\w+-]+ (?:[ ]\w+)? )?  # a value, as in "Gust/3 skill"
    [ "”»]* [ ] (?:special[ ])? (?P<cue>[A-Za-z]+) \b (?![-'’])""",
    re.VERBOSE,
)
_CUE_BEFORE = re.compile(r"\b(?P<cue>[A-Za-z]+) (?P<quote>[\"“«] ?)?$")
_HAS_VALUE = re.compile(r" ?/ ?(?:[-+]?\d|[A-Z])")  # the "/3" of "Gust/3"
_SENTENCE_START = re.compile(r"(?:^|[.!?:•] +)[(\"“« ]*$")
_NAME_JOINT = r"(?:-| | of (?:the )?)"  # between two capitalised words of one name
_NAME_GOES_ON = re.compile(rf"{_NAME_JOINT}(?=[A-ZÀ-Þ])")
_NAME_BEGAN = re.compile(rf"(?<=[\w,] )[A-ZÀ-Þ][\w'’]*{_NAME_JOINT}$")
_MID_SENTENCE_WORD = re.compile(r" (?<=[a-z,] )([^\W\d_]+)")
_CONTEXT = 40  # characters before a mention
UsualCase = Literal["lower", "either", "capital"]


class Cases(NamedTuple):
    """How often some texts write each word in lower case, and with a capital, in the middle of a sentence."""

    lower: Counter[str]
    capital: Counter[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cases":
        cases = cls(Counter(), Counter())
        for word, count in Counter(_MID_SENTENCE_WORD.findall("\n".join(texts))).items():
            (cases.lower if word[0].islower() else cases.capital)[singular(word)] += count
        return cases


class MentionResolver:
    def __init__(self, cases: Cases, kinds: Kinds, traits: Iterable[str] = ()) -> None:
        """`cases` shows which words are ordinary: those that the game's texts mostly write in lower case.

        `traits` are the types and other values that cards have. Such a word seldom means the card of the same name.
        """
        self._cases = cases
        self._traits = set(traits)
        self._kinds = kinds
        self._cues: dict[str, set[str]] = {}
        for key, kind in kinds.items():
            for cue in kind.cues:
                self._cues.setdefault(singular(cue), set()).add(key)

    def usual_case(self, word: str) -> UsualCase:
        """How the game usually writes a word, which is given in its `singular` form."""
        lower, capital = self._cases.lower[word], self._cases.capital[word]
        if lower >= capital:
            return "lower"
        return "either" if lower * 2 >= capital else "capital"

    def resolve(
        self, text: str, mentions: Sequence[Mention], entry_subjects: Sequence[str]
    ) -> Iterator[tuple[Mention, Subject]]:
        edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
        for mention in mentions:
            kinds = _cued_kinds(text, mention, self._cues)
            cued = [candidate for candidate in mention.candidates if candidate.subject.kind in kinds]
            left = cued or [c for c in mention.candidates if self._reads_as_name(text, mention, c, edges)]
            if kinds and not cued and (mention.is_one_word or _is_quoted(text, mention)):
                continue  # the "Gust" spell, where the only Gust that we know is a skill
            left = [candidate for candidate in left if candidate.subject.id in entry_subjects] or left
            if len(left) == 1:
                yield mention, left[0].subject

    def _reads_as_name(self, text: str, mention: Mention, candidate: NamedSubject, edges: set[int]) -> bool:
        written = text[mention.start : mention.end]
        if candidate.any_case:
            return True
        if candidate.subject.kind == CARD and not _is_capitalised(written, candidate.subject):
            return False
        if not mention.is_one_word:
            # Lower case is fine for "line of sight", but "the fair" is just two words.
            return not written.islower() or not written.startswith(("the ", "a "))
        if written[0].islower():
            return False
        if _is_quoted(text, mention) or _HAS_VALUE.match(text, mention.end):
            return True
        if candidate.subject.kind == CARD and written in self._traits:
            return False
        before = text[max(0, mention.start - _CONTEXT) : mention.start]
        is_ordinary = self.usual_case(singular(written)) == "lower"
        if is_ordinary and _SENTENCE_START.search(before):
            return False
        return not self._is_part_of_longer_name(text, mention, candidate.subject, edges)

    def _is_part_of_longer_name(self, text: str, mention: Mention, subject: Subject, edges: set[int]) -> bool:
        """Whether the mention is part of an unknown name, as Lantern is of "Lantern of Korr".

        A capitalised neighbour that is itself a known name doesn't count.
        """
        after = _NAME_GOES_ON.match(text, mention.end)
        before = _NAME_BEGAN.search(text, max(0, mention.start - _CONTEXT), mention.start)
        goes_on, began = after and after.end() not in edges, before and before.start() not in edges
        if before and (after or before[0][-1] == "-") and (began or goes_on):
            return True
        if after and goes_on and after[0] != " ":
            return True
        # A skill may describe the next word, as in "Scout Magician". Other names don't.
        if goes_on and not (subject.kind in self._kinds and self._kinds[subject.kind].describes):
            return True
        word = singular(text[mention.start : mention.end])
        return bool(goes_on or began) and self.usual_case(word) != "capital"


def _is_capitalised(written: str, card: Subject) -> bool:
    """Whether the words are capitalised as a card's name. Many cards have ordinary names: "The source" is not one."""
    last = written.rpartition(" ")[2].lstrip("(")
    return not last[0].islower() or any(name.endswith(last) for name in card.names)


def _is_quoted(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - 2) : mention.start].rstrip()
    after = text[mention.end : mention.end + 2].lstrip()
    return bool(before and after) and before[-1] in _QUOTES and after[0] in _QUOTES


def _cued_kinds(text: str, mention: Mention, cues: Mapping[str, set[str]]) -> set[str]:
    """The kinds that a word beside the mention calls for: the "Ambush" skill, the spell Ambush."""
    after = _CUE_AFTER.match(text, mention.end)
    # After a lower-case word, only a singular cue counts: "the dodge skill" names a skill, and "just spells" no spell.
    is_marked = not text[mention.start].islower() or _is_quoted(text, mention)
    if after and (is_marked or after["cue"].lower() in cues) and (kinds := cues.get(singular(after["cue"]))):
        return kinds
    before = _CUE_BEFORE.search(text, max(0, mention.start - _CONTEXT), mention.start)
    if before and (before["quote"] or not text[mention.start].islower()):
        return cues.get(singular(before["cue"]), set())
    return set()
