import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from tests.support.charts import ENGLISH, JAPANESE, bodies, chart_of, make_root, text_of
from tests.support.home import ITAKO, configure, itako, write
from tui import __version__
from tui.companion.checkin.drafts import drafts_of
from tui.companion.root import remember_root


@pytest.fixture
def root(monkeypatch):
    root = make_root()
    monkeypatch.setenv("ITAKO_ROOT", str(root))
    return root


def status():
    return json.loads(itako("status", "--json").stdout)


def test_memo_takes_words_or_standard_input_and_names_the_chart(root):
    assert itako("memo", "try", "-v", "--force").stdout == "Memo added to ~/notes/chart.md\n"
    itako("memo", input="\ufeff### History\r\n```\r\n")
    assert bodies(chart_of(root), "memos")[:2] == ["### History\n```", "try -v --force"]
    assert "empty" in itako("memo", input=" \n", status=1).stderr


def test_forty_memos_at_once_lose_none(root):
    texts = [f"memo {number}" for number in range(40)]
    with ThreadPoolExecutor(40) as pool:
        list(pool.map(lambda text: itako("memo", text), texts))
    assert sorted(bodies(chart_of(root), "memos")) == sorted([*texts, "Meeting at three"])


def test_a_memo_that_cannot_be_written_waits_as_a_draft():
    broken = JAPANESE.encode("shift_jis")
    root = make_root(broken)
    assert "~/notes/chart.md" in itako("--root", root, "memo", input="keep me", status=1).stderr
    assert ((root / "chart.md").read_bytes(), drafts_of(root).read().memo) == (broken, "keep me")


def test_the_root_is_found_in_the_documented_order(home):
    def chosen(*options, **settings):
        return itako(*options, "memo", "x", **settings).stdout.split("/")[1]

    assert "--root" in itako("memo", "x", status=1).stderr
    remember_root(make_root(name="last"))
    assert chosen() == "last"
    below = write(make_root(name="near") / "a/b/file", "").parent
    assert chosen(cwd=below) == "near"
    configure('root = "~/set"')
    assert chosen(cwd=below) == "set"
    variable = os.environ | {"ITAKO_ROOT": str(home / "variable")}
    assert chosen(env=variable) == "variable"
    assert chosen("--root", home / "option", env=variable) == "option"


def test_status_has_the_documented_fields(root):
    found = status()
    assert timedelta() < datetime.fromisoformat(found.pop("next_slot")) - datetime.now().astimezone() < timedelta(1)
    assert found == {
        "next_action": "Write the login tests",
        "waiting": False,
        "memos": 1,
        "cowork_pending": 0,
        "agents_waiting": 0,
        "agents_working": 0,
    }
    itako("cowork", "new", "Look", cwd=root)
    assert status()["cowork_pending"] == 1


def test_status_speaks_the_charts_language():
    assert "メモ1件" in itako("--root", make_root(JAPANESE), "status").stdout


def test_status_in_a_real_status_line_runs_nothing(home, tmux):
    root = make_root("### Next action\n- #(touch ~/ran) #[fg=red]#{pid} \x1b[2J\n  two\n")
    inner = f"tmux -u -f /dev/null -S {tmux.folder}/inner"
    script = f"{inner} new-session sleep 60 \\; set status-right-length 90 \\; set status-right"
    tmux.start("env", "-u", "TMUX", "sh", "-c", f"{script} '#({ITAKO} --root {root} status --tmux)'", size=(130, 5))
    try:
        tmux.shows("#(touch ~/ran) #[fg=red]#{pid} ␛[2J two")
    finally:
        subprocess.run(f"{inner} kill-server", shell=True, check=False)
    assert not (home / "ran").exists()


def test_skip_takes_one_slot_and_undo_brings_it_back(root):
    configure(f'[schedule]\ntimes = ["{datetime.now() + timedelta(hours=3):%H:%M}"]')
    first = datetime.fromisoformat(status()["next_slot"])
    assert itako("skip").stdout.startswith("Skipped")
    assert itako("skip").stdout.startswith("Already")
    assert datetime.fromisoformat(status()["next_slot"]) == first + timedelta(days=1)
    itako("skip", "--undo")
    assert datetime.fromisoformat(status()["next_slot"]) == first
    assert "no skip" in itako("skip", "--undo", status=1).stderr


def test_away_goes_into_the_chart_and_clears(root):
    itako("away", "2090/8/13", "2090-08-16")
    assert text_of(root) == ENGLISH + "\n### Away\n- 2090-08-13(Sun) 〜 2090-08-16(Wed)\n"
    until = datetime.now().date() + timedelta(days=3)
    itako("away", until)
    assert status()["next_slot"].startswith(f"{until + timedelta(days=1)}T09:00")
    assert len(itako("away").stdout.splitlines()) == 2
    itako("away", "--clear")
    assert bodies(chart_of(root), "away") == []


