"""A tmux server of our own, with one pane to type into and read."""

import shlex
import shutil
import subprocess
import tempfile

from tests.support.home import eventually


class Tmux:
    def __init__(self, environment):
        self.environment = environment
        self.folder = tempfile.mkdtemp(prefix="tmux")  # Short: a socket's path has about 100 bytes.

    @staticmethod
    def available():
        return shutil.which("tmux") is not None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("kill-server", check=False)
        shutil.rmtree(self.folder)

    def run(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", f"{self.folder}/socket", "-f", "/dev/null", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=check, capture_output=True, text=True).stdout

    def start(self, *command, size=(100, 30), cwd=None):
        where = cwd or self.environment["HOME"]
        line = "exec " + shlex.join(map(str, command))
        self.run("new-session", "-d", "-s", "main", "-x", size[0], "-y", size[1], "-c", where, line)

    def screen(self):
        return self.run("capture-pane", "-p", "-t", "main:0", check=False)

    def shows(self, text, seconds=30):
        try:
            eventually(lambda: text in self.screen(), seconds)
        except AssertionError:
            raise AssertionError(f"{text!r} never appeared on:\n{self.screen()}") from None

    def stops_showing(self, text):
        eventually(lambda: text not in self.screen())

    def press(self, *keys):
        self.run("send-keys", "-t", "main:0", *keys)

    def type(self, text):
        self.run("send-keys", "-t", "main:0", "-l", "--", text)

    def answer(self, text):
        self.type(text)
        self.press("Enter")

    def ask(self, name):
        return self.run("display-message", "-p", "-t", "main:0", f"#{{{name}}}").strip()
