import json
import os
from datetime import timedelta

import pytest

from tests.support.home import repository, write
from tests.support.ledger import run_hook
from tui.agents import failures
from tui.agents.claude_code.wiring import other_hook
from tui.base import clock
from tui.records.logs import project_of, title_of


@pytest.fixture
def stop(home):
    project = repository(home / "api")

    def run(report, *parts, **fields):
        started = {"timestamp": (clock.now() - timedelta(minutes=30)).isoformat()}
        entries = [started, *[{}] * 9, *({"message": {"content": [part]}} for part in parts)]
        transcript = write(home / "transcript.jsonl", "".join(json.dumps(each) + "\n" for each in entries) + "{torn")
        payload = {"hook_event_name": "SubagentStop", "cwd": str(project), "agent_type": "reviewer", "agent_id": "a7"}
        payload |= {"last_assistant_message": report, "agent_transcript_path": str(transcript)}
        run_hook(payload | fields, other_hook)
        return sorted(home.glob("cclogs/*/*"))

    return run


def test_a_report_is_filed_under_its_agent_type_with_a_title_and_its_project(stop, home):
    (log,) = stop("Two races found.\n\nDetails.")
    assert log.match("cclogs/api/????_????-reviewer-a7.md")
    assert (title_of(log), project_of(log)) == ("Two races found.", home / "api")
    assert log.read_text().endswith("Two races found.\n\nDetails.\n")
    assert log.stat().st_mode & 0o077 == log.parent.stat().st_mode & 0o077 == 0


def test_compaction_and_an_empty_report_are_not_filed(stop):
    assert stop("<summary>", agent_type="") == stop(" \n") == stop(None) == []
    assert failures.recent(clock.now()) == []


def test_an_agent_type_is_neither_a_path_nor_front_matter(stop, home):
    (log,) = stop("Done \ud800.", agent_type='../../x\nproject: "/other"')
    assert (log.parent, project_of(log)) == (home / "cclogs/api", home / "api")


def test_a_subagent_that_returns_the_path_of_its_own_log_is_not_filed_again(stop, home):
    own = write(home / "cclogs/api/0101_0900-reviewer-認証.md", "# Mine")
    assert stop(f"Done. Log: `{own}`") == stop(f"詳細は ~/cclogs/api/{own.name}をご覧ください。") == [own]


def test_a_subagent_that_saved_a_log_without_saying_so_is_not_filed_again(stop, home):
    own = write(home / "cclogs/api/mine.md", "# Mine")
    call = {"id": "t1", "name": "Bash", "input": {"command": "itako-tui logs save mine.md"}}
    assert stop("Done.", call, {"tool_use_id": "t1", "content": f"{own}\n"}) == [own]
    assert stop("Done.", {"name": "Write", "input": {"file_path": str(own)}}) == [own]
    assert len(stop("Done.", call, {"tool_use_id": "t1", "content": "permission denied"})) == 2


def test_a_report_that_only_cites_an_older_log_is_filed(stop, home):
    old = write(home / "cclogs/api/old.md", "# Old")
    os.utime(old, (1e9, 1e9))
    assert len(stop(f"As {old} says, there is a race.")) == 2


def test_a_report_handed_back_through_a_tool_is_preferred(stop):
    (log,) = stop("Sent.", {"name": "SubagentHandback", "input": {"message": "# The real report"}})
    assert title_of(log) == "The real report"


def test_a_log_folder_that_cannot_be_made_is_noted(stop, home):
    write(home / "cclogs", "a file")
    assert stop("Done.") == []
    assert "SubagentStop hook" in failures.recent(clock.now())[0]


def test_a_broken_payload_is_noted():
    run_hook(b"{", other_hook)
    assert "not a JSON object" in failures.recent(clock.now())[0]
