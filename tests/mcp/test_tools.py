import re
from datetime import timedelta
from pathlib import Path

from tests.support.cowork import WAITING, answer, by_hand, until_waiting
from tests.support.home import ITAKO, configure, git, itako, write
from tests.support.mcp import Connection
from tests.support.sessions import Transcript
from tui.agents.install.server import server_command
from tui.base import clock
from tui.mcp.parts import PART_BYTES
from tui.records.chart.chart import read_chart
from tui.records.cowork.writing import announce


def test_a_memo_is_marked_with_its_project_from_any_folder_of_any_worktree(project, chart, home):
    git(project, "worktree", "add", "-q", home / "branch")
    text = "Two lines <!-- itako:from ~/shared -->\n### History"
    with Connection(write(home / "branch/src/a.py", "").parent) as agent:
        agent.call("memo", text=text)
        agent.call("memo", text="half \ud83d")
        assert "empty" in agent.refusal("memo", text=" \n")
        assert "100 KB" in agent.refusal("memo", text="x" * 200_000)
    memos = {memo.body: memo.projects for memo in read_chart(chart).memos}
    assert memos == {text: ("~/api",), "half \ufffd": ("~/api",)}


def test_the_root_can_be_given_to_the_command(project, home):
    with Connection(project, [ITAKO, "--root", "../notes", "mcp"]) as agent:
        agent.call("memo", text="Here")
    assert "Here" in (home / "notes/chart.md").read_text()


def test_settings_hold_from_the_next_call(agent):
    agent.call("save_log", name="a", text="# Keys\nsee prod.pem\n")
    assert "prod.pem" in agent.call("read_log", name="a")
    configure('language = "ja"\n[ledger]\nexclude = ["*.pem"]')
    assert "prod.pem" not in agent.call("read_log", name="a")
    assert agent.call("search", words="prod") == "見つかりませんでした"
    configure('[ledger]\nexclude = ["~/api"]')
    assert "exclude" in agent.refusal("list_logs")
    configure("[ledger")
    assert "config.toml" in agent.refusal("read_log", name="a")


def test_a_server_with_no_project_or_no_chart_says_so(agent):
    assert "no chart.md yet" in agent.refusal("memo", text="x")
    with Connection("/") as lost:
        assert "no project" in lost.refusal("search", words="x")


def test_a_log_is_saved_word_for_word_under_a_name_that_the_commands_know(agent, project, home):
    names = ["reviewer-auth", "reviewer-auth.md", "{logdir}/{timestamp}-reviewer-auth.md", "0314_1530-reviewer-auth.md"]
    paths = [Path(agent.call("save_log", name=name, text="# 認証\r\n\ttext")) for name in names]
    assert len(set(paths)) == 4
    for path in paths:
        assert re.fullmatch(r"cclogs/api/\d{4}_\d{4}-reviewer-auth(-\d)?\.md", str(path.relative_to(home)))
        assert path.read_bytes() == "# 認証\r\n\ttext".encode()
    assert itako("logs", "reviewer", cwd=project).stdout.count("認証") == 4
    assert len(agent.call("list_logs", prefix="review", count=3).splitlines()) == 3
    assert "nothing was saved" in agent.refusal("save_log", name="a", text=" ")


def test_a_long_log_comes_whole_in_parts(agent, home):
    text = "".join(f"{number}行目の記録\n" for number in range(1500)) + "あ" * 7000
    write(home / "cclogs/api/long.md", text)
    parts, offset = [], 0
    while offset is not None:
        part, _, more = agent.call("read_log", name="long", offset=offset).partition("\n\n")[2].partition("\n[")
        parts.append(part)
        offset = int(re.search(r"offset=(\d+)", more)[1]) if more else None
    assert "".join(parts) == text
    assert max(len(part.encode()) for part in parts) <= PART_BYTES


def test_many_logs_do_not_crowd_out_what_a_session_found(agent, project, home):
    Transcript(project).title("Find the 429s").prompt("Go").reply("The jitter is too wide.")
    for number in range(100):
        write(home / f"cclogs/api/{number}.md", "jitter\n")
    found = agent.call("search", words="jitter")
    assert 'session s1 "Find the 429s"  The jitter is too wide.' in found
    assert found.endswith("add a word]") and len(found.splitlines()) < 40
    assert "give a word" in agent.refusal("search", words=" ")


def test_a_wait_goes_on_over_several_calls_without_touching_the_request(project):
    path = project / "ops/active/cowork-pending.md"
    with Connection(project, server_command(1)) as agent:
        identifier = agent.new_request()
        assert agent.call("cowork_wait", id=identifier, minutes=30).startswith(f"WAITING {identifier}")
        announced = path.read_text(), path.stat().st_ino
        assert "time limit: 30 min" in announced[0]
        assert agent.call("cowork_wait", id=identifier, minutes=30).startswith("WAITING")
        assert (path.read_text(), path.stat().st_ino) == announced
        assert agent.call("cowork_wait", id=identifier, minutes=0).startswith("TIMEOUT")
        assert WAITING not in path.read_text()


def test_a_limit_that_passed_between_two_calls_ends_the_wait_but_that_of_a_wait_long_ago_does_not(project):
    with Connection(project, server_command(1)) as agent:
        for minutes_ago, word in ((1, "TIMEOUT"), (600, "WAITING")):
            path, due = by_hand(project, "id: a1\nstatus: pending"), clock.now() - timedelta(minutes=minutes_ago)
            write(path, announce(path.read_text(), due - timedelta(hours=1), due))
            assert agent.call("cowork_wait", id="a1").startswith(word)


def test_a_wait_hears_the_worker_and_points_to_the_rest_of_a_long_result(agent, project):
    path, identifier = project / "ops/active/cowork-pending.md", agent.new_request()
    agent.start("cowork_wait", id=identifier)
    until_waiting(path)
    write(project / f"ops/active/cowork-result-{identifier}.md", "A finding.\n" * 2000 + "The end.")
    answer(path)
    failed, text = agent.result()
    assert not failed and text.startswith("COMPLETED")
    offset = int(re.search(r"cowork_read offset=(\d+)\]$", text)[1])
    assert agent.call("cowork_read", id=identifier, offset=offset).endswith("The end.")
    assert "already ended" in agent.refusal("cowork_cancel", id=identifier)


def test_a_request_names_the_files_of_a_worktree_that_the_session_has_moved_to(agent, project, home):
    git(project, "worktree", "add", "-q", home / "branch")
    agent.new_request(files=[str(home / "branch/README.md")])
    assert f"- `{home}/branch/README.md`" in (project / "ops/active/cowork-pending.md").read_text()


def test_requests_and_logs_work_outside_git(home):
    folder = write(home / "plain/a.txt", "").parent
    with Connection(folder) as agent:
        identifier = agent.new_request(files=["a.txt"])
        write(folder / f"ops/active/cowork-result-{identifier}.md", "A needle.")
        answer(folder / "ops/active/cowork-pending.md")
        agent.call("save_log", name="a", text="Another needle.")
        assert agent.call("search", words="needle").count("needle.") == 2
