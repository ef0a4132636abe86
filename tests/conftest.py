import os
import shutil

import pytest
from hypothesis import settings

from kb import embed
from kb.library.folder import STARTER
from tests.driver import LANTERNFALL, Scratch

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _model_off():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KB_MODEL", "off")
        yield


@pytest.fixture(scope="session")
def lacking():
    """Skip a test for want of something on this machine, except where that is forbidden."""
    return pytest.fail if os.environ.get("KB_SKIP_NO_TESTS") else pytest.skip


@pytest.fixture
def model(monkeypatch, lacking):
    monkeypatch.delenv("KB_MODEL")
    try:
        return embed.load_model(download=True)
    except embed.ModelUnavailableError as error:
        lacking(f"no embedding model: {error}")


@pytest.fixture
def library(tmp_path):
    return Scratch(tmp_path)


@pytest.fixture(scope="session")
def lanternfall(tmp_path_factory, _model_off):
    """A built library of one small game in two editions, with a pack, and a second game without one."""
    scratch = Scratch(tmp_path_factory.mktemp("lanternfall"))
    shutil.copytree(LANTERNFALL, scratch.sources, dirs_exist_ok=True)
    scratch.build()
    return scratch


@pytest.fixture(scope="session")
def starter(tmp_path_factory, _model_off):
    """The starter library as it ships, without anything that has been dropped into this clone."""
    scratch = Scratch(tmp_path_factory.mktemp("starter"))
    for pattern in ("*/*.yml", "*/ledger/*.tsv", "*/digest/*.digest.md"):
        for path in STARTER.glob(pattern):
            scratch.drop(path.relative_to(STARTER), path.read_bytes())
    scratch.build()
    return scratch
