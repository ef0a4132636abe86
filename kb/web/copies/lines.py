"""Store many pages as one list of distinct lines. Pages share most lines, but too far apart for gzip to notice."""


class Lines:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def pack(self, text: str) -> list[int]:
        """Return the text as the numbers of its lines, adding any new ones to the list."""
        return [self._numbers.setdefault(line, len(self._numbers)) for line in text.split("\n")]

    def as_json(self) -> list[str]:
        return list(self._numbers)
