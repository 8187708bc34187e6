"""Every command that only needs a project, among names that are not UTF-8 and folders that cannot be entered."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.charts import make_root
from tests.support.home import ITAKO, configure, eventually, git, itako, repository, write
from tests.support.unprivileged import closed, itako_unprivileged, unprivileged

NAME = os.fsdecode("計画".encode("cp932"))
PLAN = "# Plan\n\n## How to verify\n`true`\n\n## Checklist\n- [ ] one\n- [ ] two\n"
CALLS = [
    *("status", "status --json", "memo hello", "away", "backups", "archive", "skip", "later", "config", "personas"),
    *("plan", "plan --json", "plan verify", "plan done 1", "brief", "ledger", "ledger --json", "review"),
    *("cowork new look", "cowork list", "cowork list --json", "logs save {logdir}/a.md one", "logs", "logs read a"),
    *("search one", "search --json one", "install --yes", "uninstall --yes"),
]
needs_byte_names = pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 names")


def project_with_a_plan(folder):
    write(repository(folder) / "PLAN.md", PLAN)
    return folder


@needs_byte_names
def test_commands_work_where_the_home_the_root_and_the_project_have_shift_jis_names(home, monkeypatch):
    monkeypatch.setenv("HOME", str(home / NAME))
    monkeypatch.setenv("ITAKO_ROOT", str(make_root(name=NAME)))
    tree = project_with_a_plan(home / NAME / f"{NAME}-api")
    write(tree / f"{NAME}.txt", "one")
    git(tree, "add", ".")
    git(tree, "commit", "-qm", "Add one")
    for call in CALLS:
        printed = itako(*call.split(), cwd=tree).stdout
        if "--json" in call:
            json.dumps(json.loads(printed), ensure_ascii=False).encode()
    assert "passed" in itako("plan", cwd=tree).stdout
    assert "\ufffd" in json.loads(itako("cowork", "list", "--json", cwd=tree).stdout)[0]["path"]
    assert "\ufffd" in itako("plan", write(tree / f"{NAME}.md", PLAN), cwd=tree).stdout


@needs_byte_names
def test_the_app_opens_on_such_a_root_and_remembers_it(home, tmux):
    root = make_root(name=NAME)
    tree = project_with_a_plan(home / f"{NAME}-api")
    itako("cowork", "new", "Look at the cache", cwd=tree)
    configure("[notify]\ndesktop = false\n[schedule]\ntimes = []")
    tmux.start(ITAKO, "--root", root, size=(120, 36), cwd=tree)
    tmux.shows("Look at the cache")
    itako("memo", "found by its name")
    assert "found by its name" in (root / "chart.md").read_text()


def test_a_setting_that_toml_cannot_hold_is_refused_and_not_changed_into_another():
    path = configure("# mine\n")
    assert "`root`: the value is not UTF-8" in itako("config", "root", f"/{NAME}", status=1).stderr
    assert path.read_text() == "# mine\n"


def test_output_survives_a_locale_that_lacks_a_character(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert "??" in itako("--root", make_root("### Next action\n- 認証\n"), "status").stdout


@pytest.mark.parametrize(
    "folders",
    [["notes"], [".local/state/itako-tui", ".cache/itako-tui", ".claude", "cclogs", "api/ops"]],
    ids=["the root", "all the others"],
)
def test_a_folder_that_cannot_be_entered_is_named_in_one_line_or_does_no_harm(home, folders):
    configure(f'root = "{make_root()}"')
    tree, wrong = project_with_a_plan(home / "api"), {}
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(closed(home / folder))
        for call in CALLS:
            done = itako_unprivileged(*call.split(), cwd=tree)
            lines = done.stderr.splitlines()
            named = all("permission denied" in line and any(map(line.__contains__, folders)) for line in lines)
            if not named or (done.returncode and len(lines) != 1):
                wrong[call] = done.stderr
    assert wrong == {}


def test_settings_behind_a_closed_folder_are_not_taken_for_the_defaults(home):
    path = configure('[ledger]\nexclude = ["*"]')
    with closed(path.parent):
        done = itako_unprivileged("ledger")
        examined = itako_unprivileged("doctor")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("itako-tui: ~/.config/itako-tui/config.toml: permission denied")
    assert (examined.returncode, examined.stderr) == (1, "")
    assert "config.toml: permission denied" in examined.stdout


@pytest.mark.parametrize("folder", [".config/itako-tui", ".local/state/itako-tui"])
def test_the_app_stays_up_and_takes_a_memo_beside_a_closed_folder(home, tmux, folder):
    root = make_root()
    with closed(home / folder):
        tmux.start(*unprivileged(ITAKO, "--root", root), size=(160, 36))
        tmux.shows("Write the login tests")
        tmux.press("C-n")
        tmux.answer("kept all the same")
        eventually(lambda: "kept all the same" in (root / "chart.md").read_text())


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_system_error_that_nothing_expected_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([ITAKO, "config"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "itako-tui: the disk is full; free some space\n")
