"""The one exception that users see."""


class KbError(Exception):
    """A failure that the user can mend. Its message names the cause, and is shown without a traceback."""
