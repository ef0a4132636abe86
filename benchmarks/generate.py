"""Made-up FAQs of any size, whose words are as many, and as unevenly common, as real ones."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, product
from pathlib import Path

from kb.library.folder import STARTER

Pair = tuple[str, str, str]  # heading, question, answer

_DOCUMENT = 1000  # entries in each file of a library
_DIGESTS = " ".join(path.read_text("utf-8") for path in sorted(STARTER.glob("*/digest/*.digest.md")))
# The common words are those of the starter digests, in their order of frequency. The long tail is invented.
_COMMON = [word for word, _ in Counter(re.findall(r"\b[a-z]{2,}\b|\ba\b", _DIGESTS)).most_common()]
_SYLLABLES = [
    start + vowel for start in "b d f g k l m n p r s t v br st".split() for vowel in ("a", "e", "i", "o", "un")
]
_INVENTED = ["".join(parts) for parts in product(_SYLLABLES, _SYLLABLES, ("r", "l", "th", "m", "x"))]
random.Random(0).shuffle(_INVENTED)
_WORDS = [*_COMMON, *_INVENTED]
# Zipf's law, with the steeper tail that real text has.
_ZIPF = list(accumulate(1 / rank / max(1, rank / len(_COMMON)) ** 0.7 for rank in range(1, len(_WORDS) + 1)))


def names(count: int, seed: float = 0) -> list[str]:
    rng, found = random.Random(seed), dict[str, None]()
    while len(found) < count:
        found[" ".join(word.capitalize() for word in rng.sample(_INVENTED, 2))] = None
    return list(found)


def generated_pairs(count: int, seed: float = 0) -> list[Pair]:
    """Four questions to a subject, and one answer in three names another subject."""
    rng, subjects = random.Random(seed), names(count // 4 + 1, seed)

    def sentence(least: int, most: int) -> str:
        return " ".join(rng.choices(_WORDS, cum_weights=_ZIPF, k=rng.randint(least, most)))

    def answer() -> str:
        mention = f" See how {rng.choice(subjects)} works." if rng.random() < 1 / 3 else ""
        return f"{rng.choice(['Yes, ', 'No, ', 'Only '])}{sentence(8, 40)}.{mention}"

    return [(subjects[at // 4], f"Can {sentence(8, 25)}?", answer()) for at in range(count)]


def as_markdown(pairs: Iterable[Pair]) -> str:
    sections = (
        f"### {heading}\n\n" + "".join(f"**Q:** {question}\n\n**A:** {answer}\n\n" for _, question, answer in own)
        for heading, own in groupby(pairs, lambda pair: pair[0])
    )
    return "## Skills\n\n" + "".join(sections)


def generated_faq(count: int, seed: float = 0) -> str:
    return as_markdown(generated_pairs(count, seed))


def generated_library(folder: Path, count: int) -> list[Pair]:
    """One game, so that every search has the whole library to rank."""
    pairs = generated_pairs(count)
    (folder / "game").mkdir(parents=True)
    for first in range(0, count, _DOCUMENT):
        (folder / "game" / f"faq-{first}.md").write_text(as_markdown(pairs[first : first + _DOCUMENT]), "utf-8")
    return pairs


def generated_cards(count: int) -> list[dict[str, object]]:
    """Records of 16 fields, with markup in the text, two abilities, and one ruling on every fifth card."""
    rng, rows = random.Random(0), generated_pairs(count)
    cards: list[dict[str, object]] = []
    for at, (name, (_, question, answer)) in enumerate(zip(names(count), rows, strict=True)):
        text = f"<b>On arrival:</b> {answer}"
        stats = {stat: rng.randint(0, 9) for stat in ("cost", "power", "armour", "speed")}
        abilities = [{"name": own, "text": f"It moves {rng.randint(2, 9)} more inches."} for own in names(2, at)]
        cards.append(
            {"id": f"{rng.getrandbits(128):032x}", "code": f"C{at:05}", "name": name, "text": text, **stats}
            | {"type": rng.choice(["Ally", "Event", "Site"]), "rarity": rng.choice(["Common", "Rare"])}
            | {"plain_text": f"On arrival: {answer}", "abilities": abilities, "object": "card", "set": f"S{at // 300}"}
            | {"image": f"https://example.org/{at}.png", "rulings": [question[4:-1] + "."] * (at % 5 == 0)}
        )
    return cards


def generated_queries(pairs: Sequence[Pair], count: int) -> list[str]:
    """All different: three to ten words in a row from a question, and one in three with its subject."""
    rng, found = random.Random(1), dict[str, None]()
    while len(found) < count:
        heading, question, _ = rng.choice(pairs)
        words = question.rstrip("?").split()
        start = rng.randrange(len(words) - 3)
        found[" ".join(words[start : start + rng.randint(3, 10)] + [heading] * (rng.random() < 1 / 3))] = None
    return list(found)
