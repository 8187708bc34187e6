import json
import shutil
import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.home import configure, itako, write
from tests.support.plans import at, edited, save
from tests.support.scope import scope_of
from tests.support.sessions import Transcript
from tests.support.working_day import CHART, change, finished_request, log, play, project
from tui.base import places
from tui.base.matching import around, fold, matching_lines, spans, terms_of
from tui.insight.search import line_of, search, text_of


def found(root, words, *globs, **options):
    return list(search(root, words, at(13), scope_of(globs), **options))


def lines(root, words, *globs, **options):
    return [hit.line.strip() for hit in found(root, words, *globs, **options)]


def test_every_source_is_searched_with_the_chart_first(home):
    day = play(home)
    write(day.root / "chart.md", CHART.replace("Read the RFC", "Size the Cache"))
    write(day.root / "chart-archive.md", "### Memos\n- 2026-01-05(Mon) 09:00 noted:\n  cache is cold\n")
    log(day.web, "notes.md", "# Notes\n\nno cache here\n", at(12, day=3))
    hits = found(day.root, "cache")
    assert [(hit.source, hit.date, hit.line.strip()) for hit in hits] == [
        ("chart", date(2026, 8, 9), "Size the Cache"),
        ("archive", date(2026, 1, 5), "cache is cold"),
        ("plan", date(2026, 8, 10), "- [x] cache replies"),
        ("plan", date(2026, 8, 10), "- [ ] cache replies"),
        ("cowork", date(2026, 8, 10), "The cache never expires."),
        ("log", date(2026, 8, 3), "no cache here"),
        ("commit", date(2026, 8, 10), "Cache replies"),
    ]
    for hit in hits[:-1]:
        assert hit.path.read_text().split("\n")[hit.number - 1] == hit.line
    assert text_of(hits[-1], scope_of()).endswith("Cache replies\n\n\nPLAN.md\n")
    assert hits[0].entry.endswith("reviewed:\n  Size the Cache\n  → partly")
    assert lines(day.root, "ship it") == ["- [ ] ship it"]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("明日は認証のテストを書く", "認証"),
        ("図3を描き直す", "図３"),
        ("ＡＰＩの設計", "api"),
        ("ｶﾞｲﾄﾞを読む", "ガイド"),
        ("ガイドを読む", "ｶﾞｲﾄﾞ"),
        (unicodedata.normalize("NFD", "データベース"), "データ"),
        ("Straße und ÉCOLE", "STRASSE école"),
        ("認証のテストを書く", "テスト\u3000認証"),
        ("a.*b [x] (c", "(c .*"),
        ("㈱の書類", "(株)"),
    ],
)
def test_width_case_and_spelling_do_not_matter(home, written, typed):
    write(home / "chart.md", f"### Candidates\n- {written}\n- something else\n")
    save(places.logs_home() / "api/a.md", f"# Title\n{written}\n", at(9))
    assert lines(home, typed) == [f"- {written}", written]


def test_an_unvoiced_kana_does_not_match_its_voiced_form(home):
    save(places.logs_home() / "api/a.md", "ｶﾞｽ\n" + unicodedata.normalize("NFD", "ガス"), at(9))
    assert lines(home, "カ") == []


def test_words_may_lie_on_different_lines_of_one_chart_entry(home):
    write(home / "chart.md", CHART)
    assert lines(home, "profile slow") == ["Profile the client"]
    assert lines(home, "profile RFC") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_give_the_same_hits(home, encoding):
    write(home / "chart.md", CHART)
    save(places.logs_home() / "api/a.md", "parser\nthe parser\n", at(9))
    plain = found(home, "parser")
    write(home / "chart.md", CHART.replace("\n", "\r\n").encode(encoding))
    save(places.logs_home() / "api/a.md", "parser\r\nthe parser\r\n".encode(encoding), at(9))
    assert found(home, "parser") == plain
    assert len(plain) == 3


def test_a_chart_in_conflict_is_reported_and_still_searched(home):
    write(home / "chart.md", CHART + "<<<<<<< ours\n")
    write(places.logs_home() / "api/old.md", "認証".encode("shift_jis"))
    write(places.logs_home() / "api/picture.png", b"\x89PNG\0")
    problems = []
    assert lines(home, "rfc", report=problems.append) == ["Read the RFC"]
    assert [str(problem).partition(":")[0] for problem in problems] == ["~/chart.md", "~/cclogs/api/old.md"]


def test_a_model_looks_only_in_the_chart_and_in_allowed_projects(home):
    write(home / "chart.md", "### Candidates\n- token in the chart\n")
    work, play_, alone = project(home / "work/api"), project(home / "play/api"), project(home / "web")
    for tree in (work, play_, alone):
        edited(tree / "a.py", at(9, day=1))
        write(tree / "PLAN.md", f"token plan {tree.relative_to(home)}")
        log(tree, "a.md", f"token log {tree.relative_to(home)}", at(9))
    save(places.logs_home() / "api/by-hand.md", "token of either", at(9))
    save(places.logs_home() / "web/by-hand.md", "token by hand", at(8))

    def told(*shared):
        return sorted(hit.line for hit in search(home, "token", at(13), scope_of(audience="model", shared=shared)))

    assert told(work, alone) == [
        "- token in the chart",
        "token by hand",
        "token log web",
        "token log work/api",
        "token plan web",
        "token plan work/api",
    ]
    assert told() == ["- token in the chart"]
    assert len(lines(home, "token")) == 9


