"""The `kb` command on the day that a file has, which is its first argument. So a test can let days pass."""

import datetime
import sys
from pathlib import Path
from types import SimpleNamespace

from kb.cli import main
from kb.text import dates
from kb.web.discord import registration

if __name__ == "__main__":
    calendar = Path(sys.argv.pop(1))

    class Date(datetime.date):
        @classmethod
        def today(cls):
            return cls.fromisoformat(calendar.read_text())

    dates.datetime = SimpleNamespace(date=Date)
    registration.API = "unreachable:"  # a test that connects a channel must never post to Discord
    main()
