import fcntl
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.home import public_samples, write
from tests.support.ledger import add, edit_payload, line, needs, recorded, run_hook, shell_hook
from tui.agents import failures
from tui.agents.claude_code import wiring
from tui.agents.hooks import start_edit
from tui.base import clock, places, words
from tui.records.ledger import append


def noted():
    return failures.recent(clock.now())


def test_an_edit_is_one_private_line_with_the_keys_in_order_and_no_contents():
    run_hook(edit_payload("/repo/認証.py", agent_id="ag-7", tool_response={"originalFile": "secret"}))
    (path,) = places.ledger_folder().glob("*.jsonl")
    ts = recorded()[0]["ts"]
    assert path.read_text() == line(ts, "/repo/認証.py", agent="ag-7").replace("}", ',"harness":"claude-code"}')
    assert path.stem == ts[:10]
    assert abs(datetime.fromisoformat(ts) - clock.now()) < timedelta(minutes=5)
    assert path.stat().st_mode & 0o077 == 0


def test_notebooks_and_each_file_that_bash_changed_are_recorded():
    run_hook({"tool_name": "NotebookEdit", "tool_input": {"notebook_path": "/n.ipynb"}})
    diff = {"changedFiles": ["/a", "/b", 7], "createdFiles": ["/b"], "deletedFiles": ["/c"]}
    run_hook({"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": {"bashEditDiff": diff}})
    run_hook({"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": "text"})
    assert [each["file"] for each in recorded()] == ["/n.ipynb", "/a", "/b", "/c"]
    assert noted() == []


def test_the_payloads_of_the_real_cli_are_understood():
    for path in sorted(public_samples("claude-code/hooks").glob("post-tool-use-*.json")):
        run_hook(path.read_bytes())
    files = {os.path.basename(each["file"]) for each in recorded()}
    assert files == {"app.py", "config.toml", "old.txt", "util.py", "analysis.ipynb", "notes.md"}
    assert noted() == []


def test_a_file_path_inside_the_contents_is_not_taken_for_the_file():
    run_hook({"tool_input": {"content": '{"file_path":"/wrong"}', "x": {"file_path": "/wrong"}, "file_path": "/right"}})
    assert [each["file"] for each in recorded()] == ["/right"]


def test_odd_bytes_in_a_path_still_give_one_valid_line():
    run_hook(b'{"tool_input":{"file_path":"/a\xff\\ud800\\n\\u001b\\"\\ud83d\\ude00"}}')
    assert [each["file"] for each in recorded()] == ['/a\ufffd\ufffd\n\x1b"😀']


@pytest.mark.parametrize(
    "payload", [b"", b'{"a":', b'{"a" 1}', b'{"a":"\\x', b"[1]", b"\0\xff", b"[" * 100_000], ids=len
)
def test_a_broken_payload_is_noted_and_disturbs_nobody(payload):
    run_hook(payload)
    assert recorded() == []
    assert "the input is" in noted()[0]


def test_a_60_mb_payload_is_recorded_and_one_past_the_limit_is_refused():
    for size in (60, 65):
        run_hook(edit_payload(f"/{size}", tool_response="x" * (size << 20)))
    assert [each["file"] for each in recorded()] == ["/60"]
    assert "64 MB" in noted()[0]
    words.speak("ja")
    assert "上限の 64 MB" in noted()[0]


def test_a_line_past_the_limit_is_refused():
    run_hook(edit_payload("/" + "x" * (1 << 20)))
    assert recorded() == []
    assert "1 MB" in noted()[0]


def test_a_folder_that_cannot_be_written_is_noted_once_and_forgotten_after_a_day(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_LEDGER_DIR", str(write(home / "a-file", "") / "ledger"))
    run_hook(edit_payload("/a"))
    run_hook(edit_payload("/b"))
    (failure,) = noted()
    assert "~/a-file/ledger" in failure
    assert failures.recent(clock.now() + timedelta(hours=25)) == []


def test_a_record_after_a_torn_line_starts_on_a_new_line():
    path = add(datetime.now(UTC).date(), '{"ts":"20')
    run_hook(edit_payload("/a"))
    torn, whole = path.read_text().splitlines()
    assert (torn, json.loads(whole)["file"]) == ('{"ts":"20', "/a")


def test_a_stuck_lock_does_not_lose_the_record():
    with open(write(places.ledger_folder() / ".lock", "")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run_hook(edit_payload("/a"))
    assert [each["file"] for each in recorded()] == ["/a"]


@pytest.mark.parametrize("value", ["", "~/elsewhere", "/some where/台帳"])
def test_the_hook_and_the_readers_agree_on_the_folder(value, monkeypatch):
    monkeypatch.setenv("CLAUDE_LEDGER_DIR", value)
    code = "from tui.records.ledger.append import ledger_folder; print(ledger_folder())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(places.ledger_folder())


def test_the_hook_imports_nothing_heavy():
    places.ledger_folder().mkdir(parents=True)
    done = subprocess.run(
        [sys.executable, "-IS", "-X", "importtime", start_edit.__file__],
        input=json.dumps(edit_payload("/a")),
        capture_output=True,
        text=True,
    )
    imported = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert append.__name__ in imported
    assert not imported & {"os", "re", "json", "typing", "collections", "site"}


def test_the_hook_needs_no_path_and_ignores_the_projects_own_modules(home, monkeypatch):
    write(home / "project/tui/__init__.py", "raise SystemExit(2)")
    environment = os.environ | {"PATH": "", "PYTHONPATH": str(home / "project")}
    run_hook(edit_payload("/a"), cwd=home / "project", env=environment)
    monkeypatch.setattr("tui.agents.install.commands.START_EDIT", "/moved by an upgrade/start_edit.py")
    run_hook(edit_payload("/b"), cwd=home / "project", env=environment)
    assert [each["file"] for each in recorded()] == ["/a", "/b"]


def test_hooks_whose_python_is_gone_still_exit_0(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no such/python")
    run_hook(edit_payload("/a"))
    run_hook({"hook_event_name": "Stop"}, wiring.other_hook)
    assert recorded() == []


@needs("bash", "jq", "flock")
@pytest.mark.parametrize("each", [40, pytest.param(400, marks=pytest.mark.soak)])
def test_eight_writers_of_long_lines_half_of_them_shell_hooks_lose_nothing(each):
    theirs = {"command": str(shell_hook())}
    length = 5293 - len(line(clock.now(), ""))
    files = [[f"/{writer}/{n}/".ljust(length, "x") for n in range(each)] for writer in range(8)]

    def writer(number):
        for file in files[number]:
            run_hook(edit_payload(file), wiring.edit_hook if number % 2 else lambda: theirs)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(writer, range(8)))
    assert sorted(edit["file"] for edit in recorded()) == sorted(file for own in files for file in own)
    assert all(b"\n\n" not in path.read_bytes() for path in places.ledger_folder().glob("*.jsonl"))
