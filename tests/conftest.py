import pytest
from hypothesis import settings

from rungs import routing
from rungs.limits import Limits
from rungs.request import Options, Request
from tests.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
