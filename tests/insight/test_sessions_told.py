# ruff: noqa: F811
"""Sessions in the digest, in the facts for a model, and among the suggestions."""

from datetime import timedelta
from itertools import pairwise

import pytest
from rich.cells import cell_len

from tests.support.plans import at, save
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, start_agent  # noqa: F401
from tests.support.working_day import play, project
from tui.agents.refresh import refresh
from tui.agents.sessions import live_sessions
from tui.base import clock, places, words
from tui.base.settings import Settings
from tui.companion.cowork import requests as cowork
from tui.insight.activity import gather
from tui.insight.digest import digest, facts
from tui.insight.finished_sessions import finished_sessions
from tui.insight.suggestions import suggestions


def looked(root, since=None, now=None):
    since, now = since or at(8), now or at(13)
    refresh(Settings(), now)
    return gather(root, since, now, scope_of(), live=live_sessions(scope_of(), now))


def test_the_digest_leads_with_what_sessions_came_to_also_with_no_hooks(home):
    api = project(home / "api")
    Transcript(api, "a", at(9)).title("Clamp the jitter").prompt("Go").edit("retry.ts").reply("2 tests still fail")
    assert digest(looked(home)) == ["Clamp the jitter (api): 2 tests still fail", "1 edit: api (retry.ts 1x)"]
    Transcript(api, "b", at(10)).prompt("Dark mode").error("Overloaded")
    Transcript(api, "c", at(11)).prompt("Why 429?").reply("They cluster on the hour.")
    activity = looked(home)
    assert digest(activity) == [
        "Dark mode (api): failed (Overloaded)",
        "Clamp the jitter (api): 2 tests still fail",
        "1 more session, 1 edit",
    ]
    assert [each.account for each in finished_sessions(activity)][1:] == [
        "Clamp the jitter: 2 tests still fail",
        "Why 429?: They cluster on the hour.",
    ]
    assert facts(activity, 1000).splitlines()[2] == "- Session: Why 429?: They cluster on the hour."


@pytest.mark.parametrize("language", ["en", "ja"])
def test_long_tasks_and_messages_keep_to_three_lines_of_58_columns(home, language):
    words.speak(language)
    day = play(home)
    for number in range(3):
        Transcript(day.api, str(number), at(9)).title("とても長い題" * 20).prompt("Go").reply(
            "テストが2件失敗\x1b[2J" * 20
        )
    first, result, totals = digest(looked(day.root))
    assert max(map(cell_len, (first, result, totals))) <= 58
    assert "とても長い題" in first and "テストが2件失敗" in first and "\x1b" not in first
    assert "Review the cache" in result and "2" in totals and "31" in totals


def test_a_waiting_or_failed_session_is_the_first_suggestion_and_one_at_work_is_not_told_yet(home, start_agent):
    api, start = project(home / "api", "x   "), clock.now() - timedelta(hours=1)
    asking = Transcript(api, "a", start).title("Clamp the jitter").prompt("Go").call("Bash", command="npm test")
    start_agent(asking).is_("waiting", "permission prompt", since=clock.now() - timedelta(minutes=5))
    working = start_agent(Transcript(api, "b", start).prompt("Retry docs").edit("a.md")).is_("busy")
    Transcript(api, "c", start).prompt("Dark mode").error("Credit balance is too low")
    middle = clock.now()
    activity = looked(home, start, middle)
    found = suggestions(activity)
    assert found[0].action == 'Answer the agent on "Clamp the jitter" in api'
    assert found[0].reason.startswith("has waited") and "npm test" in found[0].reason
    assert [each.action for each in found[1:]] == ["api: cache replies", 'Get "Dark mode" going again in api']
    assert [each.task for each in finished_sessions(activity)] == ["Dark mode"]
    assert "Retry docs: working" in facts(activity, 1000) and "(needs you): Clamp" in facts(activity, 1000)

    working.transcript.at = middle
    working.transcript.reply("Written.")
    working.is_("idle")
    later = looked(home, middle, clock.now() + timedelta(seconds=1))
    assert [each.account for each in finished_sessions(later)] == ["Retry docs: Written."]


def test_a_sessions_report_is_no_second_piece_of_news(home):
    api = project(home / "api")
    front = f'---\nproject: "{api}"\nsession: "abc"\n---\n'
    save(places.logs_home() / "api/0810_0900-session-abc.md", f"{front}# Session: 4 edits\n", at(9))
    assert digest(looked(home)) == []


def test_however_the_day_is_cut_each_thing_is_told_exactly_once(home):
    day = play(home)
    Transcript(day.api, "a", at(8, 59)).prompt("Go").wait(60).edit("only-in-history.ts").wait(3600).reply("Done")
    late = cowork.new_request(day.web, "Saved a little after its stamp", at(9))
    save(late.path, cowork.finish(late, at(10, 58)).path.read_text(), at(11, 2))

    def told(*moments):
        work = [each for span in pairwise(moments) for each in looked(day.root, *span).work]
        kinds = {"ended": "id", "commits": "sha", "finished": "text", "logs": "name", "results": "id"}
        things = {
            kind: sorted(getattr(it, key) for each in work for it in getattr(each, kind)) for kind, key in kinds.items()
        }
        return things, sum(each.edits for each in work)

    whole, edits = told(at(8), at(13))
    assert ([len(found) for found in whole.values()], edits) == ([1, 3, 1, 1, 2], 32)
    stamps = [at(8, 30), at(8, 59), at(9), at(10), at(10, 30), at(11), at(11, 2), at(11, 5), at(11, 10), at(12, 40)]
    for shift in (0, 1, -1):
        assert told(at(8), *(stamp + timedelta(seconds=shift) for stamp in stamps), at(13)) == (whole, edits)
    # At 11:00 the file did not say so yet, so only a later digest can tell of it.
    assert late.id in told(at(11), at(12))[0]["results"]
