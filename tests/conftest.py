import os

import pytest
from hypothesis import settings

from pipeline.games import GAMES
from pipeline.store.folder import Store
from tests import toy

settings.register_profile("quick", derandomize=True, max_examples=200, deadline=None, database=None)
settings.load_profile("quick")
GAMES.update(toy.REGISTRY)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test may reach the developer's results or Prefect server."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in [name for name in os.environ if name.startswith("PREFECT_")]:
            patch.delenv(variable)
        patch.delenv("EDGEBOOK_RESULTS", raising=False)
        patch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))
        yield


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results")
