"""The exceptions that users see."""


class KbError(Exception):
    """A failure that the user can mend. Its message names the cause, and is shown without a traceback."""


class CutShortError(KbError):
    """A file lacks its end. It may still be on its way in."""
