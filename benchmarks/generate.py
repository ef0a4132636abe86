"""Made-up FAQs of any size, whose words are as unevenly common as real ones."""

import random
from collections.abc import Iterable
from itertools import accumulate, groupby, product

Pair = tuple[str, str, str]  # heading, question, answer

_COMMON = (
    "the a of to his is and if in with on by that not turn roll fighter spell attack target move wound die card".split()
)
_SYLLABLES = [
    start + vowel for start in "b d f g k l m n p r s t v br st".split() for vowel in ("a", "e", "i", "o", "un")
]
_INVENTED = ["".join(parts) + "r" for parts in product(_SYLLABLES, repeat=2)]
random.Random(0).shuffle(_INVENTED)
_WORDS = [*_COMMON, *_INVENTED]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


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
