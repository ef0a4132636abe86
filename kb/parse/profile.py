"""A document's own conventions. They are learnt first, and the rules then read by them."""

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
    ways_of_asking: tuple[WayOfAsking, ...] = ()  # without a marker, the commonest first
    answers_run_in: bool = False  # a question and its answer share a paragraph, so each bold opening is a new entry
    headings_open_questions: bool = False  # most headings have a question straight after them
    has_errata: bool = False
    heading_styles: frozenset[Style] = frozenset()  # this and the next three hold families of styles
    erratum_styles: frozenset[Style] = frozenset()  # their headings each name what one erratum amends
    quoted_styles: frozenset[Style] = frozenset()  # their headings are part of an erratum's new wording
    label_styles: frozenset[Style] = frozenset()  # in an answer, these label a part of it
    recurring_names: frozenset[str] = frozenset()  # labels such as "Special rules", which many subjects have
