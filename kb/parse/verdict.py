"""Whether an answer is plainly Yes or No. In doubt there is no verdict: the words speak for themselves."""

import re

from kb.model import Verdict
from kb.text import fold

# "No fighter may..." is no verdict, so the word must stand alone. "Not." is how machines translate "Non."
_OPENING = re.compile(r"(?:(?P<yes>yes|true|oui|ja)|no|not|false|non|nein) ?(?:$|[.,:;!(\n]|- )")
_AUXILIARY = r"(?:can|may|must|does|do|is|are|will|should|has)"
_SECOND_QUESTION = re.compile(rf"\b(?:and|or),? {_AUXILIARY} (?:the|it|he|she|they|we|you|i|a|an|this|that|his|its)\b")
_BOTH_WAYS = re.compile(
    r"(?:yes (?:and|or) no|no (?:and|or) yes)|(?:yes\W+(?:and |but )?no|no\W+(?:and |but )?yes)[.,]"
)


def verdict(question: str, answer: str) -> Verdict | None:
    opening = _OPENING.match(fold(answer))
    if not opening or _BOTH_WAYS.match(fold(answer)) or _SECOND_QUESTION.search(fold(question)):
        return None
    return "yes" if opening["yes"] else "no"
