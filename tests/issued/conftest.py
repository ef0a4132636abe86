import pytest

from tests.issued.team import Team


@pytest.fixture
def team(library, calendar):
    """A game with cards, numbered rules and an official FAQ, on 1 July 2026."""
    return Team.of_tide(library, calendar)
