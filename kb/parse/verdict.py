"""Read the Yes or No that an answer plainly gives. If there is any doubt, it gets no verdict."""

import re

from kb.model import Verdict
from kb.text.normalise import fold

# "No model may..." is no verdict, so the word must stand alone. "Not." is how machines translate "Non."
_OPENING = re.compile(r"(?:(?P<yes>yes|true|oui|ja)|no|not|false|non|nein) ?(?:$|[.,:;!(\n]|- )")
_AUXILIARY = r"(?:can|may|must|does|do|is|are|will|should|has)"
# "Can it move, and may it shoot?"
_SECOND_QUESTION = re.compile(rf"\b(?:and|or),? {_AUXILIARY} (?:the|it|he|she|they|we|you|i|a|an|this|that|his|its)\b")
_FOLLOW_UP = re.compile(r"\?\s+(?:and )?if (?:so|yes|not|no)\b")
_NUMBERED = re.compile(r"no\. ?\d")  # "Which card wins?" "No. 7."
_ASKS_WHICH = re.compile(r"(?:which|what|who|where)\b[^?]*\?$")
_LATER_VERDICT = re.compile(r"[.;\n] ?(yes|no)(?:[,:]| - |\.(?! ?\d))")
_BOTH_WAYS = re.compile(
    r"""(?: yes[ ](?:and|or)[ ]no | no[ ](?:and|or)[ ]yes )               # "Yes and no"
    | (?: yes\W+(?:and[ ]|but[ ])?no | no\W+(?:and[ ]|but[ ])?yes ) [.,]  # "Yes, but no."
    """,
    re.VERBOSE,
)


def verdict(question: str, answer: str) -> Verdict | None:
    question, answer = fold(question), fold(answer)
    opening = _OPENING.match(answer)
    if not opening or _BOTH_WAYS.match(answer) or _SECOND_QUESTION.search(question) or _FOLLOW_UP.search(question):
        return None
    first_verdict: Verdict = "yes" if opening["yes"] else "no"
    is_a_number = _NUMBERED.match(answer) and _ASKS_WHICH.match(question)
    return None if is_a_number or set(_LATER_VERDICT.findall(answer)) - {first_verdict} else first_verdict
