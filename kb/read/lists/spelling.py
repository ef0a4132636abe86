"""How a list itself writes the names that it also has as labels for programs: "NBN" for "nbn"."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def spelling_key(words: str) -> str:
    return re.sub(r"[ -]", "_", words.lower())


def own_spellings(names: Iterable[str], texts: Iterable[str]) -> dict[str, str]:
    """By `spelling_key`: each word, name and start of a name that mostly has a capital after its first letter."""
    names = [name for name in names if not (name.isupper() and " " in name)]  # a line of capitals shows no spelling
    uses = Counter(_WORD.findall("\n".join([*names, *(text for text in texts if not text.isupper())])))
    uses.update(name.partition(": ")[0] for name in names if ": " in name)
    commonest: dict[str, str] = {}
    for spelling, _ in uses.most_common():
        commonest.setdefault(spelling_key(spelling), spelling)
    return {key: spelling for key, spelling in commonest.items() if spelling[1:] != spelling[1:].lower()}
