"""The real Claude Code CLI against a scripted API, and a real local model."""

import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.home import OUTER_ENVIRONMENT, eventually, scratch_environment, write
from tests.support.model_server import ModelServer

pytest.register_assert_rewrite("tests.voices.backends.contract")


class LocalModel(NamedTuple):
    base_url: str
    name: str


def _program(name):
    variable = f"ITAKO_TEST_{name.upper()}"
    found = shutil.which(OUTER_ENVIRONMENT.get(variable) or name, path=OUTER_ENVIRONMENT.get("PATH"))
    if not found:
        pytest.skip(f"{name} is not on PATH, and {variable} does not name it")
    return os.path.realpath(found)


@pytest.fixture
def claude(home, tmp_path, monkeypatch):
    """The ModelServer that the real `claude`, now first on PATH, talks to. Set its `replies`.

    List this fixture before `tmux`, which copies the environment.
    """
    folder = tmp_path / "claude-bin"
    folder.mkdir()
    (folder / "claude").symlink_to(_program("claude"))
    with ModelServer() as server, monkeypatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        for name, value in server.environment().items():
            patch.setenv(name, value)
        yield server


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    """An Ollama server of our own, with the model in the safetensors folder that ITAKO_TEST_MODEL names.

    It has the context that Ollama gives by default on a small machine.
    """
    program, weights = _program("ollama"), OUTER_ENVIRONMENT.get("ITAKO_TEST_MODEL")
    if not weights or not any(Path(weights).glob("*.safetensors")):
        pytest.skip("ITAKO_TEST_MODEL does not name a folder with a model in safetensors")
    folder = tmp_path_factory.mktemp("ollama")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1", "OLLAMA_CONTEXT_LENGTH": "4096"}
    environment = scratch_environment(folder) | settings
    recipe = write(folder / "Modelfile", f"FROM {Path(weights).resolve()}\n")

    def run(*arguments):
        return subprocess.run([program, *arguments], env=environment, capture_output=True, text=True, timeout=600)

    with (
        open(folder / "log", "wb") as log,
        subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            eventually(lambda: run("list").returncode == 0, 60)
            created = run("create", "small", "--file", recipe)
            assert created.returncode == 0, created.stderr
            yield LocalModel(f"http://127.0.0.1:{port}/v1", "small")
        finally:
            server.terminate()
    shutil.rmtree(folder / ".ollama")
