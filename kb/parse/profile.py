"""The profile: a document's own conventions, which the parser learns first and its rules then follow."""

from dataclasses import dataclass, field
from typing import Literal

from kb.model import Look
from kb.parse.styles import BodyStyle, Style
from kb.text.markers import KNOWN_MARKERS, Markers

Damage = Literal["wrapped lines", "conversion residue", "broken headings"]
WayOfAsking = Literal["bold", "italic", "heading", "numbered", "plain"]


@dataclass(frozen=True)
class Profile:
    markers: Markers = KNOWN_MARKERS
    body: BodyStyle = field(default_factory=lambda: BodyStyle(Look(), 0, {}, {}))
    damage: frozenset[Damage] = frozenset()
    ways_of_asking: tuple[WayOfAsking, ...] = ()  # the styles of its questions that have no label, commonest first
    answers_run_in: bool = False  # a question and its answer share a paragraph, so each bold opening starts an entry
    headings_open_questions: bool = False  # most headings have a question straight after them
    has_errata: bool = False
    # These four hold `Style.family` values.
    heading_styles: frozenset[Style] = frozenset()
    erratum_styles: frozenset[Style] = frozenset()  # each heading in these names what one erratum amends
    quoted_styles: frozenset[Style] = frozenset()  # headings in these are part of an erratum's new wording
    label_styles: frozenset[Style] = frozenset()  # inside an answer, these are captions and not headings
    recurring_names: frozenset[str] = frozenset()  # labels such as "Special rules", which many subjects have
