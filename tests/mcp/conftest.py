import pytest

from tests.support.cowork import root_in
from tests.support.home import configure, repository
from tests.support.mcp import Connection


@pytest.fixture
def project(home):
    return repository(home / "api")


@pytest.fixture
def chart(home):
    root = root_in(home)
    configure('root = "~/itako"')
    return root / "chart.md"


@pytest.fixture
def agent(project):
    with Connection(project) as connection:
        yield connection
