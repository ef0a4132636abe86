"""Change a YAML file that people also edit by hand. Its layout stays, and no comment is lost."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kb.library.changes import Changes
from kb.library.files import read_text
from kb.text.decode import tidy
from kb.text.yaml_comments import comments_in


@contextmanager
def rewriting(path: Path, changes: Changes) -> Iterator[Any]:
    """The file's data, to be changed in place. The comments of whatever is deleted move to the end of the file."""
    from ruamel.yaml import YAML  # it is slow to import, and a build never needs it

    round_trip, written = YAML(), io.StringIO()
    round_trip.preserve_quotes, round_trip.width = True, 120
    round_trip.indent(mapping=2, sequence=4, offset=2)
    before = read_text(path)
    data = round_trip.load(before)
    yield data
    round_trip.dump(data, written)
    after = tidy(written.getvalue())
    lost = Counter(comments_in(before)) - Counter(comments_in(after))
    changes.write(path, (after + "".join(f"{comment}\n" for comment in lost.elements())).encode())
