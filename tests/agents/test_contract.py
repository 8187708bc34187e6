"""What every adapter must do, whatever its agent's formats."""

import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from tests.agents.claude_code.simulated import SimulatedClaude
from tests.agents.codex.simulated import SimulatedCodex
from tests.agents.copilot.simulated import SimulatedCopilot
from tests.agents.gemini.simulated import SimulatedGemini
from tests.agents.opencode.simulated import SimulatedOpenCode
from tests.support.charts import make_root
from tests.support.home import configure, git, itako, write
from tests.support.ledger import recorded
from tests.support.scope import scope_of
from tests.support.sessions import listed, stored_bytes
from tui.agents import doctor, failures, live, setups
from tui.agents.adapters import ADAPTERS
from tui.agents.board import Board
from tui.agents.refresh import refresh
from tui.agents.sessions import sessions_between
from tui.base import clock, places
from tui.base.settings import load_settings
from tui.companion.sessions.lifecycle import forget, resumption
from tui.index.sessions import turns_of

KINDS = (SimulatedClaude, SimulatedCodex, SimulatedGemini, SimulatedOpenCode, SimulatedCopilot)
KEY = "sk-ant-api03-" + "Ab1_" * 22


def test_every_adapter_is_held_to_it():
    assert [kind.name for kind in KINDS] == list(ADAPTERS)


@pytest.fixture(params=KINDS, ids=lambda kind: kind.name)
def kind(request, monkeypatch):
    request.param.put_on_path(monkeypatch)
    return request.param


@pytest.fixture
def begin(kind, tree):
    """Starts a session of that agent, and gives it its first prompt."""
    agents = []

    def begin(prompt="Clamp the jitter", kind=kind, **options):
        agents.append(agent := kind(tree, **options))
        agent.told = agent.start() + agent.prompt(prompt)
        return agent

    yield begin
    for agent in agents:
        agent.kill()


def install(*kinds):
    for change in setups.installation([ADAPTERS[kind.name] for kind in kinds], lambda _: True).changes:
        change.apply(clock.now())


def uninstall(*kinds):
    for change in setups.removal([ADAPTERS[kind.name] for kind in kinds]).changes:
        change.apply(clock.now())


def sessions():
    assert refresh(load_settings(), clock.now()).problems == []
    return sessions_between(clock.now() - timedelta(days=2), None, scope_of(), clock.now())


def an_hour_ago():
    return clock.now() - timedelta(hours=1)


def files_under(home):
    """But for the backups, and our own state."""
    paths = (path for path in home.rglob("*") if path.is_file() and ".backup-" not in path.name)
    return {path: path.read_bytes() for path in paths if not path.is_relative_to(places.state_folder())}


def work(agent):
    agent.edit("client.py")
    agent.edit("client.py")
    agent.failed_edit("notes.md")
    agent.subagent_edit("docs/再試行.md", "Found a race")
    agent.reply("2 tests still fail")


def test_a_session_is_listed_searched_and_counted_with_no_install(kind, begin, tree):
    agent = begin(at=an_hour_ago())
    work(agent)
    agent.end()
    [session] = listed().values()
    assert {key: session[key] for key in ("id", "agent", "title", "last_message", "project", "state", "edits")} == {
        "id": agent.id,
        "agent": kind.name,
        "title": "Clamp the jitter",
        "last_message": "2 tests still fail",
        "project": str(tree),
        "state": "ended",
        "edits": 3,
    }
    assert sorted(session["files"]) == [f"{tree}/client.py", f"{tree}/docs/再試行.md"]
    assert session["tokens"]["input"] == 5 * session["tokens"]["output"] > 0
    assert "2 tests still fail" in itako("--root", make_root(), "search", "still", "fail").stdout
    assert "2x" in next(row for row in itako("ledger", f"{agent.at:%F}").stdout.splitlines() if "client.py" in row)
    assert recorded() == []


def test_a_history_that_grows_gives_the_same_as_one_read_whole(begin):
    agent = begin(at=an_hour_ago())
    for step, *given in (("edit", "a.py"), ("reply", "One"), ("prompt", "More"), ("edit", "a.py"), ("reply", "Two")):
        sessions()
        getattr(agent, step)(*given)
    agent.end()
    [stepwise] = sessions()
    turns = [(turn.role, turn.text) for turn in turns_of(stepwise, scope_of())]
    assert turns == [("prompt", "Clamp the jitter"), ("reply", "One"), ("prompt", "More"), ("reply", "Two")]
    for folder in (places.cache_folder(), places.state_folder()):
        shutil.rmtree(folder)
    assert sessions() == [stepwise]
    assert stepwise.files.total() == 2


