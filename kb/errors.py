"""The exceptions that users see."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class KbError(Exception):
    """A failure that the user can mend. Its message names the cause, and is shown without a traceback."""

    files: Sequence[Path] = ()  # the library's files that caused it, if a build can go on without them


@contextmanager
def blaming(files: Sequence[Path]) -> Iterator[None]:
    """Set `files` on any `KbError` raised inside, so that a build can leave those files out and try again."""
    try:
        yield
    except KbError as error:
        error.files = files
        raise
