"""The README's set-up commands, in a fresh clone of what is committed. They need the package index."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual.test_pages import fences
from tests.support.home import CHECKOUT, OUTER_ENVIRONMENT, git
from tests.support.tmux import Tmux

pytestmark = pytest.mark.live


@pytest.fixture
def clone(home):
    git(home, "clone", "--quiet", CHECKOUT, "clone")
    return home / "clone"


@pytest.fixture
def environment(home):
    path = os.pathsep.join([str(home / ".local/bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    index = {
        name: value
        for name, value in OUTER_ENVIRONMENT.items()
        if not name.startswith(("XDG_", "PIPX_", "TMUX", "MAKE", "ARGS"))
    }
    return index | dict(os.environ) | {"PATH": path}


def test_the_first_commands_install_and_open_the_app(home, clone, environment):
    install, run = fences(CHECKOUT / "README.md", "bash")[0].splitlines()
    subprocess.run(["bash", "-ec", install], cwd=clone, env=environment, check=True)
    clone.rename(home / "gone")
    assert (home / ".local/bin/itako-tui").exists()
    with Tmux(environment) as tmux:
        tmux.start("bash", "-c", run)
        tmux.shows("Enter for ~/itako")
        tmux.press("Enter")
        tmux.shows("Nothing for now")
        tmux.run("respawn-pane", "-k", "-t", "main:0", "itako-tui demo")
        tmux.shows("Came back")


def test_make_run_sets_up_and_opens_the_app(clone, environment):
    with Tmux(environment) as tmux:
        tmux.start("make", "run", cwd=clone)
        tmux.shows("Enter for ~/itako", 900)
