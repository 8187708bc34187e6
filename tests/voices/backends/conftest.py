import os

import pytest

from tests.support.fake_claude import install_fake_claude
from tests.support.model_server import KEY, ModelServer

pytest.register_assert_rewrite("tests.voices.backends.contract")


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
