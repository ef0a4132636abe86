"""Make text safe to print: a terminal would obey the control codes in a file name or a query."""

import re

# Control codes other than tab and line feed, text direction overrides, and lone surrogates.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))