@pytest.mark.parametrize("dates", [["someday"], ["2020-01-01"], ["2090-08-16", "2090-08-13"], ["2090-02-30"]])
def test_an_impossible_absence_changes_nothing(root, dates):
    assert "date" in itako("away", *dates, status=1).stderr
    assert text_of(root) == ENGLISH


def test_archive_keeps_the_last_seven_days():
    days = [datetime.now() - timedelta(days=back) for back in (1, 7, 9, 400)]
    root = make_root("### History\n" + "".join(f"- {day:%F} 09:00 reviewed:\n  {day:%F}\n" for day in days))
    assert "2 entries" in itako("--root", root, "archive").stdout
    kept, moved = (bodies(chart_of(root, name), "history") for name in ("chart.md", "chart-archive.md"))
    assert (kept, moved) == ([f"{day:%F}" for day in days[:2]], [f"{day:%F}" for day in days[2:]])


def test_a_backup_brings_back_what_a_stale_editor_overwrote(root):
    itako("memo", "precious")
    write(root / "chart.md", "stale")
    assert len(itako("backups").stdout.splitlines()) == 2
    itako("backups", "restore", "1")
    assert "precious" in text_of(root)
    assert itako("backups", "show", "1").stdout == "stale\n"
    assert "no backup 9" in itako("backups", "restore", "9", status=1).stderr


def test_config_changes_one_key_and_keeps_comments():
    path = configure("# mine\n[schedule]\nholidays = 'JP'  # home\n")
    itako("config", "schedule.times", "10:00,15:30")
    assert path.read_text() == '# mine\n[schedule]\nholidays = \'JP\'  # home\ntimes = ["10:00", "15:30"]\n'
    assert "backend" in itako("config").stdout
    assert itako("config", "--path").stdout == f"{path}\n"


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("schedule.times", "25:00"),
        ("schedule.holidays", "Atlantis"),
        ("notify.bell", "loud"),
        ("model.backend", "oracle"),
        ("keys.skip", "s"),
        ("keys.fly", "f9"),
        ("persona", "nobody"),
        ("theme", "plaid"),
        ("colour", "red"),
    ],
)
def test_config_refuses_a_wrong_value(key, value):
    path = configure("")
    assert key.rpartition(".")[2] in itako("config", key, value, status=1).stderr
    assert path.read_text() == ""


@pytest.mark.parametrize(
    ("text", "named"), [("[notify]\nbel = true", "bel"), ("language = 3", "language"), ("root = ", "column")]
)
def test_a_wrong_settings_file_is_named_with_the_key(root, text, named):
    configure(text)
    [line] = itako("status", status=1).stderr.splitlines()
    assert "config.toml" in line
    assert named in line.replace("end of document", "column")


def test_a_settings_word_may_have_any_case_and_a_wrong_one_lists_the_right_ones():
    configure('language = "JA"')
    assert itako("config", "language").stdout == 'language = "ja"\n'
    assert "builtin, claude-code" in itako("config", "model.backend", "ollama", status=1).stderr


def test_doctor_passes_a_sound_set_up_and_fails_a_conflict(root):
    configure("[notify]\ndesktop = false")
    assert "ok  chart  ~/notes/chart.md" in itako("doctor").stdout
    write(root / "chart (1).md", "")
    assert "conflict copy" in itako("doctor", status=1).stdout


def test_personas_marks_the_one_in_use():
    configure('persona = "plain"')
    assert [line.split()[1] for line in itako("personas").stdout.splitlines() if line[0] == "*"] == ["plain"]


def test_version_and_completion():
    assert itako("--version").stdout == f"itako-tui {__version__}\n"
    complete = 'COMP_WORDS=(itako-tui st); COMP_CWORD=1; _itako_tui_completion "$0"; echo "${COMPREPLY[@]}"'
    script = itako("completion", "bash").stdout + complete
    assert subprocess.run(["bash", "-c", script, ITAKO], capture_output=True, text=True).stdout == "status\n"


def test_the_app_without_a_terminal_says_so(root):
    assert "needs a terminal" in itako(status=1).stderr


@pytest.mark.parametrize("arguments", [["memo", "x"], ["status"], ["skip"]])
def test_quick_commands_load_nothing_heavy(root, arguments):
    itako("cowork", "new", "Look", cwd=root)
    done = subprocess.run([sys.executable, "-X", "importtime", ITAKO, *arguments], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"textual", "rich", "yaml", "apscheduler", "watchdog", "asyncio", "holidays", "markdown_it"}
