"""Many pages as one list of their distinct lines. Most of a page is on every other, further apart than gzip can see."""


class Lines:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def pack(self, text: str) -> list[int]:
        return [self._numbers.setdefault(line, len(self._numbers)) for line in text.split("\n")]

    def as_json(self) -> list[str]:
        return list(self._numbers)