@pytest.mark.parametrize(
    ("step", "given", "ending"), [("interrupt", (), "cut"), ("fail", ("Credit balance is too low",), "failed")]
)
def test_a_history_tells_how_the_last_turn_ended(begin, step, given, ending):
    agent = begin(at=an_hour_ago())
    getattr(agent, step)(*given)
    agent.end()
    [session] = sessions()
    assert (session.ending, session.error) == (ending, "".join(given))


def test_a_commit_belongs_to_the_session_that_made_it(begin, tree):
    agent = begin()
    agent.edit("README.md")
    write(tree / "README.md", "changed")
    agent.shell("git commit -am 'Clamp it'", git(tree, "commit", "-am", "Clamp it"))
    assert [commit.subject for commit in sessions()[0].commits] == ["Clamp it"]


def test_an_edit_is_in_the_ledger_with_the_agents_name_and_counts_once(kind, begin, tree, home):
    install(kind)
    agent = begin()
    work(agent)
    agent.end()
    lines = recorded()
    assert [line["file"] for line in lines] == [f"{tree}/{name}" for name in ("client.py",) * 2 + ("docs/再試行.md",)]
    assert {tuple(line) for line in lines} == {("ts", "session", "agent", "tool", "file", "harness")}
    assert {(line["session"], line["harness"]) for line in lines} == {(agent.id, kind.name)}
    [session] = sessions()
    assert (session.state, session.ending, session.files.total()) == ("ended", "finished", 3)
    assert "2 tests still fail" in Path(session.report).read_text()
    assert ["Found a race" in Path(log).read_text() for log in session.hooked.logs] == [True]
    assert failures.recent(clock.now()) == []
    assert git(tree, "status", "--short") == ""


def test_a_new_session_is_told_of_those_of_every_agent_before_it(kind, begin):
    for each in KINDS:
        agent = begin(f"Task of {each.name}", each, at=an_hour_ago())
        agent.reply(f"Last words of {each.name}")
        agent.end()
    sessions()  # A hook reads for a tenth of a second, which a busy machine can use up.
    install(kind)
    told = begin().told
    shown = [each.name for each in KINDS if f"Task of {each.name}" in told and f"Last words of {each.name}" in told]
    assert len(shown) >= 3
    assert KINDS[-1].name in shown


def test_the_board_and_status_follow_a_session_through_every_state(kind, begin):
    install(kind)
    agent, board = begin(), Board(scope_of())

    def state():
        [session] = board.look(clock.now()).sessions
        counts = live.counts(scope_of(), clock.now())
        assert all(counts[each] == (session.state == each) for each in ("working", "waiting"))
        return session.state, session.live.question or session.error

    assert state() == ("working", "")
    agent.ask("cat -u")
    assert state()[0] == "waiting"
    assert "cat -u" in state()[1]
    agent.allow("cat -u")
    assert state() == ("working", "")
    agent.interrupt()
    assert state() == ("idle", "")
    agent.prompt("Again")
    assert state() == ("working", "")
    agent.fail("Credit balance is too low")
    assert state() == ("failed", "Credit balance is too low")
    agent.prompt("Once more")
    assert state() == ("working", "")
    agent.reply("Done")
    assert state() == ("idle", "")
    agent.end()
    assert board.look(clock.now()).sessions == []
    assert sessions()[0].state == "ended"


def test_a_session_that_is_killed_at_work_is_not_left_working(kind, begin):
    install(kind)
    agent = begin()
    agent.edit("a.py")
    assert sessions()[0].state == "working"
    agent.kill()
    assert live.counts(scope_of(), clock.now())["working"] == 0
    assert [(session.state, session.live) for session in sessions()] == [("killed", None)]


def test_a_session_is_resumed_by_its_own_agent_in_its_folder(kind, begin, tree):
    agent = begin(at=an_hour_ago())
    agent.reply("Done")
    agent.end()
    command, folder, *_ = resumption(sessions()[0])
    assert (Path(command[0]).name, folder) == (kind.command, tree)
    assert command[-1].endswith(agent.id)


def test_no_key_or_output_is_stored_and_a_forgotten_session_leaves_nothing(kind, begin):
    install(kind)
    agent = begin(f"Rotate the zebra {KEY}")
    agent.shell("cat notes", "tool output")
    agent.ask(f"curl -H {KEY}")
    sessions()
    stored = stored_bytes()
    agent.interrupt()
    agent.prompt("Go on")
    agent.reply(f"It was {KEY}")
    agent.end()
    [session] = sessions()
    assert [text in stored + stored_bytes() for text in (b"zebra", KEY[-30:].encode(), b"tool output")] == [1, 0, 0]
    forget(session)
    assert sessions() == []
    assert b"zebra" not in stored_bytes()