def test_what_is_excluded_is_never_found(home):
    secret, gone, api = project(home / "clients/acme"), project(home / "clients/old"), project(home / "api")
    project(home / "clients/unseen")
    for tree in (secret, gone, api):
        edited(tree / "src/a.py", at(9, day=1))
        write(tree / "PLAN.md", f"token plan {tree.name}\ntoken in config/.env.")
        finished_request(tree, "Review", at(9), at(10), f"token result {tree.name}")
    for name in ("acme", "old", "unseen", "api"):
        save(places.logs_home() / name / "by-hand.md", f"token log {name}\n.envのtokenを直した", at(9))
    shutil.rmtree(gone)
    assert lines(home, "token", "~/clients", ".env") == ["token plan api", "token result api", "token log api"]


def test_a_result_outside_its_project_is_not_read(home):
    api = project(home / "api")
    request = finished_request(api, "Review", at(9), at(10))
    result = api / request.fields["review_output"]
    result.unlink()
    result.symlink_to(write(home / "private.md", "token"))
    assert found(home, "token") == []


def test_the_command_prints_date_source_place_and_line(home):
    write(home / "chart.md", CHART)
    save(places.logs_home() / "api/a.md", "padding " * 500 + "the RFC\x1b[2J says\n", at(9))
    first, second = itako("search", "rfc").stdout.splitlines()
    assert first == "2026-08-09  chart  ~/chart.md:19  Read the RFC"
    assert second.startswith("2026-08-10  log  ~/cclogs/api/a.md:1  …") and second.endswith("the RFC␛[2J says")
    assert json.loads(itako("search", "read", "rfc", "--json").stdout) == [
        {"date": "2026-08-09", "source": "chart", "path": str(home / "chart.md"), "line": 19, "text": "  Read the RFC"}
    ]
    configure('[ledger]\nexclude = ["~/api"]\n')
    done = itako("search", "padding")
    assert (done.stdout, done.stderr) == ("", "itako-tui: nothing found\n")
    itako("search", " ", status=2)


def test_the_command_prints_every_one_of_very_many_hits_and_valid_json_for_none(home):
    write(home / "chart.md", CHART)
    save(places.logs_home() / "api/a.md", "needle\n" * 20_001, at(9))
    assert itako("search", "needle").stdout.count("needle\n") == 20_001
    assert [hit["line"] for hit in json.loads(itako("search", "needle", "--json").stdout)] == list(range(1, 20_002))
    assert json.loads(itako("search", "thread", "--json").stdout) == []


TRICKY = st.text("aAａßſK\u212a1１①カｶガﾞ\u3099e\u0301é㈱株ΣςİI認 \u3000\n\r\u2028", max_size=30)


@given(TRICKY, TRICKY.map(lambda text: text[:3]))
def test_a_line_matches_exactly_when_its_folded_form_holds_the_words(text, words):
    if terms := terms_of(words):
        wanted = [(n, line) for n, line in enumerate(text.split("\n"), 1) if all(t in fold(line) for t in terms)]
        assert list(matching_lines(text, terms)) == wanted
        for _, line in wanted:
            assert terms[0] in fold(around(line, terms, 4))
            assert all(any(t in fold(line[start:end]) for t in terms) for start, end in spans(line, terms))


def test_a_log_that_changes_or_goes_is_never_found_as_it_was(home):
    path = save(places.logs_home() / "api/a.md", "alpha\n", at(9))
    assert lines(home, "alpha") == ["alpha"]
    write(path.with_name(".swap"), "omega\n").replace(path)
    save(path, "omega\n", at(9))
    assert (lines(home, "alpha"), lines(home, "omega")) == ([], ["omega"])
    shutil.rmtree(path.parent)
    assert lines(home, "omega") == []
    assert not [file for file in places.cache_folder().iterdir() if b"omega" in file.read_bytes()]


def test_sessions_and_commits_are_found_with_their_ids_and_open_at_the_line(home):
    api = project(home / "api")
    write(home / "chart.md", CHART)
    sha = change(api, "a.py", at(10), "認証の期限を直す")
    talk = (
        Transcript(api, "11112222-3333", at(9))
        .title("Login")
        .prompt("まず\n認証を調べて")
        .reply("認証は期限切れでした")
    )
    assert itako("search", "認証").stdout.splitlines() == [
        "2026-08-10  session  ~/api:11112222  認証は期限切れでした",
        "2026-08-10  session  ~/api:11112222  認証を調べて",
        f"2026-08-10  commit  ~/api:{sha[:8]}  認証の期限を直す",
    ]
    assert [hit["id"] for hit in json.loads(itako("search", "認証", "--json").stdout)] == [talk.id, talk.id, sha]
    for hit in found(home, "認証"):
        text = text_of(hit, scope_of())
        assert text.split("\n")[line_of(hit, text) - 1] == hit.line
    assert [hit.source for hit in found(home, "認証", most=1)] == ["session", "commit"]
