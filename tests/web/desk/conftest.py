import pytest

from tests.desk import Club, staffed


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """One running site for a module's tests, with an owner, an editor and an author."""
    with Club(tmp_path_factory.mktemp("desk")).running() as club:
        staffed(club)
        club.editor, club.author = club.person("Edna", "editor"), club.person("Arun", "author")
        yield club
