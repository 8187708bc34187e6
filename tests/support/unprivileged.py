"""Making file modes count, also where the tests run as root."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.home import ITAKO


def unprivileged(*command):
    if os.geteuid():
        return list(command)
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("root may enter any folder, and setpriv cannot take that away here")
    return [*prefix, *command]


def itako_unprivileged(*arguments, **options):
    return subprocess.run(
        unprivileged(ITAKO, *arguments), input="", capture_output=True, encoding="utf-8", timeout=120, **options
    )


@contextmanager
def closed(folder):
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0)
    try:
        yield
    finally:
        folder.chmod(0o700)
