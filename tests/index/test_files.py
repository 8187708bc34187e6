"""The index of logs, requests and entries, once it trusts what it has: files here are older than two seconds."""

import os
import shutil
import time

import pytest
import time_machine

from tests.support.home import itako, repository, write
from tests.support.plans import at, commit, save
from tests.support.scope import scope_of
from tests.support.working_day import CHART, finished_request, log, project
from tui.base import places
from tui.index.database import index_file
from tui.insight.activity import gather
from tui.insight.logs import Logs
from tui.insight.search import search
from tui.records.logs import log_folders


@pytest.fixture
def later():
    """A clock by which every file has settled."""
    with time_machine.travel(time.time() + 3600):
        yield


def lines(root, words, *globs):
    time.sleep(0.02)  # A change made next gets another time than those before.
    return [hit.line.strip() for hit in search(root, words, at(13), scope_of(globs))]


def in_the_index(word):
    return any(word.encode() in path.read_bytes() for path in places.cache_folder().glob("index.*"))


def test_a_second_search_opens_only_the_files_that_hold_the_words(home, later, monkeypatch):
    api = project(home / "api")
    write(home / "chart-archive.md", CHART)
    for number in range(5):
        log(api, f"{number}.md", f"note <{number}>", at(9))
        finished_request(api, "Review", at(9), at(10), f"result <{number}>")
    assert lines(home, "<3>") == ["result <3>", "note <3>"]
    opened, real = [], os.open
    monkeypatch.setattr(os, "open", lambda path, *rest, **more: opened.append(str(path)) or real(path, *rest, **more))
    assert lines(home, "<3>") == ["result <3>", "note <3>"]
    assert len([path for path in opened if path.endswith(".md")]) == 2


def test_what_is_changed_in_place_added_or_removed_is_found_as_it_is_now(home, later):
    api = project(home / "api")
    request = finished_request(api, "Review", at(9), at(10), "alpha result")
    files = [
        write(home / "chart-archive.md", "### Memos\n- alpha memo\n"),
        api / request.fields["review_output"],
        log(api, "a.md", "alpha log", at(9)),
    ]
    assert lines(home, "alpha") == ["- alpha memo", "alpha result", "alpha log"]
    for path in files:
        save(path, path.read_text().replace("alpha", "omega"), at(9))
    assert (lines(home, "alpha"), len(lines(home, "omega"))) == ([], 3)
    for path in files:
        path.unlink()
    assert lines(home, "omega") == [] and not in_the_index("omega")


def test_the_words_of_what_is_excluded_leave_the_index_and_come_back(home, later):
    api = project(home / "api")
    log(api, "a.md", "# merger log", at(9))
    finished_request(api, "Review", at(9), at(10), "merger result")
    save(api / "PLAN.md", "- [ ] merger plan\n", at(9))
    commit(api, at(9), "merger commit")
    assert gather(home, at(8), at(13), scope_of()).work[0].plans
    assert len(lines(home, "merger")) == 4 and in_the_index("merger")
    assert lines(home, "merger", "~/api") == [] and not in_the_index("merger")
    assert len(lines(home, "merger")) == 4


def test_every_log_is_listed_once_newest_first_and_the_first_page_opens_no_more(home, later):
    for number in range(250):
        save(places.logs_home() / f"p{number % 3}/{number}.md", f"# Title{number}.", at(9, number // 10))
    newest = Logs(None, scope_of()).newest()
    assert next(newest).title == "Title248." and not in_the_index("Title0.")
    times = [each.seconds for each in newest]
    assert len(times) == 249 and times == sorted(times, reverse=True)


def test_a_log_that_is_added_to_later_that_day_moves_to_its_new_time(home, later):
    path = save(places.logs_home() / "api/a.md", "# Before", at(9))

    def titles(start, end):
        return [each.title for each in Logs(None, scope_of()).between(log_folders(), start, end)]

    assert titles(at(8), at(10)) == ["Before"]
    save(path, "# After", at(11))
    assert (titles(at(10), at(12)), titles(at(8), at(10))) == (["After"], [])


def test_names_that_are_not_utf8_are_indexed(home):
    write(home / "chart.md", CHART)
    name = os.fsdecode("表".encode("cp932"))
    log(repository(home / name), f"{name}.md", "# needle", at(9))
    assert lines(home, "needle") == lines(home, "needle") == ["# needle"]


@pytest.mark.parametrize(
    "harm", [lambda: write(index_file(), "rubbish" * 999), lambda: shutil.rmtree(places.cache_folder())]
)
def test_a_damaged_or_deleted_index_changes_no_answer_and_the_old_caches_go(home, harm):
    write(home / "chart.md", CHART)
    log(project(home / "api"), "a.md", "# The RFC", at(9))
    before = itako("search", "rfc").stdout
    harm()
    old = [
        write(places.cache_folder() / name, "{}")
        for name in ("log-words/api.json", "ledger-folders/a.json", "ledger-projects.json")
    ]
    done = itako("search", "rfc")
    assert (done.stdout, done.stderr) == (before, "") and before.count("\n") == 2
    assert not any(path.exists() for path in old)


def test_a_deleted_log_can_be_forgotten_at_once(home, later):
    gone, _ = (save(places.logs_home() / f"api/{word}.md", f"# The {word}s", at(9)) for word in ("merger", "other"))
    assert len(lines(home, "the")) == 2
    gone.unlink()
    Logs(None, scope_of()).forget([gone])
    assert not in_the_index("merger") and lines(home, "the") == ["# The others"]


def test_an_archive_that_grows_is_searched_as_if_it_were_read_afresh(home, later):
    def entries(*months):
        return "".join(
            f"- 2026-{month:02}-{day:02}(Mon) 09:00 noted:\n  same {day}\n" for month in months for day in (9, 8)
        )

    def hits():
        return list(search(home, "same", at(13), scope_of()))

    for memos, history in (((2, 1), (1,)), ((3, 2, 1), (1, 2, 1)), ((3, 1), ())):
        path = write(home / "chart-archive.md", f"### Memos\n{entries(*memos)}\n### History\n{entries(*history)}")
        found, written = hits(), path.read_text().split("\n")
        assert [hit.date.month for hit in found[::2]] == [*memos, *history]
        assert all(written[hit.number - 1] == hit.line and hit.entry.endswith(hit.line) for hit in found)
