import pytest

from kb.web.hosting import discord_endpoint


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    """A slow machine must not turn a reply into "still loading"."""
    monkeypatch.setattr(discord_endpoint, "DEADLINE", 600)
