"""Read a list with the roles that a volunteer has given its fields, or say how to give them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from kb.library.identify import Source
from kb.memo import NO_MEMO, Memo
from kb.model import Document
from kb.model.lists import Choices, ListReport, UnreadListError, example
from kb.model.pack import FORMAT, NO_PACK, KnownDocument, Pack
from kb.read.contents import Contents, Interpreted

_PLAIN_KEY = re.compile(r"[^\W\d][\w ./()-]*")
_MOST_LINES = 25  # fields in the message


def choices_for(source: Source, document: Document, pack: Pack) -> Choices:
    """The roles chosen for a list's fields: the pack's, overridden by those given with the file."""
    return {**pack.documents.get(document.key, KnownDocument()).fields, **dict(source.choices)}


def interpret(
    contents: Contents, source: Source, document: Document, packs: Mapping[str, Pack], memo: Memo = NO_MEMO
) -> Interpreted:
    """Turn a file's contents into blocks, using any chosen roles. Raise `UnreadListError` if a list gives none."""
    chosen = choices_for(source, document, packs.get(document.game, NO_PACK))
    found = memo.call("", Contents.interpreted, contents, chosen, document.title)
    if contents.tables is None:
        return found
    if not source.key and not any(field.is_chosen for report in found.lists for field in report.fields):
        # A new file can't be matched to its document until it is read. So try the choices of any list that fit it.
        paths = {field.path for report in found.lists for field in report.fields}
        fitting = (choices for choices in _known_choices(source, packs) if choices.keys() <= paths)
        if choices := next(fitting, None):
            found = contents.interpreted(choices, document.title)
    if all(block.left_out for block in found.blocks):
        error = UnreadListError(_how_to_choose(found.lists, document))
        error.lists = found.lists
        raise error
    return found


def _known_choices(source: Source, packs: Mapping[str, Pack]) -> Iterator[Choices]:
    for game, pack in packs.items():
        if (source.game or source.folder or game) == game:
            yield from (known.fields for known in pack.documents.values() if known.fields)


def _how_to_choose(lists: Sequence[ListReport], document: Document) -> str:
    """The error message for a list that could not be read, with lines for the pack to start from."""
    fields = [field for report in lists if report.kind != "headings" for field in report.fields]
    if not fields:
        return "it has no records."
    lines = [
        f"      {field.path if _PLAIN_KEY.fullmatch(field.path) else json.dumps(field.path, ensure_ascii=False)}: "
        f"{field.role if field.role != 'leave out' else 'field' if at else 'name'}  # {example(field)}"
        for at, field in enumerate(fields[:_MOST_LINES])
    ]
    return "\n".join(
        [
            "its values don't show which field is a card's name or text, or a ruling. Add it in the editing pages, or",
            f"put these lines in {document.game}/pack.yml in the library, and correct the roles. A list of cards needs",
            "a `name`, and usually has a `text`. A list of rulings needs a `ruling`, or a `question` and an `answer`.",
            "",
            f"format: {FORMAT}",
            "documents:",
            f"  {document.key}:",
            "    fields:",
            *lines,
        ]
    )
