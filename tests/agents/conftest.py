import pytest

from tests.support.home import repository
from tests.support.sessions import start_agent  # noqa: F401


@pytest.fixture
def tree(home):
    return repository(home / "api")
