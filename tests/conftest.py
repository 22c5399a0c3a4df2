import pytest
from hypothesis import settings

from rungs import routing
from rungs.limits import Limits
from rungs.request import Options, Request
from tests.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_approvals(tmp_path_factory):
    """Keep what tests approve out of the user's own settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture
def ws(tmp_path):
    """An empty working directory in which to run the real command."""
    return Workspace(tmp_path)


@pytest.fixture
def read(tmp_path_factory):
    """Route a file to its rung in this process, and return the Reading."""

    def read_file(path, limits=None, cores=1, **options):
        request = Request(path, tmp_path_factory.mktemp("scratch"), Options(**options), limits or Limits(), cores)
        return routing.read(request, routing.route(request))

    return read_file
