"""Our wheel, in an environment of its own that borrows only the dependencies from this one."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support.home import write


def build_wheel(source, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=source, check=True)
    [wheel] = folder.glob("*.whl")
    return wheel


def install_wheel(wheel, folder):
    """Into a new environment, or over what it has. Returns its Python."""
    python = folder / "bin/python"
    if not python.exists():
        venv.create(folder, symlinks=True)
    install = ["install", "--quiet", "--no-deps", "--no-index", "--force-reinstall", wheel]
    subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    write(packages / "dependencies.pth", sysconfig.get_path("purelib"))
    where = subprocess.check_output([python, "-P", "-c", "import tui; print(tui.__file__)"], text=True)
    assert Path(where).is_relative_to(folder)
    return python
