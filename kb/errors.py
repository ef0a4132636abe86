"""The exceptions that users see."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class KbError(Exception):
    """A failure that the user can mend. Its message names the cause, and is shown without a traceback."""

    files: Sequence[Path] = ()  # those of the library that are at fault, if a build can go on without them


@contextmanager
def blaming(files: Sequence[Path]) -> Iterator[None]:
    """Any failure inside is the fault of these files."""
    try:
        yield
    except KbError as error:
        error.files = files
        raise
