import json
import os
import shlex
import subprocess
import sys
import sysconfig

import pytest

from tests.support.fake_claude import install_fake_claude
from tests.support.home import CHECKOUT, ITAKO, itako, public_samples, repository, write
from tests.support.ledger import edit_payload, recorded, run_hook, shell_hook
from tui.agents.claude_code import own_hooks, wiring
from tui.agents.claude_code.setup import installation, removal
from tui.agents.doctor import findings, hook_problems
from tui.agents.install import commands
from tui.base import clock
from tui.base.problem import Problem
from tui.companion.plans.init import agent_lines

LINT = {"type": "command", "command": "make lint"}


@pytest.fixture
def settings(home):
    return home / ".claude/settings.json"


def install():
    installation(replace=True).apply(clock.now())


def uninstall():
    removal().apply(clock.now())


def edit_groups(settings):
    return json.loads(settings.read_text())["hooks"]["PostToolUse"]


def test_install_shows_the_change_and_asks_first(settings):
    assert '+    "SubagentStop"' in itako("install", "--dry-run").stdout
    assert "Nothing was changed" in itako("install", input="n\n").stdout
    assert "--yes" in itako("install", status=1).stderr
    assert not settings.parent.exists()
    itako("install", input="y\n")
    assert set(json.loads(settings.read_text())["hooks"]) == set(wiring.EVENTS)
    assert "Nothing to change" in itako("install").stdout
    itako("uninstall", "--yes")
    assert not settings.exists()
    assert not (settings.parent / "skills").exists()


@pytest.mark.parametrize(
    "original",
    [
        b"{}",
        b'{"hooks": { }}\n',
        b"\n",
        b'{"hooks":{"Stop":[],"Other":[]},"bashEditDiffEnabled":false}',
        b'{"a": 1, "a": 2.50, "hooks": {"Stop": [null, {"hooks": []}, {"hooks": 3}]}}',
        '\ufeff{\r\n\t"名前": "\\u00e9"\r\n}\r\n'.encode(),
        '{\n    "model": "opus"\n}\n'.encode("utf-16"),
    ],
)
def test_installing_twice_and_uninstalling_gives_back_the_same_bytes(settings, original):
    write(settings, original)
    install()
    once = settings.read_bytes()
    install()
    assert settings.read_bytes() == once != original
    (backup,) = settings.parent.glob("settings.json.backup-*")
    assert (backup.read_bytes(), backup.stat().st_mode & 0o077) == (original, 0)
    uninstall()
    assert settings.read_bytes() == original


def test_real_settings_come_back_byte_for_byte(settings):
    for sample in sorted(public_samples("samples/settings").glob("*.json")):
        write(settings, sample.read_bytes())
        install()
        assert commands.is_ours(edit_groups(settings)[-1]["hooks"][0])
        uninstall()
        assert settings.read_bytes() == sample.read_bytes(), sample.name


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "// note\n{}", '{"a": NaN}', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', "[" * 200]
)
def test_settings_that_are_not_valid_are_refused_untouched(settings, text):
    write(settings, text)
    for change in (install, uninstall):
        with pytest.raises(Problem, match=r"settings\.json: .*nothing was changed"):
            change()
    assert [path.read_text() for path in settings.parent.iterdir()] == [text]


def test_a_symlink_in_another_config_folder_is_followed(home, monkeypatch):
    real = write(home / "dotfiles/claude.json", '{"model": "opus"}')
    (home / "config").mkdir()
    (home / "config/settings.json").symlink_to(real)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    install()
    assert (home / "config/settings.json").is_symlink()
    assert edit_groups(real)
    assert (home / "config/skills/memo/SKILL.md").exists()
    assert list(real.parent.iterdir()) == [real]
    assert not (home / ".claude").exists()


def test_uninstall_keeps_what_the_user_added_since(settings):
    install()
    changed = json.loads(settings.read_text()) | {"model": "opus"}
    changed["hooks"]["Stop"][0]["hooks"].append(LINT)
    write(settings, json.dumps(changed))
    uninstall()
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": [{"hooks": [LINT]}]}, "model": "opus"}


def test_settings_saved_while_the_question_was_open_are_not_overwritten(settings):
    change = installation(replace=True)
    write(settings, '{"model": "opus"}')
    with pytest.raises(Problem, match="run this again"):
        change.apply(clock.now())
    assert settings.read_text() == '{"model": "opus"}'


@pytest.mark.parametrize("others", [[], [LINT]])
@pytest.mark.parametrize("command", ["~/.claude/hooks/my-ledger.sh", 'bash "$HOME/.claude/hooks/my-ledger.sh"'])
def test_a_hand_made_ledger_hook_is_replaced_and_put_back(settings, command, others):
    shell_hook()
    groups = [{"matcher": "Edit", "hooks": [{"type": "command", "command": command}, *others]}, {"hooks": [LINT]}]
    original = json.dumps({"hooks": {"PostToolUse": groups}}, indent=2)
    write(settings, original)
    install()
    install()
    assert "my-ledger" not in settings.read_text()
    assert settings.read_text().count("make lint") == original.count("make lint")
    uninstall()
    assert settings.read_text() == original


