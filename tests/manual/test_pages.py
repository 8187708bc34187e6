"""The manual is true: its commands run, its settings load and its links lead somewhere."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.manual import reference
from tests.support.charts import chart_of, make_root, parsed
from tests.support.home import CHECKOUT, ITAKO, eventually, repository, write
from tui.app.actions import Keys
from tui.base.settings import parse_settings
from tui.companion.root import remember_root

PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(CHECKOUT.glob("docs/*.md"))]


def fences(page, kind):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```$", page.read_text())


def pages_with(kind):
    return pytest.mark.parametrize("page", [page for page in PAGES if fences(page, kind)], ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def user(home, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(ITAKO).parent), prepend=os.pathsep)
    remember_root(make_root(name="itako"))


def test_the_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run `make docs`"


@pages_with("sh")
def test_every_command_runs(home, page):
    script = "".join(fences(page, "sh"))
    options = {"cwd": repository(home / "project"), "input": "", "capture_output": True, "text": True, "timeout": 300}
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", script], **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pages_with("toml")
def test_every_setting_loads(page):
    for text in fences(page, "toml"):
        settings = parse_settings(text)
        Keys(settings.keys)
        assert settings != parse_settings("")


def test_the_example_chart_reads():
    [text] = fences(CHECKOUT / "docs/formats.md", "markdown")
    chart = parsed(text)
    assert (len(chart.sections), next(chart.history()).outcome) == (7, "done")
    assert all(chart.absences.values())


def test_the_tmux_lines_give_a_status_line_and_two_popups(home, tmux):
    write(home / "tmux.conf", "".join(block for page in PAGES for block in fences(page, "tmux")))
    inner = ["tmux", "-u", "-f", home / "tmux.conf", "-S", f"{tmux.folder}/inner"]
    tmux.start("env", "-u", "TMUX", *inner, "new-session", "sleep 600")
    try:
        tmux.shows("Write the login tests")
        tmux.press("C-b", "m")
        tmux.shows("memo>")
        tmux.answer("from a popup")
        eventually(lambda: chart_of(home / "itako").memos[0].body == "from a popup")
        tmux.stops_showing("memo>")
        tmux.press("C-b", "k")
        for seen, typed in (("1 Done", "1"), ("Nothing for now", "Ship it"), ("1 Save", "1")):
            tmux.shows(seen)
            tmux.answer(typed)
        eventually(lambda: chart_of(home / "itako").next_action.body == "Ship it")
    finally:
        subprocess.run([*inner, "kill-server"], check=False)


def test_every_link_leads_to_a_file_and_every_page_is_listed():
    links = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:]+)[^)]*\)", page.read_text())
    }
    assert [link for link in links if not link.exists()] == []
    assert set(CHECKOUT.glob("docs/*.md")) <= links
