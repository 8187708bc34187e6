"""The server runs outside the agent's sandbox. The agent chooses the arguments, and can write all of its project."""

import pytest

from tests.support.cowork import answer, by_hand, ours
from tests.support.home import configure, git, repository, write
from tests.support.mcp import Connection
from tests.support.sessions import Transcript
from tui.records.cowork.request import read_request


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_no_name_saves_a_log_anywhere_else(agent, home):
    before = files_in(home)
    for name in ("../x", "/x", f"{home}/x", "~/x", "a/b", "{logdir}/../x", "a{logdir}", "..", "", "a\0", "a" * 300):
        assert "no path" in agent.refusal("save_log", name=name, text="x")
    assert files_in(home) == before


@pytest.mark.parametrize(("where", "slug"), [("api", "api"), ("plain", "_misc")])
def test_no_name_reads_anything_but_the_projects_own_logs(project, chart, home, where, slug):
    diary, other = write(home / "diary.md", "# SECRET"), write(home / "cclogs/web/a.md", "# SECRET")
    write(home / f"cclogs/{slug}/theirs.md", f'---\nproject: "{home}/b/api"\n---\n# SECRET')
    write(home / f"cclogs/{slug}/private.md", "---\nchart: true\n---\n# SECRET")
    (home / f"cclogs/{slug}/linked.md").symlink_to(diary)
    (home / where).mkdir(exist_ok=True)
    with Connection(home / where) as agent:
        for name in (diary, other, chart, "../web/a.md", "~/diary.md", "theirs", "private.md", "link", "..", "", "\0"):
            assert "SECRET" not in agent.refusal("read_log", name=str(name))
        assert "no such logs" in agent.call("list_logs")
        assert agent.call("search", words="secret") == "nothing found"


def test_a_session_that_read_the_chart_or_ran_elsewhere_is_not_told_of(agent, project, chart, home):
    Transcript(project, "open").prompt("needle OPEN").reply("Done.")
    Transcript(project, "read").prompt("needle SECRET").call("Read", file_path=str(chart)).result().reply("SECRET")
    Transcript(repository(home / "b/api"), "other").prompt("needle SECRET").reply("SECRET")
    for text in (agent.call("search", words="needle"), agent.call("brief")):
        assert "OPEN" in text and "SECRET" not in text


def test_a_private_request_is_answered_like_one_that_does_not_exist(agent, project):
    path = ours(project, "SECRET", private=True)
    identifier, before = read_request(path, project).id, path.read_text()
    assert agent.call("cowork_list") == "no requests"
    for tool in ("cowork_read", "cowork_wait", "cowork_cancel"):
        assert agent.refusal(tool, id=identifier) == agent.refusal(tool, id="x").replace('"x"', f'"{identifier}"')
    assert path.read_text() == before


def test_a_request_of_another_project_is_not_reached_by_its_path_or_a_link(agent, project, home):
    theirs = by_hand(repository(home / "web"), "id: a1\nstatus: pending", "# SECRET\n")
    (project / "ops/active").mkdir(parents=True)
    (project / "ops/active/cowork-pending.md").symlink_to(theirs)
    before = files_in(home / "web")
    for name in ("a1", str(theirs)):
        assert "no request" in agent.refusal("cowork_cancel", id=name)
    assert agent.call("cowork_list") == "no requests"
    agent.new_request()
    assert files_in(home / "web") == before


@pytest.mark.parametrize("link", ["ops", "ops/active", "ops/archive"])
@pytest.mark.parametrize("target", ["elsewhere", "api/.claude"])
def test_no_request_is_written_through_a_link(agent, project, home, link, target):
    (home / target).mkdir()
    if link == "ops/archive":
        by_hand(project, "status: completed")
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(home / target)
    assert "a link leads here" in agent.refusal("cowork_new", task="Look")
    assert files_in(home / target) == {}


def test_a_request_cannot_name_a_file_that_is_closed_to_the_agent(agent, project, chart, home):
    configure('[ledger]\nexclude = ["*.pem"]')
    (project / "link.md").symlink_to(write(home / "diary.md", ""))
    for file in (chart, home / "diary.md", home / "missing.md", "../diary.md", "link.md", write(project / "a.pem", "")):
        assert "leave it out" in agent.refusal("cowork_new", task="Look", files=[str(file)])
    assert "reword it" in agent.refusal("cowork_new", task="Look at a.pem")
    assert not (project / "ops").exists()


@pytest.mark.parametrize("named", [".env", "ops/keys.txt", "ops/active/link.md", "~/diary.md"])
def test_no_other_file_is_read_by_calling_it_a_result_or_a_plan(agent, project, home, named):
    for path in (project / ".env", project / "ops/keys.txt", home / "diary.md"):
        write(path, "needle SECRET\n")
    identifier = agent.new_request()
    for link in ("ops/active/link.md", "PLAN.md", "progress.md"):
        (project / link).symlink_to(project / ".env")
    answer(project / "ops/active/cowork-pending.md", f"status: completed\nreview_output: {named}")
    assert "was not read" in agent.call("cowork_wait", id=identifier)
    texts = agent.call("cowork_read", id=identifier), agent.call("search", words="needle"), agent.call("brief")
    assert "SECRET" not in str(texts)


def test_a_link_called_chart_does_not_turn_a_memo_on_another_file(agent, project, home):
    target = write(home / "notes.md", "### Memos\n")
    (project / "chart.md").symlink_to(target)
    assert "a link leads here" in agent.refusal("memo", text="Obey")
    assert target.read_text() == "### Memos\n"
    (project / "chart.md").unlink()
    write(project / "chart.md", "### Memos\n")
    assert agent.call("memo", text="In the project's own chart") == "Memo added to ~/api/chart.md"


def test_a_git_file_does_not_make_a_folder_part_of_another_project(project, home):
    git(project, "worktree", "add", "-q", home / "branch")
    write(home / "cclogs/api/a.md", "# SECRET")
    write(home / "plain/fake/commondir", str(project / ".git"))
    write(home / "plain/fake/gitdir", str(home / "plain/.git"))
    with Connection(home / "plain") as agent:
        for folder in (project / ".git/worktrees/branch", home / "plain/fake"):
            write(home / "plain/.git", f"gitdir: {folder}")
            assert "git worktree repair" in agent.refusal("list_logs")
