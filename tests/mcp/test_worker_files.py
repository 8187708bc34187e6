"""The only tools that another vendor's worker has."""

import os
from contextlib import contextmanager

import pytest

from tests.support.cowork import ours
from tests.support.home import configure, repository, write
from tests.support.mcp import Connection, request
from tui.agents.guarded import GuardedRun
from tui.agents.worker import SERVER_TOOLS, Job
from tui.base.settings import load_settings
from tui.companion.cowork.confinement import confinement_of
from tui.records.cowork.request import read_request

KEY = "sk-ant-api03-" + "Ab1_" * 22


@pytest.fixture
def tree(home):
    return repository(home / "会計 [a]")


@contextmanager
def serving(tree, **options):
    confinement = confinement_of(read_request(ours(tree, **options), tree), load_settings())
    with GuardedRun("test") as run, Connection(run.empty_folder, Job("", "", tree, confinement).server(run)) as server:
        yield server


def test_it_lists_reads_and_searches_and_can_do_nothing_else(tree):
    write(tree / "src/キャッシュ.py", "\ufeffTTL = 4242\r\nsize = 1\r\n")
    write(tree / "notes.txt", "ttl is short\n".encode("utf-16"))
    write(tree / "logo.png", b"TTL\0\0")
    write(tree / os.fsdecode(b"\x95\\.md"), "an old name")
    with serving(tree) as server:
        tools = server.ask(request("tools/list"))["result"]["tools"]
        assert [(tool["name"], tool["annotations"]["readOnlyHint"]) for tool in tools] == [
            (name, True) for name in SERVER_TOOLS
        ]
        for under in ("src", "./src/", f"{tree}/src", "*.py", "**/*.py", "src/**/*.py"):
            assert server.call("list_files", under=under) == "src/キャッシュ.py"
        assert server.call("read_file", path="src/キャッシュ.py") == "1\tTTL = 4242\n2\tsize = 1"
        assert server.call("search_text", text="Ttl") == "notes.txt:1:ttl is short\nsrc/キャッシュ.py:1:TTL = 4242"
        assert server.call("search_text", text="ttl", under="docs") == "(Nothing.)"
        assert server.call("read_file", path="\ufffd\\.md") == "1\tan old name"
        assert "not text" in server.refusal("read_file", path="logo.png")


def test_nothing_that_is_closed_is_read_found_or_listed_by_any_name(tree, home):
    configure('[ledger]\nexclude = ["秘密"]')
    write(tree / ".gitignore", ".env\nbuild/\n")
    repository(tree / "another client")
    closed = [
        ".env",
        "build/x.js",
        "秘密/給与.md",
        "chart.md",
        ".git/description",
        "another client/a.md",
        "../diary.md",
    ]
    for name in closed:
        write(tree / name, "### Next action\nneedle PRIVATE\n")
    links = {"link.md": home / "diary.md", "alias.md": tree / ".env", "up": home}
    for name, target in links.items():
        (tree / name).symlink_to(target)
    os.mkfifo(tree / "pipe")
    with serving(tree, files=[write(tree / "build/run.log", "needle LISTED\n")]) as server:
        write(tree / "later.md", "needle PRIVATE\n")
        for name in (*closed, *links, "up/diary.md", "later.md", "build/../.env", f"{tree}/.env", "", "\0", "pipe"):
            assert "PRIVATE" not in server.refusal("read_file", path=name)
        for under in ("", "..", "/", "up", "*"):
            assert "PRIVATE" not in server.call("search_text", text="needle", under=under)
        assert server.call("search_text", text="needle") == "build/run.log:1:needle LISTED"
        assert set(server.call("list_files").split("\n")).isdisjoint(closed)


def test_outside_git_another_private_request_and_an_agents_history_are_closed(home):
    ours(home, "needle of the chart", private=True)
    write(home / ".codex/sessions/a.jsonl", "needle of another project")
    write(home / "notes.md", "needle")
    with serving(home) as server:
        assert server.call("search_text", text="needle") == "notes.md:1:needle"


def test_a_key_is_neither_shown_nor_found(tree):
    write(tree / "config.py", f"key = '{KEY}'\n")
    with serving(tree) as server:
        assert server.call("read_file", path="config.py") == "1\tkey = '[secret]'"
        assert server.call("search_text", text=KEY[:20]) == "(Nothing.)"


def test_a_long_file_comes_in_pages_that_leave_out_no_line(tree):
    lines = [f"行 {number} " + "x" * 60 for number in range(600)]
    write(tree / "long.txt", "\n".join(lines))
    with serving(tree) as server:
        read, start = [], 1
        while True:
            page, more, rest = server.call("read_file", path="long.txt", start=start).partition("\n(There is more")
            read += [line.partition("\t")[2] for line in page.split("\n")]
            if not more:
                break
            start = int(rest.partition("=")[2].rstrip(".)"))
    assert (read, start > 1) == (lines, True)
