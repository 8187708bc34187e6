"""A scratch home, and running the real command in it."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
ITAKO = str(Path(sys.executable).with_name("itako-tui"))
# As they were before any test changed them, for pip and npm, which need the developer's index settings.
OUTER_ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("ANTHROPIC", "CLAUDE", "OPENAI"))}
_AGENTS = ("claude", "codex", "gemini", "opencode", "copilot")


@cache
def _without_agents(path):
    """`install` and `doctor` would run the developer's own. A folder that has one is replaced by links to the rest."""
    folders = []
    for folder in path.split(os.pathsep):
        if any(os.path.exists(f"{folder}/{agent}") for agent in _AGENTS):
            links = tempfile.mkdtemp(prefix="itako-path")
            atexit.register(shutil.rmtree, links)
            for name in set(os.listdir(folder)).difference(_AGENTS):
                os.symlink(os.path.abspath(f"{folder}/{name}"), f"{links}/{name}")
            folder = links
        folders.append(folder)
    return os.pathsep.join(folders)


def scratch_environment(home):
    kept = {name: value for name, value in os.environ.items() if name == "PATH" or name.startswith("PYTEST_")}
    identity = {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in
                (("NAME", "test"), ("EMAIL", "test@example.com"))}  # fmt: skip
    kept["PATH"] = _without_agents(kept["PATH"])
    return kept | identity | {"HOME": str(home), "TZ": "Asia/Tokyo", "LANG": "C.UTF-8", "TERM": "xterm-256color"}


def itako(*arguments, status=0, input="", **options):
    """Run the command as a user would, and check its exit status."""
    done = subprocess.run(
        [ITAKO, *map(str, arguments)], input=input, capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def configure(text):
    return write(Path.home() / ".config/itako-tui/config.toml", text)


def git(folder, *arguments, **options):
    done = subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True, **options)
    return done.stdout.strip()


def repository(folder):
    """A git repository with one commit."""
    write(folder / "README.md", "# A project\n")
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "-m", "Start")
    return folder


def eventually(condition, seconds=30):
    """Wait for another process or thread. The limit is generous: it ends a failing test, and measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def public_samples(kind):
    """Real files that belong to other people, and so are kept beside the checkout."""
    folder = CHECKOUT.parent / "shared" / kind
    if not folder.exists():
        pytest.skip(f"the public samples ({kind}) are not beside the checkout")
    return folder
