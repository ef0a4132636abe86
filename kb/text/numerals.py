"""Roman and Arabic numerals in names: "Mark II" is "Mark 2"."""

import re

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {str(number): "x" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)}
# Maps each lower-case Roman numeral to its digits, and back.
OTHER_NUMERAL = _ROMAN | {roman: arabic for arabic, roman in _ROMAN.items()}
# In running text these are more often a pronoun, "versus" or a variable.
AMBIGUOUS_NUMERALS = ("i", "v", "x")
_AFTER_A_NAME = re.compile(r"\b[A-Z][\w'’]*\.?[ -]([IVX]{2,}|V)\b")


def arabic_forms(text: str) -> list[str]:
    """The Roman numerals that follow a name, in digits."""
    numerals = (numeral.lower() for numeral in _AFTER_A_NAME.findall(text))
    return [OTHER_NUMERAL[numeral] for numeral in numerals if numeral in OTHER_NUMERAL]


def with_other_numerals(name: str) -> str:
    """The name with Roman numerals in digits, and digits in Roman. The first word stays, and so does X, a variable."""
    first, *rest = name.split(" ")
    swapped = [word if word in "Xx" else OTHER_NUMERAL.get(word.lower(), word) for word in rest]
    return " ".join([first, *swapped])
