import os
import time

import pytest
from hypothesis import HealthCheck, settings

from tests.support.fake_claude import install_fake_claude
from tests.support.home import scratch_environment
from tests.support.model_server import KEY, ModelServer
from tests.support.tmux import Tmux
from tui.base import words

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=20_000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own home and none of the developer's keys, and lives in Tokyo."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    wanted = scratch_environment(folder)
    with monkeypatch.context() as patch:
        for name in os.environ.keys() - wanted.keys():
            patch.delenv(name)
        for name, value in wanted.items():
            patch.setenv(name, value)
        patch.chdir(folder)
        time.tzset()
        words.speak("en")
        yield folder
    time.tzset()


@pytest.fixture
def tmux(home):
    if not Tmux.available():
        pytest.skip("tmux is not installed")
    with Tmux(dict(os.environ)) as server:
        yield server


@pytest.fixture
def server(home, tmp_path, monkeypatch):
    """A scripted model that all three back ends are pointed at, with the fake `claude` first on PATH."""
    with ModelServer() as server, monkeypatch.context() as patch:
        patch.setenv("PATH", str(install_fake_claude(tmp_path / "bin").parent), prepend=os.pathsep)
        for name, value in {
            **server.environment(),
            "OPENAI_BASE_URL": server.openai_url,
            "OPENAI_API_KEY": KEY,
        }.items():
            patch.setenv(name, value)
        yield server
