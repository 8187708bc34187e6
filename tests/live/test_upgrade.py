"""The first release is installed and used, then replaced in place by this checkout.

Only commands, files and the screen are used, since Python names are not a promise.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.home import CHECKOUT, configure, eventually, git, repository, write
from tests.support.installing import build_wheel, install_wheel
from tests.support.model_server import ModelServer, Reply
from tests.support.running import Running, alive

pytestmark = pytest.mark.live

RELEASE = "45ffb20"
QUIET = "[notify]\ndesktop = false\n"
CHART = "# chart\n\n### Memos\n\n### Next action\n- 2026-08-10(Mon) 09:00 set:\n  Write the login tests\n"


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    source = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this clone does not have the commit {RELEASE}")
    subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    return build_wheel(source, source / "dist"), build_wheel(CHECKOUT, tmp_path_factory.mktemp("wheel"))


class Installed:
    def __init__(self, wheels, home):
        self._newer, self._folder = wheels[1], home / "an environment"
        self._python = install_wheel(wheels[0], self._folder)
        self.chart = write(home / "notes/chart.md", CHART)
        self.settings = configure(f'# mine\nroot = "~/notes"\n{QUIET}')

    def upgrade(self):
        stored = self.chart.read_bytes(), self.settings.read_bytes()
        install_wheel(self._newer, self._folder)
        self.run("status")
        assert (self.chart.read_bytes(), self.settings.read_bytes()) == stored

    def run(self, *arguments, status=0, cwd=None):
        done = subprocess.run(
            [self._python.with_name("itako-tui"), *arguments], input="", capture_output=True, text=True, cwd=cwd
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stdout + done.stderr
        return done.stdout

    def open(self, tmux, now):
        tmux.run("new-session", "-A", "-d", "-s", "other", "sleep 3600", check=False)  # So that the server stays.
        self._app = Running(tmux, self.chart.parent, now, size=(140, 50), python=self._python)

    def quit(self, tmux):
        tmux.press("C-q")
        eventually(lambda: not alive(self._app.pid))
        tmux.run("kill-session", "-t", "main", check=False)


@pytest.fixture
def installed(wheels, home):
    yield Installed(wheels, home)
    assert [path.name for path in home.rglob("*") if path.match("*.damaged") or path.match("crash-*.txt")] == []


def pick(tmux, words):
    tmux.answer(eventually(lambda: re.findall(rf"(\d) {words}", tmux.screen()))[-1])


def test_a_half_done_check_in_and_both_drafts_go_on(installed, tmux):
    installed.open(tmux, "13:00")
    tmux.shows("1 Done")
    tmux.answer("Only the expiry case is left")
    tmux.shows("Nothing for now")
    tmux.press("C-n")
    tmux.type("Half a memo 書きかけ")
    tmux.shows("Half a memo")
    tmux.press("Escape")
    tmux.stops_showing("Half a memo")
    tmux.type("Cover the exp")
    tmux.shows("Cover the exp")
    installed.quit(tmux)

    installed.upgrade()
    installed.open(tmux, "13:10")
    tmux.shows("Only the expiry case is left")
    tmux.shows("Cover the exp")
    tmux.answer("iry")
    for choice in ("Partly", "Save"):  # The account had no outcome, which is now asked for.
        pick(tmux, choice)
    tmux.shows("Next check-in")
    assert json.loads(installed.run("status", "--json"))["next_action"] == "Cover the expiry"
    assert "Only the expiry case is left" in installed.chart.read_text()
    tmux.press("C-n")
    tmux.shows("Half a memo 書きかけ")


def test_a_skipped_slot_stays_skipped(installed, tmux):
    installed.open(tmux, "13:00")
    tmux.shows("1 Done")
    tmux.press("C-s")
    tmux.shows("Next check-in")
    installed.quit(tmux)

    installed.upgrade()
    installed.open(tmux, "13:10")
    tmux.shows("Next check-in")
    assert "1 Done" not in tmux.screen()


def test_words_from_an_unshared_project_stay_from_a_model_also_on_another_machine(installed, tmux, home):
    file = write(repository(home / "acme") / "payroll.py", "")
    edits = [
        {"ts": f"2026-08-10T03:0{minute}:00Z", "session": "s", "agent": "main", "tool": "Edit", "file": str(file)}
        for minute in range(9)
    ]
    write(home / ".claude/ledger/2026-08-10.jsonl", "".join(json.dumps(edit) + "\n" for edit in edits))
    installed.open(tmux, "13:00")
    for choice in ("Done", "Look over payroll.py", "Save"):
        pick(tmux, choice)
    tmux.shows("Next check-in")
    installed.quit(tmux)
    assert "Look over payroll.py" in installed.chart.read_text()

    def sent_at(now, shared):
        with ModelServer(lambda _: Reply(status=500)) as server:
            configure(f'{QUIET}[model]\nbackend = "openai"\nbase_url = "{server.url}"\nprojects = {shared}')
            installed.open(tmux, now)
            tmux.shows("1 Done")
            tmux.answer("I have read half of it")
            request = eventually(lambda: server.requests)[0]
            installed.quit(tmux)
        shutil.rmtree(next(home.glob(".local/state/itako-tui")))
        assert "half of it" in request.user
        return request.system + request.user

    installed.upgrade()
    assert "payroll" not in sent_at("16:00", [])
    assert "payroll" not in sent_at("20:00", [])
    assert "Look over payroll.py" in sent_at("08-11 09:00", ["~/acme"])


def test_backups_can_be_listed_and_restored(installed):
    installed.run("memo", "the first memo")
    with_one = installed.chart.read_text()
    installed.run("memo", "the second memo")
    kept = [installed.run("backups", "show", str(number)) for number in (1, 2, 3)]
    assert kept[1:] == [with_one, CHART]

    installed.upgrade()
    assert [installed.run("backups", "show", str(number)) for number in (1, 2, 3)] == kept
    assert json.loads(installed.run("status", "--json"))["memos"] == 2
    installed.run("backups", "restore", "2")
    assert installed.chart.read_text() == with_one


def test_a_verify_result_a_log_and_a_request_are_still_there(installed, home):
    tree = repository(home / "api")
    installed.run("plan", "init", "--verify", "test -f README.md", "--item", "one", "--item", "two", cwd=tree)
    git(tree, "add", ".")
    git(tree, "commit", "-qm", "Add the plan")
    installed.run("plan", "verify", cwd=tree)
    installed.run("logs", "save", "{logdir}/{timestamp}-review.md", "# Found a race", cwd=tree)
    installed.run("cowork", "new", "Look at the cache", cwd=tree)
    plan, [request] = (json.loads(installed.run(*call, "--json", cwd=tree)) for call in (["plan"], ["cowork", "list"]))
    assert "passed" in installed.run("plan", cwd=tree)

    installed.upgrade()
    assert "passed" in installed.run("plan", cwd=tree)
    assert holds(json.loads(installed.run("plan", "--json", cwd=tree)), plan)
    assert "Found a race" in installed.run("logs", "read", "review", cwd=tree)
    assert holds(json.loads(installed.run("cowork", "list", "--json", cwd=tree))[0], request)
    installed.run("cowork", "cancel", request["id"], cwd=tree)
    installed.run("cowork", "wait", request["id"], cwd=tree, status=3)


def holds(newer, older):
    """Keys may have been added."""
    if isinstance(older, dict):
        return isinstance(newer, dict) and all(key in newer and holds(newer[key], older[key]) for key in older)
    if isinstance(older, list):
        return len(newer) == len(older) and all(map(holds, newer, older))
    return newer == older


def test_hooks_go_on_with_no_new_install_and_can_be_taken_out(claude, installed, home):
    tree, mine = repository(home / "api"), '{\n  "model": "sonnet"\n}\n'
    settings = write(home / ".claude/settings.json", mine)
    installed.run("install", "--yes")

    def session(name):
        """What the session was told at its start."""
        claude.requests.clear()
        claude.replies = [Reply(tools=[("Write", {"file_path": str(tree / name), "content": "x"})]), f"Wrote {name}."]
        command = ["claude", "-p", f"Write {name}", "--permission-mode", "acceptEdits"]
        subprocess.run(command, cwd=tree, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=180)
        return claude.requests[0].system + claude.requests[0].user

    def reports():
        return [path.read_text() for path in sorted(home.glob("cclogs/api/*.md"))]

    session("before.py")
    wired, [report] = settings.read_bytes(), reports()

    installed.upgrade()
    told = session("after.py")
    assert settings.read_bytes() == wired
    assert str(min(home.glob("cclogs/api/*.md"), key=lambda path: path.stat().st_mtime).name) in told
    lines = [line for path in sorted(home.glob(".claude/ledger/*.jsonl")) for line in path.read_text().splitlines()]
    assert [Path(json.loads(line)["file"]).name for line in lines] == ["before.py", "after.py"]
    assert report in reports()
    assert any("Wrote after.py." in each for each in reports())
    assert "FAULT" not in installed.run("doctor")

    installed.run("install", "--yes")
    session("again.py")
    assert installed.run("ledger", "--since", "1h").count("again.py") == 1
    installed.run("uninstall", "--yes")
    assert settings.read_text() == mine
    assert not list(home.glob(".claude/skills/*/SKILL.md"))
