"""Classify one value by its shape, such as a number, a date, a code or a sentence, in any language."""

import re
from typing import Literal

from kb.text.dates import possible_days

Shape = Literal["address", "id", "flag", "number", "date", "code", "sentence", "words"]

_ADDRESS = re.compile(
    r"""(?:https?://|www\.|data:|\.{0,2}/[\w.-]+/)\S*      # on the web, or on a disk
      | [^\s@]+@[^\s@]+\.\w+                              # for mail
      | [^\n]{1,200}\.(?:png|jpe?g|webp|gif|svg|avif|pdf|mp3|ogg|wav|html?)(?:\?\S*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_HEXADECIMAL = re.compile(
    r"""\{? (?=.*\d) (?=.*[a-f])     # with both a digit and a letter
        [\da-f][\da-f-]{15,} \}?""",
    re.IGNORECASE | re.VERBOSE,
)
_RANDOM = re.compile(r"[\w-]{12,64}", re.ASCII)
_CHANGE_OF_CASE = re.compile(r"[a-z](?=[A-Z\d]) | [A-Z](?=\d) | \d(?=[A-Za-z]) | [A-Z](?=[A-Z][a-z])", re.VERBOSE)
_NUMBER = re.compile(
    r"""[-+×x]?
        (?: \d+(?:[.,/]\d+)?          # 3, 1.5 or 1/2
          | \d*[dD]\d+(?:[-+]\d+)?    # dice: 2d6+1
          | [X*?–—-] )                # a sign in place of a number
        [+%"”*×x]?""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"""(?=.*\d)(?: [\w#][\w#./+-]{0,23}
                  | [A-Z]\S*-\S{0,20}[^\s.。]                               # with a set's own signs
                  | [A-Z\d/]{1,8}(?:[ ][A-Z]{1,3})?[ ][A-Z]?\d{1,4}[a-z]? )  # in parts""",
    re.VERBOSE,
)
_MARKUP = re.compile(r"</?\w[^<>]{0,200}>|[*_]{1,3}")
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}")  # Thai, Japanese and Chinese
_SENTENCE_END = re.compile(r"[.!?。！？][\s)\]}\"”’»]*(?:\[[^\[\]]*\]\s*)*$")  # and perhaps a "[source]"
_FLAGS = ("true", "false", "yes", "no")
_LONGEST_DATE = 35  # characters
_SAMPLE_LENGTH = 600  # characters of a long value


def shape(value: str) -> Shape:
    if len(value) > _SAMPLE_LENGTH:
        if _is_sentence(value[:_SAMPLE_LENGTH]):
            return "sentence"
        return "address" if is_address(value) else "words"
    if is_address(value):
        return "address"
    if value.lower() in _FLAGS:
        return "flag"
    if _NUMBER.fullmatch(value):
        return "number"
    if is_id(value):
        return "id"
    if len(value) <= _LONGEST_DATE and len(_WORD.findall(value)) <= 3 and possible_days(value):
        return "date"
    if _CODE.fullmatch(value):
        return "code"
    return "sentence" if _is_sentence(value) else "words"


def is_address(value: str) -> bool:
    return bool(_ADDRESS.fullmatch(value))


def is_id(value: str) -> bool:
    """Whether the value is an id that a program made up, such as a UUID."""
    if _HEXADECIMAL.fullmatch(value):
        return True
    return bool(_RANDOM.fullmatch(value)) and len(_CHANGE_OF_CASE.findall(value)) * 4 >= len(value)


def ends_as_sentence(value: str) -> bool:
    return bool(_SENTENCE_END.search(_MARKUP.sub("", value[-200:])))


def without_markup(value: str) -> str:
    """Strip tags and emphasis marks roughly. The result is for measuring, and not for readers."""
    return _MARKUP.sub(" ", value)


def words_of(value: str) -> list[str]:
    """The words at the start of a value. In a script without spaces, two characters count as a word."""
    return _WORD.findall(_UNSPACED.sub(r" \g<0> ", without_markup(value[:_SAMPLE_LENGTH])))


def _is_sentence(value: str) -> bool:
    """Whether enough words are in lower case. Names and lists of keywords have few, however long they are."""
    found = words_of(value)
    lower_case = sum(not word[0].isupper() for word in found)
    if value.isupper():
        lower_case = len(found) // 2
    if ends_as_sentence(value):
        return len(found) >= 3 and lower_case >= 2 and lower_case * 4 >= len(found)
    return len(found) >= 9 and lower_case * 3 >= len(found) and value.count(",", 0, _SAMPLE_LENGTH) * 3 < len(found)