def test_a_hand_made_hook_that_is_kept_leaves_only_bash_to_ours(settings):
    theirs = {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": str(shell_hook())}]}
    write(settings, json.dumps({"hooks": {"PostToolUse": [theirs]}}))
    assert "Replace it?" in itako("install", input="n\ny\n").stdout
    assert edit_groups(settings) == [theirs, {"matcher": "Bash", "hooks": [wiring.edit_hook()]}]


def test_a_hook_that_only_reads_the_ledger_is_not_taken_for_a_writer():
    assert not own_hooks.writes_ledger({"command": "wc -l ~/.claude/ledger/*.jsonl >> ~/counts"})


def test_installing_from_another_place_replaces_our_old_hooks_and_skills(settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/old place/python")
        install()
    install()
    assert len(edit_groups(settings)) == 1
    assert all("/old place" not in path.read_text() for path in (settings, *settings.parent.glob("skills/*/*")))


def test_skills_name_the_command_and_those_of_the_user_are_never_touched(settings):
    own = write(settings.parent / "skills/logrefer/SKILL.md", "mine")
    write(settings.parent / "commands/report-by-log.md", "mine")
    assert "left alone" in itako("install", "--yes").stdout
    memo = settings.parent / "skills/memo/SKILL.md"
    assert f"{shlex.quote(ITAKO)} memo" in memo.read_text()
    assert not (settings.parent / "skills/report-by-log").exists()
    edited = memo.read_text().replace("one line", "two lines")
    write(memo, edited)
    install()
    uninstall()
    assert {path: path.read_text() for path in settings.parent.glob("skills/*/*")} == {own: "mine", memo: edited}


def test_the_hooks_work_from_an_install_path_with_spaces_and_quotes(home, settings):
    venv = home / "it's my $venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "tui").symlink_to(CHECKOUT / "tui")
    write(packages / "libraries.pth", sysconfig.get_path("purelib"))
    subprocess.run([venv / "bin/python", "-m", "tui", "install", "--yes"], check=True, capture_output=True)
    (hook,) = edit_groups(settings)[0]["hooks"]
    assert shlex.split(hook["command"])[2].startswith(str(packages))
    run_hook(edit_payload("/a"), lambda: hook, cwd="/")
    assert [each["file"] for each in recorded()] == ["/a"]


def test_settings_with_half_an_emoji_are_valid_and_come_back(settings):
    original = '{"permissions": {"allow": ["Bash(echo \\ud83d)"]}}'
    write(settings, original)
    itako("install", "--yes")
    assert "PostToolUse" in settings.read_text()
    itako("uninstall", "--yes")
    assert settings.read_text() == original


def with_claude(version, home, monkeypatch):
    monkeypatch.setenv("PATH", str(install_fake_claude(home / "bin", version).parent), prepend=os.pathsep)


@pytest.mark.parametrize(
    ("version", "left_out"),
    [
        ("2.1.269", set()),
        ("2.1.78", {"bashEditDiffEnabled"}),
        ("2.1.77", {"bashEditDiffEnabled", "StopFailure"}),
        ("mute", {"bashEditDiffEnabled", "StopFailure"}),
        ("1.0.70", {"bashEditDiffEnabled", "StopFailure", "SessionEnd"}),
    ],
)
def test_install_writes_only_what_the_installed_version_knows(home, settings, monkeypatch, version, left_out):
    with_claude(version, home, monkeypatch)
    install()
    written = json.loads(settings.read_text())
    assert wiring.NEEDS.keys() - {*written, *written["hooks"]} == left_out


def test_doctor_faults_on_a_hook_too_new_for_claude_code_and_install_takes_it_out(home, settings, monkeypatch):
    write(settings, original := '{"permissions": {"deny": ["Read(.env)"]}}')
    install()
    with_claude("2.1.50", home, monkeypatch)
    assert any(
        "StopFailure" in each.detail and "deny rules" in each.detail for each in findings() if each.level == "fault"
    )
    install()
    assert [each.level for each in findings()] == ["ok", "note", "ok"]
    assert (
        "would add: API errors in reports at once (2.1.78), edits made through Bash (2.1.269)" in findings()[1].detail
    )
    uninstall()
    assert settings.read_text() == original


def test_hooks_whose_python_has_gone_say_so_in_claude_code_and_in_the_app(settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/gone/python")
        install()
    command = json.loads(settings.read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, capture_output=True, check=True)
    assert "nothing is recorded" in json.loads(done.stdout)["systemMessage"]
    assert "/gone/python has gone" in hook_problems(clock.now())[0]
    install()
    assert hook_problems(clock.now()) == []


def test_uninstall_mentions_the_lines_that_plan_init_added(home):
    tree = repository(home / "api")
    itako("plan", "init", cwd=tree)
    lines = write(tree / "CLAUDE.md", agent_lines())
    assert "~/api/CLAUDE.md" in itako("uninstall", "--yes", "--agent", "claude-code").stdout
    assert lines.read_text() == agent_lines()
