"""The real Claude Code CLI, set up by `install` alone."""

import subprocess

import pytest

from tests.support.home import ITAKO, itako, repository, write
from tests.support.ledger import recorded
from tests.support.model_server import Reply
from tui.agents import failures
from tui.base import clock
from tui.records.logs import project_of, title_of

pytestmark = pytest.mark.live


def call(name, **arguments):
    return Reply(tools=((name, arguments),))


def run_claude(server, project, main, subagent=(), prompt="Do the work."):
    scripts = {False: list(main), True: list(subagent)}
    server.replies = lambda request: scripts[request.subagent].pop(0) if scripts[request.subagent] else "Done."
    command = ["claude", "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash", "Agent"]
    done = subprocess.run(command, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    assert scripts == {False: [], True: []}
    assert failures.recent(clock.now()) == []


def delegate():
    return call("Agent", description="Help", prompt="Do your part.", subagent_type="general-purpose")


@pytest.fixture
def project(home):
    itako("install", "--yes")
    return repository(home / "my api")


def test_edits_of_the_main_agent_a_subagent_and_bash_appear_in_the_running_app(claude, tmux, project, home):
    write(home / "notes/chart.md", "# chart\n\n### Next action\n- 2026-08-10(Mon) 09:00 set:\n  Write the tests\n")
    tmux.start(ITAKO, "--root", home / "notes", size=(140, 40))
    tmux.shows("Write the tests")
    main = [
        call("Write", file_path=f"{project}/main.py", content="first draft"),
        call("Edit", file_path=f"{project}/main.py", old_string="first", new_string="second"),
        call("Bash", command="echo 2 > shell.py"),
    ]
    subagent = [call("Write", file_path=f"{project}/sub.py", content="3"), "# Wrote the module\n\nAll of it."]
    run_claude(claude, project, [*main, delegate()], subagent)
    assert [(edit["file"], edit["tool"], edit["agent"] == "main") for edit in recorded()] == [
        (f"{project}/main.py", "Write", True),
        (f"{project}/main.py", "Edit", True),
        (f"{project}/shell.py", "Bash", True),
        (f"{project}/sub.py", "Write", False),
    ]
    for row in ("2 my api main.py", "1 my api shell.py", "1 my api sub.py"):
        tmux.shows(row)
    tmux.press("C-o", "Tab")
    tmux.shows("4 edits, 3 files")
    tmux.type("sub.py")
    tmux.shows("1 edit, 1 file")
    tmux.press("Enter")
    tmux.shows("PgUp PgDn scroll")
    tmux.shows(f"1x  {recorded()[-1]['agent']}  Write")
    tmux.press("Escape")
    tmux.shows("next tab")
    tmux.press("Tab")
    tmux.shows("Wrote the module")


def test_a_subagents_report_is_filed(claude, project, home):
    run_claude(claude, project, [delegate()], ["# Found a race\n\nIn the cache."])
    (log,) = home.glob("cclogs/my_api/*-general-purpose-*.md")
    assert (title_of(log), project_of(log)) == ("Found a race", project)


def test_a_subagent_that_saves_its_own_log_is_not_filed_twice(claude, project, home):
    save = call("Bash", command=f"'{ITAKO}' logs save '{{logdir}}/{{timestamp}}-reviewer-auth.md' '# Mine'")
    run_claude(claude, project, [delegate()], [save, "Saved."])
    assert len(list(home.glob("cclogs/my_api/*-reviewer-auth.md"))) == 1
    assert not list(home.glob("cclogs/my_api/*-general-purpose-*.md"))


@pytest.mark.parametrize(("prompt", "command"), [("/logrefer 3", "logs read"), ("/memo buy milk", "memo`")])
def test_a_skill_reaches_the_model_with_our_command_in_it(claude, project, prompt, command):
    run_claude(claude, project, ["Done."], prompt=prompt)
    assert any(f"itako-tui {command}" in request.user for request in claude.requests)
