"""Learn how a list capitalises its names, to show a slug such as "nbn" as "NBN"."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def spelling_key(words: str) -> str:
    return re.sub(r"[ -]", "_", words.lower())


def capitalised_spellings(names: Iterable[str], texts: Iterable[str]) -> dict[str, str]:
    """The words, names and starts of names that mostly have a capital after the first letter, by `spelling_key`."""
    names = [name for name in names if not (name.isupper() and " " in name)]  # a line of capitals shows no spelling
    uses = Counter(_WORD.findall("\n".join([*names, *(text for text in texts if not text.isupper())])))
    uses.update(name.partition(": ")[0] for name in names if ": " in name)
    commonest: dict[str, str] = {}
    for spelling, _ in uses.most_common():
        commonest.setdefault(spelling_key(spelling), spelling)
    return {key: spelling for key, spelling in commonest.items() if spelling[1:] != spelling[1:].lower()}
