"""Patterns for the labels and signs that open a question, an answer or a list item, in any file format.

The labels here are always recognised. The parser learns any other pair from the document that uses it.
"""

import re

QUESTION_WORDS = ("Q", "Question", "QUESTION", "Frage", "FRAGE")
ANSWER_WORDS = ("A", "R", "Answer", "ANSWER", "Ans", "Réponse", "RÉPONSE", "Reponse", "Antwort", "ANTWORT")
BULLET = re.compile(r"[•·▪●◦■]")
# What may be a label of the document's own.
LABEL = re.compile(
    r"""(?P<word>[^\W\d_]{1,14}) (?:[ ]?\#?\d{1,3})? [ ]? [:：]  # any word before a colon: "Pregunta 3:"
    | (?P<letter>[^\W\d_a-z]) \d{0,3} [.)] (?=[ ])              # any capital before a stop or a bracket: "P3)"
    """,
    re.VERBOSE,
)
_NUMBER = r"(?:\.? ?#?\d{1,3})?"


class Markers:
    """Patterns for a document's question and answer labels."""

    def __init__(self, question_words: tuple[str, ...] = (), answer_words: tuple[str, ...] = ()) -> None:
        asks = _any_of([*QUESTION_WORDS, *question_words])
        answers = _any_of([word for word in (*ANSWER_WORDS, *answer_words) if word not in question_words])
        question, answer = rf"(?:Q ?;|{asks}{_NUMBER} ?[:：])", rf"{answers}{_NUMBER} ?[:：]"
        # The looser spellings count only at the start of a line.
        question_at_start = (
            question,  # "Q:", "Question 3:"
            rf"{asks}{_NUMBER}(?:[.)]| [-–—]) ",  # "Q. ", "Q3) ", "Q - "
            r"Q\.?\d{1,3} (?=.{0,999}\?)",  # "Q3 ", if a question mark follows
            r"[\[(]Q[\])]",  # "[Q]"
            r"[Fq] ?:(?=.{0,999}\?)",  # "F:" or "q:", if a question mark follows
        )
        answer_at_start = (answer, rf"{answers}{_NUMBER}(?:[.)]| [-–—]) ", r"A\.\d{1,3} ", r"[\[(]A[\])]", "a:")
        self.opens_question = re.compile(rf"(?:\d{{1,3}}[.)] )?(?:(?:{'|'.join(question_at_start)}) ?)+")
        self.opens_answer = re.compile(rf"(?:{'|'.join(answer_at_start)}) ?")
        self.inside = re.compile(rf"(?<=[ ?.])(?:(?P<question>{question})|{answer})(?= |$)")
        # "Q." and "A." look like initials, so inside a line they count only if the line also opens with one.
        self.opens_loosely = re.compile(rf"(?:{asks}|{answers})\d{{0,3}}[.)] ")
        self.loosely_inside = re.compile(
            rf"(?<=[.?!] )(?P<question>{asks}\d{{0,3}}[.)])(?= )|(?<=\? ){answers}\d{{0,3}}[.)](?= )"
        )

    def opens(self, text: str) -> bool:
        return bool(self.opens_question.match(text) or self.opens_answer.match(text))

    def within(self, text: str, start: int = 0) -> list[re.Match[str]]:
        """The labels inside the text, after `start`. A question's label has the group `question`."""
        found = list(self.inside.finditer(text, start)) if ":" in text[start:] or ";" in text else []
        if not found and self.opens_loosely.match(text):
            return list(self.loosely_inside.finditer(text, start))
        return found


def _any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, words))})"


KNOWN_MARKERS = Markers()