def test_neither_a_session_that_read_the_chart_nor_an_excluded_project_is_told_of(begin, tree):
    for prompt, command in (("Harmless", "ls"), ("Private", "cat ~/notes/chart.md")):
        agent = begin(prompt, at=an_hour_ago())
        agent.shell(command)
        agent.reply("Done")
        agent.end()
    assert len(sessions()) == 2
    told = itako("brief", cwd=tree).stdout
    assert ("Harmless" in told, "Private" in told) == (True, False)
    configure(f'[ledger]\nexclude = ["{tree}/**"]')
    assert listed() == {}


@pytest.mark.parametrize("damage", [b"", b"\xff\x00" * 900, b'{"type": 3}\n[]\nnull\n{"payload": {"type": [' * 30])
def test_a_damaged_history_costs_only_itself(kind, begin, damage):
    other = begin("Intact", next(each for each in KINDS if each is not kind), at=an_hour_ago())
    damaged = begin(at=an_hour_ago())
    for agent in (other, damaged):
        agent.end()
    damaged.history.write_bytes(damage)
    assert list(listed()) == [other.id]


@pytest.mark.parametrize("has_settings", [False, True])
def test_installing_twice_is_once_and_uninstalling_leaves_every_byte_as_it_was(kind, home, has_settings):
    for name, text in kind.users_settings.items() if has_settings else ():
        write(home / name, text)
    before = files_under(home)
    install(kind)
    once = files_under(home)
    install(kind)
    assert files_under(home) == once
    assert any(b"tui.mcp" in data for data in once.values())
    assert any(path.match("skills/memo/SKILL.md") for path in once)
    changed = [path for path in before if once[path] != before[path]]
    assert [next(path.parent.glob(f"{path.name}.backup-*")).read_bytes() for path in changed] == [
        before[path] for path in changed
    ]
    uninstall(kind)
    assert files_under(home) == before


def test_doctor_tries_the_hooks_and_they_are_harmless_once_the_package_has_gone(kind, begin, monkeypatch):
    install(kind)
    levels = [finding.level for finding in doctor.findings()]
    assert ("ok" in levels, "fault" in levels) == (True, False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        install(kind)
    agent = begin()
    work(agent)
    agent.end()
    assert (agent.told, recorded()) == ("", [])
    assert "fault" in [finding.level for finding in doctor.findings()]
    assert "/gone/python has gone" in doctor.hook_problems(clock.now())[0]


def test_no_input_makes_a_hook_fail_or_speak(kind):
    install(kind)
    names = ("SessionStart", "PostToolUse", "AfterTool", "AfterAgent", "SubagentStop", "PermissionRequest")
    odd = {"session_id": "../\0\ud83d", "cwd": "/\0", "transcript_path": "/\0", "tool_input": [], "details": 1}
    for command in set(ADAPTERS[kind.name].setup().hook_commands()):
        done = subprocess.run(command, shell=True, input=b"\xff{", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    for name in names:
        ADAPTERS[kind.name].hooks().events_of(odd | {"hook_event_name": name, "tool_name": "invoke_agent"})
    assert recorded() == []


@pytest.mark.parametrize(("unfit", "version"), [(kind, each) for kind in KINDS for each in kind.unfit_versions])
def test_an_agent_that_is_too_old_or_too_new_is_named_and_left_alone(unfit, version, home, monkeypatch):
    SimulatedClaude.put_on_path(monkeypatch)
    unfit.put_on_path(monkeypatch, version)
    name = f"{ADAPTERS[unfit.name].label} {version}"
    assert name in itako("install", "--yes", "--agent", unfit.name, status=1).stderr
    assert files_under(home) == {}
    assert name in itako("install", "--yes").stdout
    assert {path.relative_to(home).parts[0] for path in files_under(home)} == {".claude", ".claude.json"}
    assert [finding.level for finding in doctor.findings() if name in finding.detail] == ["note"]


def test_install_wires_every_agent_that_it_finds_and_the_skills_go_with_the_last(home, monkeypatch):
    for kind in KINDS:
        kind.put_on_path(monkeypatch)
    said = itako("install", "--yes").stdout
    assert all(adapter.setup().hook_commands() for adapter in ADAPTERS.values())
    assert said.count("~/.agents/skills/memo") == 1
    assert [line.split(":")[0].strip() for line in said.partition("Left for you to do:\n")[2].splitlines()] == [
        "Codex",
        "Gemini CLI",
        "OpenCode",
    ]
    for kind in KINDS:
        assert (home / ".agents/skills/memo/SKILL.md").exists()
        uninstall(kind)
    assert files_under(home) == {}


def test_one_agents_broken_settings_fail_the_command_but_not_the_others(home, monkeypatch):
    for kind in KINDS:
        kind.put_on_path(monkeypatch)
    broken = write(home / ".codex/config.toml", "[open")
    assert "config.toml: not valid TOML" in itako("install", "--yes", status=1).stderr
    assert [name for name, adapter in ADAPTERS.items() if not adapter.setup().hook_commands()] == ["codex"]
    assert list(broken.parent.iterdir()) == [broken]
